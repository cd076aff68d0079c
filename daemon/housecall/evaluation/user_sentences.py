"""Sentences for a function that `evaluation.toml` does not know, from its phrases, its description and its name."""

import math
import random
import re
from dataclasses import dataclass
from typing import Any

from housecall.calls.function import Function, Parameter
from housecall.functions.device_function import plain
from housecall.languages.language import language_of
from housecall.languages.text import tokens

SentenceAndArguments = tuple[str, dict[str, Any]]
_SLOT = re.compile(r"\{\s*(\w+)\s*\}")
_LONGEST_DESCRIPTION = 80  # beyond this, nobody would say it


@dataclass(frozen=True, slots=True)
class UserFunctionSentences:
    code: str
    words: dict[str, Any]
    random: random.Random

    def wordings(self, function: Function, held_out: bool) -> list[str]:
        """Every third is held out, starting with the second: a function with only one is trained on it."""
        described = re.split(r"\.\s|[.。]$|。", function.description)[0]
        described = described.lower() if len(described) <= _LONGEST_DESCRIPTION else ""
        texts = filter(None, [*function.phrases, described, function.name.replace("_", " ")])
        distinct = {plain(text): text for text in texts if self._is_in_its_language(text)}
        return [text for at, text in enumerate(distinct.values()) if (at % 3 == 1) == held_out]

    def said(self, function: Function, held_out: bool) -> SentenceAndArguments:
        wording = self.random.choice(self.wordings(function, held_out))
        slots = _SLOT.findall(wording)
        given = [each for each in function.parameters.values() if each.required or each.name in slots]
        arguments = {parameter.name: self._value(parameter) for parameter in given}
        spoken = {name: self._spoken(value) for name, value in arguments.items()}
        text = _SLOT.sub(lambda slot: spoken.get(slot[1], slot[0]), wording)
        for name in (name for name in arguments if name not in slots):
            text = self.words["with_argument"].format(
                sentence=text, argument=name.replace("_", " "), value=spoken[name]
            )
        return text, arguments

    def _is_in_its_language(self, text: str) -> bool:
        return language_of(tokens(_SLOT.sub(" ", text)), self.code) == self.code

    def _value(self, parameter: Parameter) -> object:
        if parameter.type not in ("number", "integer") or parameter.choices:
            return self.random.choice(
                parameter.choices or ((True, False) if parameter.type == "boolean" else self.words["texts"])
            )
        low, high = parameter.minimum, parameter.maximum
        low = math.ceil(min(1, high or 1) if low is None else low)
        return self.random.randint(low, low + 9 if high is None else max(low, math.floor(min(high, low + 99))))

    def _spoken(self, value: object) -> str:
        return str(self.words["truths"][str(value).lower()] if isinstance(value, bool) else value)
