"""Anthropic's Messages."""

import json
from collections.abc import AsyncGenerator, Mapping
from itertools import groupby
from typing import Any

import anthropic
import httpx2
from anthropic.resources import AsyncMessages

from housecall.models.faults import refusal
from housecall.models.server import ChatMessage, Json, Prompt
from housecall.models.style import PLACEHOLDER_KEY, ReplyDraft, with_call_ids
from housecall.settings.models import LanguageModelSettings

_API_VERSION = "2023-06-01"  # the one that other servers of this style know too
_REFUSED_IN_A_SCHEMA = ("maxItems", "minimum", "maximum", "minLength", "maxLength")  # the guard holds these anyway


class AnthropicStyle:
    def __init__(self, settings: LanguageModelSettings) -> None:
        self._settings = settings

    async def events(self, prompt: Prompt, http: httpx2.AsyncClient) -> AsyncGenerator[Json]:
        client = anthropic.AsyncAnthropic(
            api_key=PLACEHOLDER_KEY,
            base_url=self._settings.url,
            http_client=http,
            max_retries=0,
            default_headers={"anthropic-version": _API_VERSION},
            open_telemetry=False,
        )
        try:
            async with await AsyncMessages(client).create(stream=True, **self._request(prompt)) as events:
                async for event in events:
                    yield event.to_dict(warnings=False)
        except anthropic.APIConnectionError as error:
            raise error.__cause__ or ConnectionError() from None
        except anthropic.APIStatusError as error:
            raise refusal(self._settings, error.status_code, str(error.body or "")) from None

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        effort = self._settings.reasoning_effort
        turns = with_call_ids([message for message in prompt.messages if message.role != "system"])
        blocks = [(message.role == "assistant", block) for message, ids in turns for block in _blocks(message, ids)]
        body: dict[str, Any] = {
            "model": self._settings.name,
            "max_tokens": prompt.token_limit(may_think=effort != "none"),
            "messages": [  # the results of calls made together must come in one message
                {"role": "assistant" if is_own else "user", "content": [block for _, block in run]}
                for is_own, run in groupby(blocks, key=lambda each: each[0])
            ],
        }
        if system := "\n\n".join(message.text for message in prompt.messages if message.role == "system"):
            body["system"] = system
        if effort == "none":
            body["thinking"] = {"type": "disabled"}
        elif effort:
            body["output_config"] = {"effort": effort}
        if self._settings.sends_temperature:
            body["extra_body"] = {"temperature": prompt.temperature}  # the SDK has no argument for it
        if prompt.tools:
            body["tools"] = [_tool(tool["function"]) for tool in prompt.tools]
        if prompt.schema:
            body.setdefault("output_config", {})["format"] = {"type": "json_schema", "schema": _loosened(prompt.schema)}
        return body

    def read(self, event: Json, draft: ReplyDraft) -> str:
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


def _blocks(message: ChatMessage, ids: list[str]) -> list[Json]:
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
