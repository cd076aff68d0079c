"""The phrases of users' own functions, matched against a whole sentence."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from housecall.calls.call import Call
from housecall.calls.function import Function, Parameter
from housecall.functions.catalog import Catalog
from housecall.languages.language import load_language
from housecall.languages.lexicon import LANGUAGES, grammar
from housecall.languages.numbers import Numbers, tidy
from housecall.languages.text import singular, spelled, tokens
from housecall.understanding.courtesy import Courtesy

_SLOT = re.compile(r"\{(\w+)\}")
_LONGEST_SLOT = 30  # tokens
_SPELLINGS = {"centimeter": "centimetre", "cm": "centimetre", "meter": "metre", "%": "percent", "°": "degree", "colour": "color"}


@dataclass(frozen=True, slots=True)
class _Pattern:
    function: Function
    pieces: tuple[str | Parameter, ...]


class OwnPhrases:
    def __init__(self, catalog: Catalog, courtesy: Courtesy, code: str) -> None:
        self._courtesy = courtesy
        self._code = code
        self.functions = [function for function in catalog.values() if type(function).__module__.endswith(".own") or function.phrases]
        self._patterns = [self._pattern(function, text) for function in self.functions for text in function.phrases]
        self._patterns.sort(key=lambda pattern: sum(isinstance(piece, Parameter) for piece in pattern.pieces))
        self._numbers = [Numbers(load_language(code)) for code in LANGUAGES] if self._patterns else []

    def call(self, words: list[str]) -> Call | None:
        """With the sentence as it was said if that matches, so that a slot keeps its "please", and else without courtesies."""
        if not self._patterns:
            return None
        for said in (self._courtesy.trimmed(words), self._courtesy.removed(words), words):
            for pattern in self._patterns:
                if (arguments := self._match(pattern.pieces, said, 0)) is not None:
                    return Call(pattern.function.name, arguments)
        return None

    def related(self, words: list[str]) -> frozenset[str]:
        """The functions with a telling word of the sentence in their name, description or phrases."""
        common = grammar(self._code).tags
        telling = {_key(word) for word in words if not {"article", "prep", "filler", "joiner", "copula", "pronoun", "subject", "binds", "asks", "relation"} & common.get(word, {}).keys()}
        return frozenset(
            function.name
            for function in self.functions
            if telling & set(map(_key, tokens(" ".join((function.name, function.description, *function.phrases)))))
        )

    def _pattern(self, function: Function, text: str) -> _Pattern:
        pieces: list[str | Parameter] = []
        for position, piece in enumerate(_SLOT.split(text)):
            pieces += [function.parameters[piece]] if position % 2 else map(_key, tokens(piece))
        return _Pattern(function, tuple(pieces))

    def _match(self, pieces: tuple[str | Parameter, ...], words: list[str], start: int) -> dict[str, Any] | None:
        for position, piece in enumerate(pieces):
            if isinstance(piece, Parameter):
                return self._match_slot(piece, pieces[position + 1 :], words, start)
            if start >= len(words) or _key(words[start]) != piece:
                return None
            start += 1
        return {} if start == len(words) else None

    def _match_slot(self, slot: Parameter, rest: tuple[str | Parameter, ...], words: list[str], start: int) -> dict[str, Any] | None:
        for value, end in self._values(slot, words, start):
            if (arguments := self._match(rest, words, end)) is not None:
                return {slot.name: value} | arguments
        return None if slot.required else self._match(rest, words, start)

    def _values(self, slot: Parameter, words: list[str], start: int) -> Iterator[tuple[object, int]]:
        if start >= len(words):
            return
        if slot.type in ("number", "integer"):
            yield from ((tidy(found[0]), found[1]) for numbers in self._numbers if (found := numbers.read(words, start)))
            return
        known: Mapping[str, object] = {"".join(tokens(str(choice))): choice for choice in slot.choices}
        for end in range(start + 1, min(start + _LONGEST_SLOT, len(words)) + 1):
            said = words[start:end]
            tags = grammar(self._code).tags.get(" ".join(said), {})
            if slot.type == "boolean":
                if (switch := tags.get("action") or tags.get("talk")) in ("on", "open", "yes", "off", "close", "no"):
                    yield switch in ("on", "open", "yes"), end
            elif slot.choices:
                if "".join(said) in known:
                    yield known["".join(said)], end
            elif not self._courtesy.ends_with(said, ("later",)):
                yield spelled(said), end


def _key(word: str) -> str:
    return _SPELLINGS.get(singular(word), singular(word))
