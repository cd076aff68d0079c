"""OpenAI's Chat Completions, which llama.cpp, vLLM, LM Studio and most hosted services speak too."""

import json
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Any

from housecall.models.server import Json, Message, Prompt
from housecall.models.style import ROOM_TO_THINK, Draft, with_call_ids

_FEWEST_COMPLETION_TOKENS = 16  # with less, OpenAI's reasoning models may fail instead of stopping short


class OpenAIStyle:
    path = "/chat/completions"
    headers: Mapping[str, str] = MappingProxyType({})
    quirks = ("reasoning_effort", "temperature", "max_completion_tokens")

    def request(self, prompt: Prompt, quirks: Collection[str]) -> dict[str, Any]:
        body: dict[str, Any] = {"messages": [_on_the_wire(*each) for each in with_call_ids(prompt.messages)]}
        tokens = prompt.max_tokens
        if "reasoning_effort" in quirks:
            tokens += ROOM_TO_THINK
        else:
            body["reasoning_effort"] = "none"
        if "max_completion_tokens" in quirks:
            body["max_completion_tokens"] = max(tokens, _FEWEST_COMPLETION_TOKENS)
        else:
            body["max_tokens"] = tokens
        if "temperature" not in quirks:
            body["temperature"] = prompt.temperature
        if prompt.tools:
            body["tools"] = [*prompt.tools]
        if prompt.schema:  # not `strict`, which would make every optional argument a required one
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": prompt.schema}}
        return body

    def read(self, event: Json, draft: Draft) -> str:
        if not event.get("choices"):  # a count of tokens, or a filter's verdict
            return ""
        choice = event["choices"][0]
        delta = choice.get("delta") or {}
        for fragment in delta.get("tool_calls") or ():
            _add_to_call(fragment, draft)
        if reason := choice.get("finish_reason"):
            draft.ended, draft.cut_short = True, reason in ("length", "content_filter")
        content = delta.get("content") or delta.get("refusal") or ""
        if isinstance(content, str):
            return content
        return "".join(part["text"] for part in content if part["type"] == "text")  # the other parts are thinking


def _add_to_call(fragment: Json, draft: Draft) -> None:
    index, call_id, function = fragment.get("index"), fragment.get("id"), fragment.get("function") or {}
    # Some servers give every call the same index, or none. Others repeat the name in each fragment.
    latest = draft.by_index.get(index)
    if latest is None or (function.get("name") and (index is None or (call_id and call_id != latest.id))):
        draft.begin_call(index, call_id, function["name"])
    arguments = function.get("arguments") or ""
    draft.by_index[index].arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)


def _on_the_wire(message: Message, ids: list[str]) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.role == "tool":
        wire["tool_call_id"] = ids[0]
    elif message.calls:
        wire["tool_calls"] = [
            {
                "id": call_id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(dict(call.arguments), ensure_ascii=False)},
            }
            for call, call_id in zip(message.calls, ids, strict=True)
        ]
    return wire
