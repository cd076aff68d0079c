"""Cuts a sentence into the fewest known phrases, and tags each with every sense that it can have."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

from housecall.languages.lexicon import Lexicon, Tags, nouns
from housecall.languages.numbers import Numbers, tidy
from housecall.languages.text import is_han, singular, stretches, tokens
from housecall.understanding.rules.home.index import HomeIndex
from housecall.understanding.rules.words.parts import HEADS, Part, around, at

# What each part costs, by its best role. The cheapest cut wins.
_COSTS = {
    "name": 88,
    "place": 90,
    "action": 94,
    "thing": 96,
    "filler": 108,
    "word": 150,
    "unknown": 300,
    "someone": 300,
}
_COST_OF_OTHERS = 100
_IN_A_NAME, _UNKNOWN, _SOMEONE = {"word": True}, {"unknown": True}, {"unknown": True, "someone": True}


@dataclass(frozen=True, slots=True)
class Tagger:
    grammar: Lexicon
    numbers: Numbers
    sites: Lexicon
    index: HomeIndex
    people: frozenset[str] = frozenset()  # what they call each other

    def words(self, text: str) -> list[str]:
        """The tokens of a text, without its ums and ers."""
        return [word for word in tokens(text) if "hesitation" not in self.grammar.tags.get(word, ())]

    def parts(self, words: list[str], whole_names: bool = True) -> list[Part]:
        numbers = [self.numbers.read(words, start) for start in range(len(words))]
        best: list[tuple[int, int, Tags]] = [(0, 0, {})] * (len(words) + 1)  # cost, end negated, and tags
        for start in reversed(range(len(words))):
            options = self._options(words, start, numbers, whole_names).items()
            best[start] = min([(_cost(tags) + best[end][0], -end, tags) for end, tags in options])
        parts, start = [], 0
        while start < len(words):
            _, end, tags = best[start]
            parts.append(Part(tuple(words[start:-end]), tags))
            start = -end
        if not any(map(is_han, words)):
            return parts
        return [self._with_shared_verb(part, parts, position) for position, part in enumerate(parts)]

    def stretches(self, text: str, whole: list[Part]) -> list[list[Part]]:
        """The parts between each two pauses, so that no phrase reaches over a comma. `whole` has none."""
        pieces = [piece for piece in stretches(text) if piece]
        if len(pieces) == 1:
            return [whole]
        return [self.parts(words) for piece in pieces if (words := self.words(piece))]

    def _with_shared_verb(self, part: Part, parts: list[Part], position: int) -> Part:
        """In 门锁好 the last character of the name is the verb as well."""
        before = at(parts, position - 1)
        if not (before.any(HEADS) and len(before.words) > 1 and is_han(part.text)):
            return part
        tags = self.grammar.tags.get(" ".join((before.words[-1], *part.words)), {})
        is_the_only_verb = not any("action" in other and not other.any(HEADS) for other in around(parts, position))
        return Part(part.words, tags) if tags.get("action") == "lock" and is_the_only_verb else part

    def _options(
        self, words: list[str], start: int, numbers: list[tuple[float, int] | None], whole_names: bool
    ) -> dict[int, Tags]:
        """The tags of the phrases that begin here, by where they end."""
        names = self.index.names.matches(words, start)
        if any(numbers):
            names += self._names_in_digits(words, start, numbers)
        if not whole_names:
            names = [(end, {"place": tags["place"]}) for end, tags in names if "place" in tags]
        others = nouns().matches(words, start, plurals=True) + self.sites.matches(words, start) + names
        if number := numbers[start]:
            others.append((number[1], {"number": number[0]}))
        if ":" in words[start]:
            others.append((start + 1, {"later": True}))
        options = dict(self.grammar.matches(words, start))
        for end, tags in others:
            options[end] = {**options[end], **tags} if end in options else tags
        if start + 1 not in options:
            in_a_name = self.index.having("word", singular(words[start]))
            options[start + 1] = _IN_A_NAME if in_a_name else _SOMEONE if words[start] in self.people else _UNKNOWN
        return options

    def _names_in_digits(
        self, words: list[str], start: int, numbers: list[tuple[float, int] | None]
    ) -> Iterator[tuple[int, Tags]]:
        names, key, end = self.index.names, "", start
        while end < len(words) and (not key or key in names.beginnings):
            number = numbers[end]
            key, end = (key + str(tidy(number[0])), number[1]) if number else (key + words[end], end + 1)
            if tags := names.tags.get(key):
                yield end, tags


def _cost(tags: Tags) -> int:
    return min(map(_COSTS.get, tags, repeat(_COST_OF_OTHERS)))
