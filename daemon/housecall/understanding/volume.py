"""Sentences about the assistant's own volume. One with any other word in it is left to the rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.languages.language import Language, phrase
from housecall.languages.lexicon import Lexicon, Tags, entries, grammar
from housecall.languages.numbers import Numbers, tidy
from housecall.languages.text import tokens
from housecall.understanding.meaning import Act, Ask, Context, Reading, Undo
from housecall.understanding.rules import Rules

_STEPS = {"small": 10, None: 20, "large": 40}
_SIGNS = {"up": 1, "down": -1}
_HARMLESS = ("polite", "request", "address", "hesitation", "filler", "article", "wish", "pronoun", "again")


@dataclass(frozen=True, slots=True)
class _Note:
    """The turn before was about the volume."""

    before: int | None = None
    direction: int = 0


class VolumeReader:
    def __init__(self, rules: Rules, language: Language, percent: Callable[[], int | None]) -> None:
        self._rules, self._language, self._percent = rules, language, percent
        self._own = Lexicon(" ", (entry for entry in entries(language.code, "volume") if entry[1] != "cue"))
        self._cues = frozenset(language.data("volume")["word"]["cue"].split(", "))

    def read(self, text: str, area: str | None, context: Context) -> Reading | None:
        note, folded = context.note if isinstance(context.note, _Note) else None, text.casefold()
        if not (note or any(cue in folded for cue in self._cues)):
            return None
        if note and note.before and isinstance(self._rules.read(text, area, Context()).meaning, Undo):
            return self._act({"percent": note.before})
        if not (said := self._said(tokens(text))) or not (note or said.keys() & {"volume", "own"}):
            return None
        if "own" not in said and self._was_about_a_device(context):
            return None
        if "asks" in said:
            return self._act({}) if said.keys().isdisjoint(("step", "number")) else None
        if arguments := _arguments(said, note.direction if note else 0):
            return self._act(arguments)
        if "volume" not in said:
            return None
        return Reading(Ask(phrase("volume.which_way")), Evidence(veto="an unclear volume"), Context(note=_Note()))

    def _said(self, words: list[str]) -> dict[str, Any]:
        """Nothing if a word is not explained, or two contradict each other."""
        said: dict[str, Any] = {}
        for tags in self._tagged(words):
            if not tags or any(said.setdefault(role, value) != value for role, value in tags.items()):
                return {}
        return {} if "sounds" in said or ("particle" in said and "request" not in said) else said

    def _tagged(self, words: list[str]) -> Iterator[Tags]:
        start = 0
        while start < len(words):
            options = [*self._own.matches(words, start)]
            if number := self._numbers.read(words, start):
                options.append((number[1], {"number": number[0]}))
            for end, tags in grammar(self._language.code).matches(words, start):
                if "size" in tags:
                    options.append((end, {"size": tags["size"]}))
                elif kept := {role: True for role in (*_HARMLESS, "particle") if role in tags}:
                    options.append((end, {} if "past" in tags or "intends" in tags else kept))
            start, found = max(options, key=lambda option: option[0], default=(start + 1, {}))
            yield found

    def _was_about_a_device(self, context: Context) -> bool:
        """Just after the television was switched on, "louder" is meant for it."""
        return any(
            call.name == "set_number"
            or any("sounds" in tags for _, tags in self._own.cut(tokens(str(call.arguments.get("device") or ""))))
            for call in context.calls
        )

    def _act(self, arguments: dict[str, float]) -> Reading:
        calls, name = (Call("set_volume", arguments),), frozenset({"set_volume"})
        evidence = Evidence(stated=name, plausible=name, values=frozenset(arguments.values()), calls=calls)
        by = arguments.get("by", 0)
        note = _Note(self._percent(), (by > 0) - (by < 0))
        return Reading(Act(calls), evidence, Context(calls, note=note), (self._rules.explainer.reason("volume"),))

    @cached_property
    def _numbers(self) -> Numbers:
        return Numbers(self._language)


def _arguments(said: dict[str, Any], last_direction: int) -> dict[str, float]:
    direction = _SIGNS.get(said.get("step", ""), 0) or (last_direction if "more" in said else 0)
    if level := said.get("level"):
        return {"percent": (0 if direction < 0 else 100) if level == "full" else int(level)}
    if (number := said.get("number")) is None:
        return {"by": direction * _STEPS[said.get("size")]} if direction else {}
    amount = tidy(number * 10 if number < 10 and "percent" not in said else number)  # "volume five" is out of ten
    if "to" in said or not (direction or "by" in said):
        return {"percent": amount}
    return {"by": direction * amount} if direction else {}
