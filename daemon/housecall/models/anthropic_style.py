"""Anthropic's Messages."""

import json
from collections.abc import Collection, Mapping
from itertools import groupby
from types import MappingProxyType
from typing import Any

from housecall.models.server import Json, Message, Prompt
from housecall.models.style import ROOM_TO_THINK, Draft, with_call_ids

_REFUSED_IN_A_SCHEMA = ("maxItems", "minimum", "maximum", "minLength", "maxLength")  # the guard holds these anyway


class AnthropicStyle:
    path = "/v1/messages"
    headers: Mapping[str, str] = MappingProxyType({"anthropic-version": "2023-06-01"})
    quirks = ("temperature", "thinking")

    def request(self, prompt: Prompt, quirks: Collection[str]) -> dict[str, Any]:
        turns = with_call_ids([message for message in prompt.messages if message.role != "system"])
        blocks = [(message.role == "assistant", block) for message, ids in turns for block in _blocks(message, ids)]
        body: dict[str, Any] = {
            "max_tokens": prompt.max_tokens,
            "messages": [  # the results of calls made together must come in one message
                {"role": "assistant" if is_own else "user", "content": [block for _, block in run]}
                for is_own, run in groupby(blocks, key=lambda each: each[0])
            ],
        }
        if system := "\n\n".join(message.text for message in prompt.messages if message.role == "system"):
            body["system"] = system
        if "thinking" in quirks:
            body["max_tokens"] += ROOM_TO_THINK
        else:
            body["thinking"] = {"type": "disabled"}
        if "temperature" not in quirks:
            body["temperature"] = prompt.temperature
        if prompt.tools:
            body["tools"] = [_tool(tool["function"]) for tool in prompt.tools]
        if prompt.schema:
            body["output_config"] = {"format": {"type": "json_schema", "schema": _loosened(prompt.schema)}}
        return body

    def read(self, event: Json, draft: Draft) -> str:
        match event:
            case {"content_block": {"type": "tool_use", "name": name} as block, "index": index}:
                draft.begin_call(index, block.get("id"), name)
                if block.get("input"):  # Anthropic sends it in fragments, but some gateways send it here, whole
                    draft.calls[-1].arguments = json.dumps(block["input"])
            case {"delta": {"type": "input_json_delta", "partial_json": fragment}, "index": index}:
                draft.by_index[index].arguments += fragment
            case {"delta": {"type": "text_delta", "text": str(text)}}:
                return text
            case {"delta": {"stop_reason": str(reason)}}:
                draft.ended = True
                draft.cut_short = reason in ("max_tokens", "model_context_window_exceeded", "refusal")
        return ""


def _blocks(message: Message, ids: list[str]) -> list[Json]:
    if message.role == "tool":
        return [{"type": "tool_result", "tool_use_id": ids[0], "content": message.text}]
    blocks: list[Json] = [{"type": "text", "text": message.text}] if message.text.strip() else []  # blank is refused
    for call, call_id in zip(message.calls, ids, strict=True):
        blocks.append({"type": "tool_use", "id": call_id, "name": call.name, "input": dict(call.arguments)})
    return blocks


def _tool(function: Json) -> Json:
    return {"name": function["name"], "description": function["description"], "input_schema": function["parameters"]}


def _loosened(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_loosened(item) for item in schema]
    if not isinstance(schema, Mapping):
        return schema
    # An argument may be called `minimum` too, but then its value is a schema.
    kept = {k: _loosened(v) for k, v in schema.items() if k not in _REFUSED_IN_A_SCHEMA or isinstance(v, Mapping)}
    return kept | {"additionalProperties": False} if schema.get("type") == "object" else kept  # an open one is refused
