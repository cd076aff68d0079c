"""The phrases of users' own functions, matched against a whole sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from housecall.calls.call import Call
from housecall.calls.function import Function, Parameter
from housecall.functions.catalog import Catalog
from housecall.functions.device_function import DeviceFunction
from housecall.functions.questions import StateQuestion
from housecall.languages.lexicon import lexicon
from housecall.languages.numbers import number_at, tidy
from housecall.languages.text import Sentence, singular, tokens
from housecall.understanding.courtesy import kept_words, without_courtesies

_SLOT = re.compile(r"\{\s*(\w+)\s*\}")
_LONGEST_SLOT = 30  # tokens
_UNTELLING = frozenset({"article", "prep", "filler", "joiner", "pronoun", "relation", "polite", "wants", "common"})
_SWITCHES = {"on": True, "open": True, "yes": True, "off": False, "close": False, "no": False}
Words = Sequence[tuple[str, int]]  # tokens, each with its position in the sentence


@dataclass(frozen=True, slots=True)
class _Pattern:
    function: Function
    pieces: tuple[str | Parameter, ...]


@dataclass(frozen=True, slots=True)
class PhraseMatch:
    call: Call
    opens_with_free_text: bool  # which may have swallowed a "don't"


class UserPhrases:
    def __init__(self, catalog: Catalog) -> None:
        """`catalog` has none of the features' tools yet."""
        self.functions = [f for f in catalog.values() if not isinstance(f, DeviceFunction | StateQuestion)]
        self._patterns = [_pattern(f, text, cut) for f in self.functions for text in f.phrases for cut in (False, True)]
        self._patterns.sort(key=lambda pattern: sum(isinstance(piece, Parameter) for piece in pattern.pieces))

    def match(self, sentence: Sentence) -> PhraseMatch | None:
        """Courtesies within the sentence are dropped only if need be, so that free text keeps its words."""
        if not self._patterns or not sentence.words:
            return None
        every = [(word, at) for at, word in enumerate(sentence.words)]
        kept = [every[at] for at in kept_words(sentence.words)] or every
        spelt = [(one, at) for word, at in kept for one in _same_as(word).split()]
        for said in (every[kept[0][1] : kept[-1][1] + 1], kept, every, spelt):
            for pattern in self._patterns:
                if (arguments := _match(pattern.pieces, said, sentence)) is not None:
                    first = pattern.pieces[0] if pattern.pieces else ""
                    is_free = isinstance(first, Parameter) and first.type == "string" and not first.choices
                    return PhraseMatch(Call(pattern.function.name, arguments), is_free)
        return None

    def ordered(self, words: Sequence[str]) -> frozenset[str]:
        """The functions of which all the name is said, its verb first: "feed the fish" for feed_fish."""
        said = [_key(word) for word in without_courtesies(words)]
        names = {function.name: [_key(word) for word in tokens(function.name)] for function in self.functions}
        return frozenset(name for name, own in names.items() if own[:1] == said[:1] and set(own) <= set(said))

    def related(self, words: Sequence[str]) -> frozenset[str]:
        """The functions with a telling word of the sentence in their name, description or phrases."""
        common = lexicon("words").tags
        telling = {_key(word) for word in words if _UNTELLING.isdisjoint(common.get(word, ()))}
        texts = {f.name: " ".join((f.name, f.description, *f.phrases)) for f in self.functions}
        return frozenset(name for name, text in texts.items() if not telling.isdisjoint(map(_key, tokens(text))))


def _pattern(function: Function, text: str, is_plain: bool) -> _Pattern:
    pieces: list[str | Parameter] = []
    for position, piece in enumerate(_SLOT.split(text)):
        words = without_courtesies(tokens(piece)) if is_plain else tokens(piece)
        pieces += [function.parameters[piece]] if position % 2 else map(_key, words)
    return _Pattern(function, tuple(pieces))


def _match(pieces: tuple[str | Parameter, ...], said: Words, sentence: Sentence) -> dict[str, Any] | None:
    for position, piece in enumerate(pieces):
        if isinstance(piece, Parameter):
            rest, said = pieces[position + 1 :], said[position:]
            for value, end in _values(piece, said, sentence) if said else ():
                if (arguments := _match(rest, said[end:], sentence)) is not None:
                    return {piece.name: value} | arguments
            return None if piece.required else _match(rest, said, sentence)
        if position >= len(said) or _key(said[position][0]) != piece:
            return None
    return {} if len(said) == len(pieces) else None


def _values(slot: Parameter, said: Words, sentence: Sentence) -> Iterator[tuple[object, int]]:
    words = [word for word, _ in said[:_LONGEST_SLOT]]
    if slot.type in ("number", "integer"):
        yield from [(tidy(found[0]), found[1])] if (found := number_at(words, 0)) else []
        return
    known = {"".join(tokens(str(choice))): choice for choice in slot.choices}
    for end in range(1, len(words) + 1):
        if slot.type == "boolean":
            tags = {
                **lexicon("phrases").tags.get(key := " ".join(words[:end]), {}),
                **lexicon("words").tags.get(key, {}),
            }
            if (switch := tags.get("action") or tags.get("phrase")) in _SWITCHES:
                yield _SWITCHES[switch], end
        elif not slot.choices:
            yield sentence.verbatim(said[0][1], said[end - 1][1] + 1), end
        elif "".join(words[:end]) in known:
            yield known["".join(words[:end])], end


def _same_as(word: str) -> str:
    return str(lexicon("words").tags.get(word, {}).get("same_as", word))


def _key(word: str) -> str:
    return _same_as(singular(word))
