"""An exchange with the model as a row in LLaMA-Factory's sharegpt format."""

import json
from collections.abc import Sequence
from itertools import groupby

from housecall.evaluation.recorder import ModelExchange
from housecall.models.server import ChatMessage, Json, ToolCall

_SPEAKERS = {"user": "human", "assistant": "gpt", "tool": "observation"}
# LLaMA-Factory wraps a turn's one observation in these tags; a served template wraps each result.
_BETWEEN_RESULTS = "\n</tool_response>\n<tool_response>\n"
_DROPPED_BY_OLLAMA = ("minimum", "maximum")


def row(exchange: ModelExchange, for_ollama: bool) -> dict[str, object]:
    """Only the last turn is to be learned: the others are the prompt."""
    system, *messages = exchange.prompt.messages
    native = tuple(call for piece in exchange.pieces for call in piece.calls)
    turns = []
    for role, alike in groupby([*messages, ChatMessage("assistant", exchange.text, native)], key=lambda one: one.role):
        together = list(alike)
        if together[0].calls:
            turns.append({"from": "function_call", "value": _calls(together[0].calls)})
        else:
            between = _BETWEEN_RESULTS if role == "tool" else "\n"
            turns.append({"from": _SPEAKERS[role], "value": between.join(message.text for message in together)})
    tools = [_as_ollama_shows(tool["function"]) if for_ollama else tool["function"] for tool in exchange.prompt.tools]
    return {"conversations": turns, "system": system.text, "tools": _text(tools) if tools else ""}


def entry(file_name: str) -> dict[str, object]:
    """For `dataset_info.json`."""
    columns = {"messages": "conversations", "system": "system", "tools": "tools"}
    return {"file_name": file_name, "formatting": "sharegpt", "columns": columns}


def _calls(calls: Sequence[ToolCall]) -> str:
    written = [{"name": call.name, "arguments": call.arguments} for call in calls]
    return _text(written if written[1:] else written[0])


def _as_ollama_shows(function: Json) -> Json:
    properties = {
        name: {key: value for key, value in schema.items() if key not in _DROPPED_BY_OLLAMA}
        for name, schema in function["parameters"]["properties"].items()
    }
    return {**function, "parameters": {**function["parameters"], "properties": properties}}


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
