"""Finds the calls that a model wrote into the text of its reply."""

import json
import re
from collections.abc import Iterator

from housecall.models.server import ToolCall

_REASONING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL | re.IGNORECASE)
_ARGUMENT_KEYS = ("arguments", "parameters", "args")
_DEEPEST = 4


def calls_in(text: str) -> list[ToolCall]:
    """Bare JSON, or in tags or fences, singly or in a list. A call that was only thought about does not count."""
    text = _REASONING.sub("", text)
    calls: list[ToolCall] = []
    position = 0
    while (start := text.find("{", position)) >= 0:
        try:
            value, position = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError):
            position = start + 1
        else:
            calls.extend(_calls_of(value, _DEEPEST))
    return calls


def _calls_of(value: object, depth: int) -> Iterator[ToolCall]:
    if isinstance(value, dict) and isinstance(name := value.get("name", value.get("function")), str):
        beside_the_name = {key: item for key, item in value.items() if key not in ("name", "function", "type", "id")}
        arguments = next((value[key] or {} for key in _ARGUMENT_KEYS if key in value), beside_the_name)
        if isinstance(arguments, str):  # as OpenAI sends them
            try:
                arguments = json.loads(arguments)
            except (ValueError, RecursionError):
                return
        if isinstance(arguments, dict):
            yield ToolCall(name.strip(), arguments)
    elif isinstance(value, dict | list) and depth:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _calls_of(item, depth - 1)
