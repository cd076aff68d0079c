"""Catches a chat model saying that it did something, or knows something, that it cannot have."""

import re
from functools import cached_property
from typing import Any

from housecall.languages.language import LANGUAGES, Language, Phrase, load_language, phrase


class ClaimDetector:
    def __init__(self) -> None:
        # Small models slip into another language, whatever they are told.
        self._checks = [_Checks(load_language(code)) for code in LANGUAGES]

    def is_only_assent(self, sentence: str) -> bool:
        return any(checks.match("assent", sentence) for checks in self._checks)

    def is_admission(self, sentence: str) -> bool:
        return any(checks.match("admission", sentence) for checks in self._checks)

    def objection(self, sentence: str) -> Phrase | None:
        """What to say in place of this sentence and all that follows it, if it is not to be trusted."""
        for checks in self._checks:
            if checks.match("admission", sentence):
                return None
            if checks.match("claims", sentence):
                return phrase("chat.cannot_do")
            if checks.match("states", sentence) or checks.match("bluffs", sentence):
                return phrase("chat.cannot_know")
        return None

    def is_about_the_house(self, sentence: str) -> bool:
        """Whether it tells of an action or a device's state, which no page or document can vouch for."""
        return any(checks.match(name, sentence) for checks in self._checks for name in ("claims", "states"))


def has_invented_number(sentence: str, known: str, compares: bool) -> bool:
    """A number may be rounded, and where results are compared it may be the difference of two."""
    numbers = _numbers(known)
    if compares:
        numbers |= {one - other for one in numbers for other in numbers}
    return any(all(abs(said - number) > 0.5 for number in numbers) for said in _numbers(sentence))


def _numbers(text: str) -> set[float]:
    return {float(number) for number in re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", text))}


class _Checks:
    def __init__(self, language: Language) -> None:
        self._language = language

    @cached_property
    def _patterns(self) -> dict[str, re.Pattern[str]]:
        table: dict[str, Any] = self._language.data("models")["false_claims"]
        words = table.pop("words")

        def compiled(patterns: str | list[str]) -> re.Pattern[str]:
            either = patterns if isinstance(patterns, str) else "|".join(patterns)
            return re.compile(re.sub(r"<(\w+)>", lambda name: f"(?:{words[name[1]]})", either), re.IGNORECASE)

        return {name: compiled(patterns) for name, patterns in table.items()}

    def match(self, name: str, sentence: str) -> bool:
        return bool(self._patterns[name].search(sentence.replace("’", "'").lstrip("\"“'(")))
