"""A sentence as clauses of cues: known phrases with their roles, numbers, and runs of unknown words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from housecall.languages.lexicon import Lexicon, entries
from housecall.languages.numbers import numbers_of
from housecall.languages.text import stretches, tokens

SUBJECTS = ("weather", "sky", "feel")


@dataclass(slots=True)
class Cue:
    words: list[str] = field(default_factory=list)
    tags: dict[str, Any] = field(default_factory=dict)

    def has(self, *roles: str) -> bool:
        return not self.tags.keys().isdisjoint(roles)


CueClause = list[Cue]


def has(cues: Sequence[Cue], *roles: str) -> bool:
    return any(cue.has(*roles) for cue in cues)


def values(cues: Sequence[Cue], *roles: str) -> list[Any]:
    return list(dict.fromkeys(cue.tags[role] for role in roles for cue in cues if role in cue.tags))


def beside(cues: Sequence[Cue], at: int) -> Cue:
    """The cue at a position, or an empty one past either end."""
    return cues[at] if 0 <= at < len(cues) else Cue()


class WeatherCues:
    def __init__(self, code: str) -> None:
        self._lexicon = Lexicon(" ", entries(code, "weather"))
        self._numbers = numbers_of(code)

    def clauses(self, text: str) -> list[CueClause]:
        found: list[CueClause] = []
        for stretch in stretches(text):
            for at, cue in enumerate(self._cues(tokens(stretch))):
                if at == 0 or (cue.has("opens") and not _awaits_its_verb(found[-1])):
                    found.append([])
                if cue.has("unknown") and has(found[-1][-1:], "unknown"):
                    found[-1][-1].words += cue.words
                else:
                    found[-1].append(cue)
        return found

    def _cues(self, words: list[str]) -> Iterator[Cue]:
        """The longest phrase at each position. It also has the roles of a phrase that begins inside it."""
        start = 0
        while start < len(words):
            end, tags = self._longest(words, start)
            if (number := self._numbers.read(words, start)) and (number[1] > end or "unknown" in tags):
                end, tags = number[1], {"number": number[0]}
            yield Cue(words[start:end], tags)
            # "Is it" and "it like" share a word, and both count.
            if end - start > 1 and not tags.keys() & {"town", "region", "day", "number"}:
                reach, more = self._longest(words, end - 1)
                if reach > end and more.keys() & {*SUBJECTS, "ahead"}:
                    yield Cue(words[end:reach], {role: more[role] for role in more.keys() - {"opens"}})
                    end = reach
            start = end

    def _longest(self, words: list[str], start: int) -> tuple[int, dict[str, Any]]:
        *_, (end, tags) = (start + 1, {"unknown": True}), *self._lexicon.matches(words, start, plurals=True)
        return end, dict(tags)


def _awaits_its_verb(clause: CueClause) -> bool:
    """ "Is it" opens a clause, but not after "how windy"."""
    return has([cue for cue in clause if cue.has("awaits_verb", "opens", "asks_first")][-1:], "awaits_verb")


@cache
def cues_of(code: str) -> WeatherCues:
    return WeatherCues(code)
