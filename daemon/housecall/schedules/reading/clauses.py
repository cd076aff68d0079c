"""Divides a sentence into its commands, each with its own time, and tells a command's time from a remark's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from housecall.calls.call import Origin
from housecall.languages.lexicon import Tags, grammar
from housecall.languages.text import tokens
from housecall.schedules.phrasing.patterns import Patterns, Sentence, Span
from housecall.schedules.phrasing.said import Said
from housecall.schedules.phrasing.times import Mention, Times, together
from housecall.understanding.meaning import Act

_OF_A_REMARK = ("subject", "copula", "predicate", "reason", "third_person")
_OF_A_COMMAND = ("verb", "action")
_OF_AN_EFFECT = ("action", "step", "color", "sets", "unit", "topic")
_IDLE = ("polite", "request", "wish", "address", "filler", "hesitation", "joiner", "idle", "corrects", "contrast")
Means = Callable[[str], object]  # the command that the rules make of some words, or None


@dataclass(frozen=True, slots=True)
class Clause:
    sentence: Sentence
    follows: bool = False  # "and then"


@dataclass(frozen=True, slots=True)
class Parted:
    """A clause's time, and the command that is left without it."""

    said: Said
    command: str
    leads: bool  # the time comes first
    counts_on: bool  # from the clause before: "ten minutes later"


class Clauses:
    def __init__(self, patterns: Patterns, times: Times) -> None:
        self._patterns = patterns
        self._times = times
        self._code = patterns.language.code

    def roles(self, text: str) -> list[Tags]:
        """What the rules' words make of it, longest phrase first."""
        words, found, at = tokens(text), [], 0
        while at < len(words):
            *_, (end, tags) = (at + 1, {}), *grammar(self._code).matches(words, at)
            found.append({} if 0 < at == end - 1 and words[at] in self._patterns.options["mostly_nouns"] else tags)
            at = end
        return found

    def has(self, text: str, *roles: str) -> bool:
        return any(role in tags for tags in self.roles(text) for role in roles)

    def mentions(self, sentence: Sentence) -> list[Mention]:
        def describes(start: int, end: int) -> bool:
            return bool(
                self._patterns.at("describing", sentence, start) or self._patterns.at("described", sentence, end)
            )

        found = [one for one in self._times.mentions(sentence) if not describes(*one.span)]
        question = self._start_of_a_question(sentence) if found else 0
        return [one for one in found if one.span[0] < question]

    def _start_of_a_question(self, sentence: Sentence) -> int:
        """Or else the end. The time in "lights on at six, and will it rain tomorrow" is six alone."""
        last = len(sentence.words)
        joiners = {one.span[1] for one in self._patterns.within("joiner", sentence)}
        for at in range(1, last):
            if at in joiners or sentence.pause_before(at):
                roles = self.roles(sentence.quote(at, last))
                is_asked = any(role in tags for tags in roles[:1] for role in ("asks", "inverted", "modal"))
                if is_asked and any(tags.get("topic") in ("weather", "news") for tags in roles):
                    return at
        return last

    def divided(self, sentence: Sentence, mentions: Sequence[Mention]) -> list[Clause]:
        """Only where both sides have a verb, or each its own time: "the lamp and the fan" stay together."""
        last = len(sentence.words)
        inside = {at for one in mentions for at in range(*one.span)}
        joiners = [one.span for one in self._patterns.within("joiner", sentence) if one.span[0] not in inside]
        gaps = {*joiners, *((at, at) for at in range(last) if sentence.pause_before(at))}
        later = [one.span for one in mentions if one.said.is_later]
        gaps |= {(at, at) for at, _ in later if self._patterns.at("opens_a_clause", sentence, at)}
        clauses, start, follows = [], 0, False
        for left, right in sorted(gaps, key=lambda gap: (gap[0], -gap[1])):
            before = self._patterns.sentence(sentence.quote(start, left))
            past_its_time = dict(later).get(right, right)
            after = sentence.quote(right, next((at for at, _ in joiners if at > past_its_time), last))
            has_its_verb, is_then = self.has(after, *_OF_AN_EFFECT), bool(self._patterns.at("then", sentence, left))
            has_its_time = is_then or past_its_time > right or any(start <= one.span[0] < left for one in mentions)
            differs = (has_its_time or self._patterns.within("now", before)) and any(right <= at for at, _ in later)
            if self.has(before.text, *_OF_AN_EFFECT) and (has_its_verb or (differs and left < right)):
                clauses.append(Clause(before, follows))
                follows = is_then
                start = right if has_its_verb else left  # "and the hall light" needs its "and"
        if not clauses:
            return [Clause(sentence)]
        return [*clauses, Clause(self._patterns.sentence(sentence.text[sentence.places[start][0] :]), follows)]

    def parted(self, sentence: Sentence, means: Means) -> Parted | None:
        """None if a time in it is no part of the command. Raises `Clash`."""
        if not (mentions := self.mentions(sentence)):
            return Parted(Said(), sentence.text, leads=False, counts_on=False)
        command = self._patterns.sentence(sentence.without(one.span for one in mentions))
        if not self.has(command.text, "action", "step"):
            command = self._patterns.sentence(sentence.without((m.span[0] + m.spare, m.span[1]) for m in mentions))
        timer, planning = (self._patterns.within(name, command) for name in ("on_a_timer", "planning"))
        command = self._patterns.sentence(command.without(one.span for one in (*timer, *planning)))
        if self._patterns.whole("reported", command):
            return None
        if not all(self._belongs(sentence, one.span, mentions, means) for one in mentions):
            return None
        said, before = together(mentions), sentence.quote(0, mentions[0].span[0])
        is_before_the_verb = not self.has(before, "action", "step", "color")
        if timer or (said.length is not None and is_before_the_verb and not said.is_later):
            said = said.as_a_start()
        text = self._as_an_order(command) if said.lasts else command.text
        return Parted(said, text, self._is_idle(before), counts_on=bool(self._patterns.within("since", sentence)))

    def _as_an_order(self, command: Sentence) -> str:
        """ "Keep the fan on" alone asks for nothing, but it does with "for an hour"."""
        for start, end in (keeps.span for keeps in self._patterns.within("keeps", command)):
            return (
                f"{command.quote(0, start)} {self._patterns.options['sets']} {command.quote(end, len(command.words))}"
            )
        return command.text

    def _belongs(self, sentence: Sentence, time: Span, mentions: Sequence[Mention], means: Means) -> bool:
        """In "turn on the heating, the guests come at seven" it does not."""
        timeless = sentence.without(one.span for one in mentions)
        edges = {edge for one in mentions for edge in one.span}
        stops = [at for at in range(len(sentence.words)) if sentence.pause_before(at) and at not in edges]
        if not stops and not self.has(timeless, *_OF_A_REMARK):
            return True
        if isinstance(act := means(timeless), Act) and act.calls[0].origin is Origin.ROUTINE:
            return not self.has(timeless, "subject")  # "good night at eleven", but not "I'm leaving at seven"
        bounds = [0, *stops, len(sentence.words)]
        start, end = next((a, b) for a, b in pairwise(bounds) if a <= time[0] < b)
        before, after = (self._untimed(sentence, span, mentions) for span in ((start, time[0]), (time[1], end)))
        if self._ends_in_a_command(before, means):
            return True
        stands_apart = (
            self._is_idle(before)
            or sentence.pause_before(time[0])
            or bool(self._patterns.at("opens_a_clause", sentence, time[0]))
        )
        first = next(
            (tags for tags in self.roles(after) if any(r in tags for r in (*_OF_A_COMMAND, *_OF_A_REMARK))), {}
        )
        return stands_apart and any(role in first for role in _OF_A_COMMAND) and not self._is_told_of(before)

    def _is_idle(self, text: str) -> bool:
        return all(any(role in tags for role in _IDLE) for tags in self.roles(text))

    def _untimed(self, sentence: Sentence, span: Span, mentions: Sequence[Mention]) -> str:
        kept = [at for at in range(*span) if not any(one.span[0] <= at < one.span[1] for one in mentions)]
        return " ".join(sentence.quote(at, at + 1) for at in kept)

    def _ends_in_a_command(self, text: str, means: Means) -> bool:
        words = text.split()
        tails = (" ".join(words[at:]) for at in range(len(words)))
        if any(means(tail) for tail in tails if not self.has(tail, *_OF_A_REMARK) and self.has(tail, *_OF_A_COMMAND)):
            return True
        # What looks like a remark may be a name, as in "start Movie Time". Then the command is another without it.
        heads = (" ".join(words[:at]) for at in reversed(range(len(words))))
        head = next((head for head in heads if not self.has(head, *_OF_A_REMARK)), "")
        is_aside = self.has(text, "subject", "reason", "copula") or not self.has(head, *_OF_A_COMMAND)
        return not is_aside and means(text) not in (None, means(head))

    def _is_told_of(self, before: str) -> bool:
        """Whether the time comes straight after the subject of a remark: 我七点回来."""
        return any("subject" in tags and "request" not in tags for tags in self.roles(before)[-1:])
