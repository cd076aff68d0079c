"""One clause with all its spans read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from housecall.calls.call import Call
from housecall.languages.language import LANGUAGES
from housecall.languages.lexicon import Tags, lexicon, nouns
from housecall.languages.text import tokens, without_gaps
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.parser.intents import DEVICE_ORDERS
from housecall.understanding.parser.parse import Clause, Parse, Slot, Span, SpeechAct
from housecall.understanding.slots.cues import Cues, cues_in, implied, limit_cues
from housecall.understanding.slots.limits import is_rejected, picks_some, with_its_limits
from housecall.understanding.slots.mentions import Mention, completed, mentions_in
from housecall.understanding.slots.sound_alikes import SoundAlikeMatcher
from housecall.understanding.slots.times import time_in, with_its_length, with_whole_times
from housecall.understanding.slots.values import Value, values_in

_NAMING = (Slot.TARGET, Slot.PLACE, Slot.EXCEPT, Slot.TIME, Slot.TEXT)


@dataclass(frozen=True, slots=True)
class Command:
    intent: str
    mentions: tuple[Mention, ...] = ()
    exceptions: tuple[Mention, ...] = ()
    values: tuple[Value, ...] = ()
    cues: Cues = field(default_factory=Cues)  # of the words that name nothing
    time: TimeExpression = field(default_factory=TimeExpression)
    text: str = ""  # the free text, as it was written
    corrects: bool = False  # it replaces what was done in the turn before
    mentions_apart: tuple[Mention, ...] = ()  # with whole names read as everyday words, if those fit nothing
    said: str = ""  # all of the clause
    quotes: tuple[tuple[Slot, str], ...] = ()  # of its spans
    time_leads: bool = False  # the time came first, and so is not shared with the command before
    text_if_once: str = ""  # with the "for three days" after it, which may be a part of it
    language: str = LANGUAGES[0]
    calls: tuple[Call, ...] = ()  # of an exact phrase

    @property
    def seconds(self) -> int:
        """The length of time in it, however that was put."""
        return self.time.length or self.time.lasting or self.time.delay or 0

    @property
    def counts_on(self) -> bool:
        """From the command before: "ten minutes later"."""
        return cues_in(*map(tokens, self.quoted(Slot.TIME))).has("since")

    def quoted(self, *slots: Slot) -> list[str]:
        return [text for slot, text in self.quotes if slot in slots]

    @property
    def names_a_target(self) -> bool:
        return any(one.terms or one.site or one.has("other", "all", "home", "here") for one in self.mentions)


class SlotReader:
    def __init__(self, index: HomeIndex) -> None:
        self.index = index
        self._sound_alikes = SoundAlikeMatcher(index)

    def command(self, parse: Parse, clause: Clause) -> Command:
        some = implied(("some", True)) if picks_some(parse, clause) else Cues()
        words, clause = parse.sentence.words, with_its_limits(parse, with_whole_times(parse, clause))
        runs = [words[run.start : run.stop] for run in clause.outside(*_NAMING)]
        cues = _meant_cues(clause, words, runs) | some
        groups = self._mended(_groups(parse, clause, Slot.TARGET, Slot.PLACE), cues)
        values = (
            value
            for span in clause.spans_of(Slot.VALUE)
            for value in values_in(parse.words(span), words[clause.start : span.start], self.index.options)
        )
        texts, times = clause.spans_of(Slot.TEXT), clause.spans_of(Slot.TIME)
        return Command(
            clause.intent,
            self._mentions(groups, cues),
            self._mentions(self._mended(_groups(parse, clause, Slot.EXCEPT), cues), Cues()),
            tuple(values) or self._unmarked_values(clause, runs),
            cues | _shared_cues(parse, clause, runs),
            time_in(parse, clause),
            " ".join(without_gaps(parse.sentence.verbatim(span.start, span.end)) for span in texts),
            clause.act is SpeechAct.CORRECTION or cues.has("instead"),
            self._mentions(groups, cues, whole_names=False),
            parse.quote(clause),
            tuple((span.slot, parse.quote(span)) for span in clause.spans),
            bool(times)
            and times[0] == clause.spans[0]
            and not cues_in(words[clause.start : times[0].start]).has("action"),
            with_its_length(parse, clause),
            parse.language,
        )

    def mentions(self, words: Sequence[str]) -> tuple[Mention, ...]:
        """For words that are expected to be nothing else."""
        return self._mentions([self._sound_alikes.mended(words, is_plainly_an_order=True)], Cues())

    def _unmarked_values(self, clause: Clause, runs: list[tuple[str, ...]]) -> tuple[Value, ...]:
        """An order to set something wants a value, so a lone level or colour outside the spans is that."""
        if clause.intent != "set" or limit_cues(*runs).has_any("rejects", "rejected", "some"):
            return ()
        found = [one for run in runs for one, tags in lexicon("words").cut(run) if {"level", "color"} & tags.keys()]
        return tuple(values_in(found[0], (), self.index.options)) if len(found) == 1 else ()

    def _mended(self, groups: list[list[str]], cues: Cues) -> list[list[str]]:
        """ "Turn on the block" is the plug, but "start a blog" is not."""
        is_plain = cues.has("action", "on", "off", "open", "close") or cues.has("step")
        return [self._sound_alikes.mended(group, is_plain) for group in groups]

    def _unpaired(self, words: list[str]) -> list[list[str]]:
        """前后门 is two doors, unless a device has that name."""
        for at in range(len(words) - 2):
            if "pair" not in lexicon("resolver").tags.get(f"{words[at]} {words[at + 1]}", ()):
                continue
            if not any(end > at + 1 for start in range(at + 1) for end, _ in self.index.names_at(words, start)):
                return [[*words[:at], one, *words[at + 2 :]] for one in words[at : at + 2]]
        return [words]

    def _mentions(self, groups: list[list[str]], cues: Cues, whole_names: bool = True) -> tuple[Mention, ...]:
        groups = [one for group in groups for one in self._unpaired(group)]
        found = [mention for group in groups for mention in mentions_in(group, self.index, whole_names)]
        floating = {flag for flag in ("every", "both") if cues.has(flag)}
        if any(mention.terms for mention in found):  # "the shades, close them all"
            floating |= (
                {"all"} if any(one.has("pronoun") and (one.has("all") or cues.has("all")) for one in found) else set()
            )
            found = [one for one in found if one.terms or one.site or one.has("here", "home", "other")]
        floating |= {"home"} if cues.has("home") and any(one.has("all") for one in found) else set()
        if floating:  # 把灯都关了
            found = [replace(one, flags=one.flags | floating | {"plural"}) for one in found or [Mention()]]
        if cues.has("some"):
            found = [one.plus(flag="some") for one in found]
        return completed(found, self.index)


def _meant_cues(clause: Clause, words: tuple[str, ...], runs: list[tuple[str, ...]]) -> Cues:
    cues = cues_in(*runs)
    if cues.has("hurries") and clause.intent in ("on", "off", "lock", "unlock") and not clause.spans_of(Slot.VALUE):
        cues -= implied(("trait", "speed"), ("size", "small"))
    if cues.has("tag") and runs[-1][-1] == words[clause.end - 1]:
        *_, (last, tags) = lexicon("words").cut(runs[-1])
        if "tag" in tags and not cues_in(*runs[:-1], runs[-1][: -len(last)]).has("negation"):
            cues = cues.without("negation")
    return cues


def _shared_cues(parse: Parse, clause: Clause, runs: list[tuple[str, ...]]) -> Cues:
    """Those that may stand within a target too: the "which" of "which lights", and the 锁 of 门锁好."""
    whole = cues_in(parse.words(clause))
    found = whole.only("form") | whole.only("or") | whole.only("meters")
    for span in clause.spans_of(Slot.TIME):
        found |= cues_in(parse.words(span)).only("now") | cues_in(parse.words(span)).only("before")
    if clause.intent in ("lock", "state") and not cues_in(*runs).has("action"):
        verbs = [parse.sentence.words[span.end - 1 : clause.end][:2] for span in clause.spans_of(Slot.TARGET)]
        found |= cues_in(*(verb for verb in verbs if " ".join(verb) in lexicon("words").tags)).only("action")
    runs = [part for run in clause.outside(*_NAMING) for part in _between_pauses(parse, run)]
    denies = any("negation" in one and "action" in other for run in runs for one, other in pairwise(_roles(run)))
    return found | implied(("denied", True)) if denies and not whole.has("either") else found  # 哪些灯没关


def _between_pauses(parse: Parse, run: range) -> list[tuple[str, ...]]:
    edges = [run.start, *(at + 1 for at in run if parse.sentence.mark_after(at)), run.stop]
    return [parse.sentence.words[start:end] for start, end in pairwise(edges)]


def _roles(words: Sequence[str]) -> list[Tags]:
    return [tags for _, tags in lexicon("words").cut(words)]


def _groups(parse: Parse, clause: Clause, *slots: Slot) -> list[list[str]]:
    """The words of each mention, or of several that share a noun. A place joins the target beside it."""
    words, groups = parse.sentence.words, list[list[str]]()
    before: Span | None = None
    has_a_target = False
    for span in (span for span in clause.spans_of(*slots) if not is_denied(parse, clause, span)):
        if has_a_target and _is_of_the_value(parse, clause, span):
            continue
        gap = words[before.end if before else max(span.start - 1, clause.start) : span.start]
        between = cues_in(gap)
        is_listed = between.has_any("joiner", "or") or bool(before and _is_listed(parse, before, span))
        is_another = span.slot is not Slot.PLACE and has_a_target and not between.has("prep")
        is_another |= (
            span.slot is not Slot.PLACE
            and len(gap) > 2
            and before is not None
            and before.slot is Slot.TARGET
            and not has_a_target
        )
        if not groups or is_listed or (is_another and (gap or not _is_one_name(parse, before, span))):
            groups.append([])
            has_a_target = False
        kept = [word for word in gap if not lexicon("words").tags.get(word, {}).keys().isdisjoint(("prep", "article"))]
        groups[-1] += [*kept[-2:], *parse.words(span)]
        before, has_a_target = (
            span,
            has_a_target or (span.slot is not Slot.PLACE and not _only_counts(parse.words(span))),
        )
    return groups


def _is_of_the_value(parse: Parse, clause: Clause, span: Span) -> bool:
    """The "light" of "set the lamp to red light" is no second target."""
    follows_a_value = any(value.end == span.start for value in clause.spans_of(Slot.VALUE))
    is_light = nouns().tags.get("".join(parse.words(span)), {}).get("thing") == "light"
    return follows_a_value and is_light and not parse.sentence.mark_after(span.start - 1)


def is_denied(parse: Parse, clause: Clause, span: Span) -> bool:
    """The "den" of "not the den, the hall"."""
    if span.slot is Slot.EXCEPT:
        return False
    if clause.intent != "fragment":
        is_a_correction = clause.act is SpeechAct.CORRECTION and clause.intent in DEVICE_ORDERS
        return is_a_correction and is_rejected(parse, clause, span)
    before = [
        tags
        for tags in _roles(parse.sentence.words[clause.start : span.start])
        if tags.keys().isdisjoint(("article", "prep"))
    ]
    is_negated = bool(before) and "negation" in before[-1] and not parse.sentence.mark_after(span.start - 1)
    return is_negated or is_rejected(parse, clause, span)


def _only_counts(words: Sequence[str]) -> bool:
    """The "all" of "all the lights"."""
    return all("all" in tags or "both" in tags or "article" in tags for tags in _roles(words))


def _is_listed(parse: Parse, before: Span, span: Span) -> bool:
    return before.slot is span.slot and parse.sentence.mark_after(before.end - 1) == ","


def _is_one_name(parse: Parse, before: Span | None, span: Span) -> bool:
    """A lone word after a target is more often the end of its name than another device."""
    return before is not None and span.end - span.start == 1 and not parse.sentence.mark_after(before.end - 1)
