"""Cuts a sentence into the fewest known phrases, and tags each with every sense that it can have."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from housecall.languages.lexicon import Lexicon, Tags, nouns
from housecall.languages.numbers import Numbers, tidy
from housecall.languages.text import is_han, singular, stretches, tokens
from housecall.understanding.rules.home.index import HomeIndex
from housecall.understanding.rules.words.parts import HEADS, Part, around, at

# What each part costs, by its best role. The cheapest cut wins.
_COSTS = {"name": 88, "place": 90, "action": 94, "thing": 96, "filler": 108, "word": 150, "unknown": 300}
_COST_OF_OTHERS = 100


@dataclass(frozen=True, slots=True)
class Tagger:
    grammar: Lexicon
    numbers: Numbers
    sites: Lexicon
    index: HomeIndex

    def words(self, text: str) -> list[str]:
        """The tokens of a text, without its ums and ers."""
        return [word for word in tokens(text) if "hesitation" not in self.grammar.tags.get(word, ())]

    def parts(self, words: list[str], whole_names: bool = True) -> list[Part]:
        numbers = [self.numbers.read(words, start) for start in range(len(words))]
        best: list[tuple[int, int, Tags]] = [(0, 0, {})] * (len(words) + 1)
        for start in reversed(range(len(words))):
            options = self._options(words, start, numbers, whole_names).items()
            cost, end, cheapest = min(
                ((_cost(tags) + best[end][0], -end, tags) for end, tags in options), key=lambda option: option[:2]
            )
            best[start] = (cost, -end, cheapest)
        parts, start = [], 0
        while start < len(words):
            _, end, tags = best[start]
            parts.append(Part(tuple(words[start:end]), tags))
            start = end
        return [self._with_shared_verb(part, parts, position) for position, part in enumerate(parts)]

    def stretches(self, text: str) -> list[list[Part]]:
        """The parts between each two pauses, so that no phrase reaches over a comma."""
        return [self.parts(words) for stretch in stretches(text) if (words := self.words(stretch))]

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
    ) -> dict[int, dict[str, Any]]:
        options: dict[int, dict[str, Any]] = defaultdict(dict)
        for end, tags in (
            *self.grammar.matches(words, start),
            *nouns().matches(words, start, plurals=True),
            *self.sites.matches(words, start),
        ):
            options[end].update(tags)
        for end, tags in self._names(words, start, numbers):
            if kept := {role: value for role, value in tags.items() if whole_names or role != "name"}:
                options[end].update(kept)
        if number := numbers[start]:
            options[number[1]]["number"] = number[0]
        if ":" in words[start]:
            options[start + 1]["later"] = True
        if start + 1 not in options:
            in_a_name = self.index.having("word", singular(words[start]))
            options[start + 1]["word" if in_a_name else "unknown"] = True
        return options

    def _names(
        self, words: list[str], start: int, numbers: list[tuple[float, int] | None]
    ) -> Iterator[tuple[int, Tags]]:
        """Names as they were said, and with their numbers in digits."""
        names = self.index.names
        yield from names.matches(words, start)
        key, end = "", start
        while end < len(words) and (not key or key in names.beginnings):
            number = numbers[end]
            key, end = (key + str(tidy(number[0])), number[1]) if number else (key + words[end], end + 1)
            if tags := names.tags.get(key):
                yield end, tags


def _cost(tags: Tags) -> int:
    return min(_COSTS.get(role, _COST_OF_OTHERS) for role in tags)
