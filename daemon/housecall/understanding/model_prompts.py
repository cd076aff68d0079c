"""The two ways to ask a model for calls. Each starts with constant text, which the server keeps in its cache."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from housecall.calls.evidence import Evidence
from housecall.calls.function import Parameter
from housecall.languages.language import Language
from housecall.models.server import Calling, Message, Prompt
from housecall.understanding.model_offer import Offered

MOST_CALLS = 8
_MAX_TOKENS = 300


class Prompts:
    def __init__(self, language: Language) -> None:
        self._words = language.data("models")["calling"]
        self.blanks: list[str] = self._words["blanks"]

    def make(self, calling: Calling, text: str, offer: Sequence[Offered], evidence: Evidence) -> Prompt:
        if calling == "tools":
            messages = [Message("system", self._words["with_tools"]), Message("user", text)]
            return Prompt(messages, _MAX_TOKENS, tools=[offered.tool() for offered in offer])
        messages = [Message("system", self._words["with_schema"])]
        for example in self._words["examples"]:
            answer = json.dumps({"calls": example["calls"]}, ensure_ascii=False)
            messages += [self._request(example["functions"], example["said"]), Message("assistant", answer)]
        usable = [(offered, _usable(offered, evidence)) for offered in offer]
        listed = [_listed(offered, parameters) for offered, parameters in usable]
        most = MOST_CALLS if len(evidence.stated) > 1 or any(o.devices and not o.target for o in offer) else 1
        either = {"anyOf": [_call_schema(*each) for each in usable]}
        calls = {"type": "array", "items": either, "minItems": int(bool(evidence.stated)), "maxItems": most}
        schema = _object({"calls": calls}, ["calls"]) if offer else None
        return Prompt([*messages, self._request(listed, text)], _MAX_TOKENS, schema=schema)

    def _request(self, functions: Sequence[str], text: str) -> Message:
        return Message("user", self._words["request"].format(functions="\n".join(functions), said=text))


def _usable(offered: Offered, evidence: Evidence) -> list[Parameter]:
    """Small models fill in whatever they can, so they can give only the values that were said."""
    if not offered.devices:
        return offered.parameters
    numbers = sorted(value for value in evidence.values if not isinstance(value, str))
    numeric = [each for each in offered.parameters if each.type in ("number", "integer")]
    usable = []
    for parameter in offered.parameters:
        if parameter.name in ("device", "room"):
            usable.append(replace(parameter, required=parameter.name in (offered.target or ("device",))))
            continue
        if parameter in numeric:
            # A number that is out of every range is kept, for the guard to refuse with the range.
            nowhere = [n for n in numbers if parameter is numeric[0] and not any(_fits(each, n) for each in numeric)]
            said: list[Any] = [number for number in numbers if _fits(parameter, number)] + nowhere
            said = [int(number) if number == int(number) else number for number in said]
            if parameter.name == "by":
                signs = [sign for name, sign in sorted(evidence.directions) if name == offered.function.name]
                said = [sign * abs(number) for sign in signs or (1, -1) for number in said]
        else:
            said = [value for value in sorted(evidence.values, key=str) if _fits(parameter, value)]
        if said:
            usable.append(
                replace(parameter, choices=tuple(said), required=parameter.required or offered.target is not None)
            )
        elif parameter.required or offered.function.name == "get_state":
            usable.append(parameter)
    return usable


def _fits(parameter: Parameter, value: float | str) -> bool:
    if isinstance(value, str):
        return value in parameter.choices if parameter.choices else parameter.type == "string"
    low, high = parameter.minimum, parameter.maximum
    return parameter.type in ("number", "integer") and (low is None or value >= low) and (high is None or value <= high)


def _listed(offered: Offered, parameters: Sequence[Parameter]) -> str:
    """A schema constrains the reply but is not shown to the model, so this line must say it all."""
    described = (
        f"{each.name}: {' | '.join(map(str, each.choices)) or each.schema()['description'] or each.type}"
        for each in parameters
    )
    return f"{offered.function.name}({', '.join(described)}) - {offered.function.description}"


def _call_schema(offered: Offered, parameters: Sequence[Parameter]) -> dict[str, Any]:
    properties = {each.name: {"enum": [*each.choices]} if each.choices else {"type": each.type} for each in parameters}
    arguments = _object(properties, [each.name for each in parameters if each.required])
    return _object({"name": {"const": offered.function.name}, "arguments": arguments}, ["name", "arguments"])


def _object(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
