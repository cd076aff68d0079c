"""Divides a sentence into its commands, each with its own time, and tells a command's time from a remark's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from housecall.languages.lexicon import Tags, grammar
from housecall.languages.text import tokens
from housecall.schedules.patterns import Patterns, Sentence, Span
from housecall.schedules.said import Said
from housecall.schedules.times import Mention, Times, together

_OF_A_REMARK = ("subject", "copula", "predicate", "reason", "third_person")
_OF_A_COMMAND = ("verb", "action")
_IDLE = ("polite", "request", "wish", "address", "filler", "hesitation", "joiner", "idle", "corrects", "contrast")


@dataclass(frozen=True, slots=True)
class Clause:
    sentence: Sentence
    follows: bool = False  # "and then"


@dataclass(frozen=True, slots=True)
class Parted:
    """A clause's time, and the command that is left without it."""

    said: Said
    command: str
    leads: bool  # the time comes before the verb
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
            *_, (at, tags) = (at + 1, {}), *grammar(self._code).matches(words, at)
            found.append(tags)
        return found

    def has(self, text: str, *roles: str) -> bool:
        return any(role in tags for tags in self.roles(text) for role in roles)

    def divided(self, sentence: Sentence, mentions: Sequence[Mention]) -> list[Clause]:
        """Only where both sides have a verb, or both a time: "the lamp and the fan" stay together."""
        last = len(sentence.words)
        inside = {at for one in mentions for at in range(*one.span)}
        joiners = [one.span for one in self._patterns.within("joiner", sentence) if one.span[0] not in inside]
        pauses = [(at, at) for at in range(last) if sentence.pause_before(at)]
        leading = [(one.span[0],) * 2 for one in mentions if one.said.is_later and self._leads_in_this_language]
        clauses, start, follows = [], 0, False
        for gap in sorted({*joiners, *pauses, *leading}, key=lambda gap: (gap[0], -gap[1])):
            sides = ((start, gap[0]), (gap[1], last))
            verbs = [self.has(sentence.quote(*side), "action", "step", "color", "topic") for side in sides]
            is_timed = [any(a <= one.span[0] < b for one in mentions) for a, b in sides]
            opens = self.has(sentence.quote(gap[1], self._stretch_end(gap[1], joiners, last)), *_OF_A_COMMAND, "step")
            if gap[0] > start and verbs[0] and ((verbs[1] and opens) or (all(is_timed) and gap in joiners)):
                clauses.append(Clause(self._patterns.sentence(sentence.quote(start, gap[0])), follows))
                start, follows = (
                    gap[1],
                    bool(self._patterns.whole("then", self._patterns.sentence(sentence.quote(*gap)))),
                )
        rest = sentence.text[sentence.places[start][0] :]
        return [*clauses, Clause(self._patterns.sentence(rest), follows)] if clauses else [Clause(sentence)]

    def parted(self, sentence: Sentence, is_a_command: Callable[[str], bool]) -> Parted | None:
        """None if a time in it is no part of the command. Raises `Clash`."""
        mentions = self._times.mentions(sentence)
        if not mentions:
            return Parted(Said(), sentence.text, leads=False, counts_on=False)
        extras = [one.span for name in ("on_a_timer", "planning") for one in self._patterns.within(name, sentence)]
        extras = [span for span in extras if not any(m.span[0] < span[1] and span[0] < m.span[1] for m in mentions)]
        command = sentence.without([*extras, *(one.span for one in mentions)])
        if not self.has(command, "action", "step", "relation"):
            command = sentence.without([*extras, *((one.span[0] + one.spare, one.span[1]) for one in mentions)])
        bare = self._patterns.sentence(command)
        if self._patterns.whole("reported", bare) or not all(
            self._belongs(sentence, m.span, mentions, is_a_command) for m in mentions
        ):
            return None
        said, leads = together(mentions), not self.has(sentence.quote(0, mentions[0].span[0]), "action", "step")
        if timer := self._patterns.within("on_a_timer", bare) or self._patterns.within("on_a_timer", sentence):
            said, bare = (
                said.as_a_start(),
                self._patterns.sentence(bare.without(t.span for t in timer if t.sentence is bare)),
            )
        elif said.length is not None and leads and not said.is_later:
            said = said.as_a_start()
        if (said.lasting or said.length or said.until or said.unclear) and (
            keeps := self._patterns.within("keeps", bare)
        ):
            before, after = bare.quote(0, keeps[0].span[0]), bare.quote(keeps[0].span[1], len(bare.words))
            bare = replace(bare, text=f"{before} {self._patterns.options['sets']} {after}")
        return Parted(said, bare.text, leads, counts_on=bool(self._patterns.within("since", sentence)))

    @property
    def _leads_in_this_language(self) -> bool:
        return bool(self._patterns.options["time_leads_its_clause"])

    def _stretch_end(self, start: int, joiners: list[Span], last: int) -> int:
        return next((begins for begins, _ in joiners if begins > start), last)

    def _belongs(
        self, sentence: Sentence, time: Span, mentions: Sequence[Mention], is_a_command: Callable[[str], bool]
    ) -> bool:
        """In "turn on the heating, the guests come at seven" it does not."""
        timeless = sentence.without(one.span for one in mentions)
        edges = {edge for one in mentions for edge in one.span}
        stops = [at for at in range(len(sentence.words)) if sentence.pause_before(at) and at not in edges]
        if not stops and not self.has(timeless, *_OF_A_REMARK):
            return True
        bounds = [0, *stops, len(sentence.words)]
        start, end = next((a, b) for a, b in pairwise(bounds) if a <= time[0] < b)
        before, after = (self._untimed(sentence, span, mentions) for span in ((start, time[0]), (time[1], end)))
        if self._ends_in_a_command(before, is_a_command):
            return True
        is_alone = all(any(role in tags for role in _IDLE) for tags in self.roles(before))
        stands_apart = is_alone or sentence.pause_before(time[0]) or self._leads_in_this_language
        first = next(
            (tags for tags in self.roles(after) if any(r in tags for r in (*_OF_A_COMMAND, *_OF_A_REMARK))), {}
        )
        return stands_apart and any(role in first for role in _OF_A_COMMAND) and not self._is_told_of(before)

    def _untimed(self, sentence: Sentence, span: Span, mentions: Sequence[Mention]) -> str:
        kept = [at for at in range(*span) if not any(one.span[0] <= at < one.span[1] for one in mentions)]
        return " ".join(sentence.quote(at, at + 1) for at in kept)

    def _ends_in_a_command(self, text: str, is_a_command: Callable[[str], bool]) -> bool:
        words = text.split()
        tails = (" ".join(words[at:]) for at in range(len(words)))
        plain = (tail for tail in tails if not self.has(tail, *_OF_A_REMARK) and self.has(tail, *_OF_A_COMMAND))
        return any(map(is_a_command, plain))

    def _is_told_of(self, before: str) -> bool:
        """Whether the time comes straight after the subject of a remark: 我七点回来."""
        return any("subject" in tags and "request" not in tags for tags in self.roles(before)[-1:])
