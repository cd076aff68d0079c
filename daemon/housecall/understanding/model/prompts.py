"""The two ways to ask a model for calls. Each starts with constant text, which the server keeps in its cache."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.calls.function import Parameter
from housecall.calls.tool import Finding
from housecall.functions.device_function import TARGET_FIELDS
from housecall.guard.grounding import STEP, numbers_said, usual_step
from housecall.languages.language import Language
from housecall.models.server import Calling, ChatMessage, Prompt, ToolCall
from housecall.understanding.model.offer import Offered
from housecall.understanding.model.results import marked

MOST_CALLS = 8
UNCHECKED = "its condition has yet to be looked up"  # as a veto
_MAX_TOKENS = 300


@dataclass(frozen=True, slots=True)
class ModelStep:
    """Calls that a model made earlier in this turn, and what came of them."""

    calls: Sequence[Call]
    findings: Sequence[Finding] = ()
    errors: Sequence[str] = ()  # one for each call, if they were sent back unrun
    decides: bool = False  # whether the sentence's condition holds


class Prompts:
    def __init__(self, language: Language) -> None:
        data = language.data("models")
        self._language = language
        self._words = data["calling"]
        self._chat = data["chat"]
        self.blanks: list[str] = self._words["blanks"]

    def opening(self, calling: Calling) -> list[ChatMessage]:
        """It serves for chat too. Ollama caches one prompt, so two that began apart would evict each other."""
        otherwise = self._words["otherwise"].format(chat=self._chat["instructions"])
        messages = [ChatMessage("system", f"{self._words[f'with_{calling}']}\n{otherwise}")]
        if calling == "schema":
            for example in self._words["examples"]:
                messages += [self._request(example["functions"], example["said"]), _written(example["calls"])]
            for example in self._chat["examples"]:
                messages += [ChatMessage("user", example["said"]), ChatMessage("assistant", example["answer"])]
        return messages

    def make(
        self, calling: Calling, text: str, offer: Sequence[Offered], evidence: Evidence, steps: Sequence[ModelStep] = ()
    ) -> Prompt:
        opening, so_far = self.opening(calling), self._so_far(calling, steps)
        if calling == "tools":
            tools = [offered.tool() for offered in offer]
            return Prompt([*opening, ChatMessage("user", text), *so_far], _MAX_TOKENS, tools=tools)
        if any(offered.function.name in evidence.stated for offered in offer):
            offer = [one for one in offer if one.function.name in evidence.stated | evidence.tools.keys()]
        usable = [(offered, _usable(offered, evidence)) for offered in offer]
        listed = [_listed(offered, parameters) for offered, parameters in usable]
        most = 1 if _is_one_call(offer, evidence) and not evidence.tools else MOST_CALLS
        least = int(bool(evidence.stated or evidence.veto == UNCHECKED) and not any(step.findings for step in steps))
        either = {"anyOf": [_call_schema(*each) for each in usable]}
        calls = {"type": "array", "items": either, "minItems": least, "maxItems": most}
        schema = _object({"calls": calls}, ["calls"]) if offer else None
        return Prompt([*opening, self._request(listed, text), *so_far], _MAX_TOKENS, schema=schema)

    def rejection(self, calls: Sequence[Call], faults: Sequence[str | None]) -> ModelStep:
        errors = [self._words["invalid"].format(fault=fault) if fault else self._words["waiting"] for fault in faults]
        return ModelStep(calls, errors=errors)

    def _so_far(self, calling: Calling, steps: Sequence[ModelStep]) -> list[ChatMessage]:
        findings = [finding for step in steps for finding in step.findings]
        found = list(zip(findings, marked(findings, self._language), strict=True))
        messages = []
        for step in steps:
            results = step.errors or [
                next((text for finding, text in found if finding.call == call), self._words["handled"])
                for call in step.calls
            ]
            if calling == "tools":
                made = tuple(ToolCall(call.name, call.arguments) for call in step.calls)
                messages.append(ChatMessage("assistant", "", made))
                messages += [ChatMessage("tool", text, tool_name=c.name) for c, text in zip(made, results, strict=True)]
            else:  # a model that lacks tools has no template for their messages
                next_step = self._words["decide" if step.decides else "go_on"]
                told = "\n".join([*results, *([] if step.errors else [next_step])])
                messages += [_written([call.as_json() for call in step.calls]), ChatMessage("user", told)]
        return messages

    def _request(self, functions: Sequence[str], text: str) -> ChatMessage:
        return ChatMessage("user", self._words["request"].format(functions="\n".join(functions), said=text))


def _written(calls: Sequence[Any]) -> ChatMessage:
    return ChatMessage("assistant", json.dumps({"calls": calls}, ensure_ascii=False))


def _usable(offered: Offered, evidence: Evidence) -> list[Parameter]:
    """Small models fill in whatever they can, so they may give only the values that were said."""
    if not offered.devices:
        return offered.parameters
    usable = []
    for parameter in offered.parameters:
        if parameter.name in TARGET_FIELDS:
            usable.append(replace(parameter, required=parameter.name in (offered.target or ["device"])))
        elif said := _said_for(parameter, offered, evidence):
            usable.append(
                replace(parameter, choices=said, required=parameter.required or _is_one_call([offered], evidence))
            )
        elif parameter.required:
            usable.append(parameter)
    return usable


def _is_one_call(offer: Sequence[Offered], evidence: Evidence) -> bool:
    has_one_target = all(offered.target or not offered.devices for offered in offer)
    return has_one_target and len(evidence.stated) <= 1 and len(numbers_said(evidence)) <= 1


def _said_for(parameter: Parameter, offered: Offered, evidence: Evidence) -> tuple[Any, ...]:
    numeric = [each for each in offered.parameters if each.type in ("number", "integer")]
    if parameter not in numeric:
        return tuple(value for value in sorted(evidence.values, key=str) if _fits(parameter, value))
    numbers = {int(number) if number == int(number) else number for number in numbers_said(evidence)}
    if parameter.name == STEP:
        signs = [sign for name, sign in evidence.directions if name == offered.function.name] or [1, -1]
        numbers = {sign * abs(number) for sign in signs for number in numbers or [usual_step(offered.function.name)]}
    # A number that is out of every range goes to the first, for the guard to refuse with that range.
    return tuple(n for n in sorted(numbers) if next((p for p in numeric if _fits(p, n)), numeric[0]) == parameter)


def _fits(parameter: Parameter, value: float | str) -> bool:
    if isinstance(value, str):
        return value in parameter.choices if parameter.choices else parameter.type == "string"
    if isinstance(value, bool):
        return parameter.type == "boolean"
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
    properties = {
        each.name: {"enum": [*each.choices]} if each.choices else each.shape or {"type": each.type}
        for each in parameters
    }
    arguments = _object(properties, [each.name for each in parameters if each.required])
    return _object({"name": {"const": offered.function.name}, "arguments": arguments}, ["name", "arguments"])


def _object(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
