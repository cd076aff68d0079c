"""The phrases of users' own functions, matched against a whole sentence."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from housecall.calls.call import Call
from housecall.calls.function import Function, Parameter
from housecall.functions.catalog import Catalog
from housecall.functions.device_function import DeviceFunction
from housecall.functions.questions import StateQuestion
from housecall.languages.language import load_language, phrase
from housecall.languages.lexicon import LANGUAGES, grammar
from housecall.languages.numbers import Numbers, tidy
from housecall.languages.text import singular, spelled, tokens
from housecall.understanding.meaning import Chat, Decline, Unsure
from housecall.understanding.rules.verdict import Verdict, declined
from housecall.understanding.rules.words.courtesy import Courtesy
from housecall.understanding.rules.words.parts import Part

_SLOT = re.compile(r"\{\s*(\w+)\s*\}")
_LONGEST_SLOT = 30  # tokens
_RESTRAINTS = frozenset(
    {"negation", "later", "condition", "past", "hearsay", "asks", "ponders", "inverted", "particle"}
)
_UNTELLING = frozenset(
    {
        "article",
        "prep",
        "filler",
        "joiner",
        "copula",
        "pronoun",
        "subject",
        "binds",
        "relation",
        "polite",
        "sets",
        "flips",
    }
)
_TIMES = {"once": ("1", "times"), "twice": ("2", "times"), "thrice": ("3", "times")}
_SPELLINGS = {
    "centimeter": "centimetre",
    "cm": "centimetre",
    "meter": "metre",
    "%": "percent",
    "°": "degree",
    "colour": "color",
}


@dataclass(frozen=True, slots=True)
class _Pattern:
    function: Function
    pieces: tuple[str | Parameter, ...]


class OwnPhrases:
    def __init__(self, catalog: Catalog, courtesy: Courtesy, code: str) -> None:
        self._courtesy = courtesy
        self._code = code
        self.functions = [f for f in catalog.values() if not isinstance(f, DeviceFunction | StateQuestion)]
        self._patterns = [
            self._pattern(f, text, cut) for f in self.functions for text in f.phrases for cut in (False, True)
        ]
        self._patterns.sort(key=lambda pattern: sum(isinstance(piece, Parameter) for piece in pattern.pieces))
        self._numbers = [Numbers(load_language(code)) for code in LANGUAGES] if self._patterns else []

    def call(self, words: list[str]) -> Call | None:
        """Courtesies within the sentence are dropped only if need be, so that free text keeps its words."""
        if not self._patterns or not words:
            return None
        counted = [spelt for word in self._courtesy.removed(words) for spelt in _TIMES.get(word, (word,))]
        for said in (self._courtesy.trimmed(words), self._courtesy.removed(words), words, counted):
            for pattern in self._patterns:
                if said and (arguments := self._match(pattern.pieces, said, 0)) is not None:
                    return Call(pattern.function.name, arguments)
        return None

    def considered(self, verdict: Verdict, words: list[str], parts: list[Part]) -> Verdict:
        """A sentence that the rules cannot serve goes to the model if one of these functions might."""
        meaning = verdict.meaning
        if not self.functions or not isinstance(meaning, Chat | Decline | Unsure):
            return verdict
        if self._is_forbidden(words):
            return declined("turn.dropped", "negation")
        if not (verdict.is_open or verdict.topic or verdict.veto in (None, "unknown_target")):
            return verdict
        own = self._related(words) or frozenset(function.name for function in self.functions if verdict.is_open)
        if not own or any(part.any(_RESTRAINTS - {"particle"}) for part in parts):
            return verdict
        miss = (
            phrase("miss.sentence")
            if isinstance(meaning, Chat)
            else meaning.miss
            if isinstance(meaning, Unsure)
            else meaning.reason
        )
        stated = self._ordered(words)
        return replace(verdict, meaning=Unsure(miss), veto=None, plausible=verdict.plausible | own, stated=stated)

    def _is_forbidden(self, words: list[str]) -> bool:
        """Whether it is one of the phrases after a "don't"."""
        said = self._courtesy.trimmed(words)
        matches = grammar(self._code).matches(said, 0)
        rests = [said[end:] for end, tags in matches if "negation" in tags and "denies" not in tags]
        return any(self.call(rest) or (rest[-1:] == ["了"] and self.call(rest[:-1])) for rest in rests)

    def _ordered(self, words: list[str]) -> frozenset[str]:
        """The functions of which all the name is said, its verb first: "feed the fish" for feed_fish."""
        said = [_key(word) for word in self._courtesy.removed(words)]
        if any("copula" in tags or "subject" in tags for tags in self._courtesy.roles(words)):
            return frozenset()
        names = {function.name: [_key(word) for word in tokens(function.name)] for function in self.functions}
        return frozenset(name for name, own in names.items() if own[:1] == said[:1] and set(own) <= set(said))

    def _related(self, words: list[str]) -> frozenset[str]:
        """The functions with a telling word of the sentence in their name, description or phrases."""
        common = grammar(self._code).tags
        telling = {_key(word) for word in words if _UNTELLING.isdisjoint(common.get(word, ()))}
        texts = {f.name: " ".join((f.name, f.description, *f.phrases)) for f in self.functions}
        return frozenset(name for name, text in texts.items() if not telling.isdisjoint(map(_key, tokens(text))))

    def _pattern(self, function: Function, text: str, without_courtesies: bool) -> _Pattern:
        pieces: list[str | Parameter] = []
        for position, piece in enumerate(_SLOT.split(text)):
            words = self._courtesy.removed(tokens(piece)) if without_courtesies else tokens(piece)
            pieces += [function.parameters[piece]] if position % 2 else map(_key, words)
        return _Pattern(function, tuple(pieces))

    def _match(self, pieces: tuple[str | Parameter, ...], words: list[str], start: int) -> dict[str, Any] | None:
        for position, piece in enumerate(pieces):
            if isinstance(piece, Parameter):
                return self._match_slot(piece, pieces[position + 1 :], words, start)
            if start >= len(words) or _key(words[start]) != piece:
                return None
            start += 1
        return {} if start == len(words) else None

    def _match_slot(
        self, slot: Parameter, rest: tuple[str | Parameter, ...], words: list[str], start: int
    ) -> dict[str, Any] | None:
        for value, end in self._values(slot, words, start):
            if (arguments := self._match(rest, words, end)) is not None:
                return {slot.name: value} | arguments
        return None if slot.required else self._match(rest, words, start)

    def _values(self, slot: Parameter, words: list[str], start: int) -> Iterator[tuple[object, int]]:
        if start >= len(words):
            return
        if slot.type in ("number", "integer"):
            yield from (
                (tidy(found[0]), found[1]) for numbers in self._numbers if (found := numbers.read(words, start))
            )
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
            elif not self._hides_a_restraint(said, begins=start == 0):
                yield spelled(said), end

    def _hides_a_restraint(self, said: list[str], begins: bool) -> bool:
        """Free text must not swallow the "don't" before a phrase, or the "in ten minutes" after it."""
        roles = self._courtesy.roles(said)
        return "later" in roles[-1] or (begins and any(not _RESTRAINTS.isdisjoint(tags) for tags in roles))


def _key(word: str) -> str:
    return _SPELLINGS.get(singular(word), singular(word))
