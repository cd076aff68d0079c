"""OpenAI's Chat Completions, which llama.cpp, vLLM, LM Studio and most hosted services speak too."""

import json
from collections.abc import AsyncGenerator
from typing import Any

import httpx2
import openai
from openai.resources.chat import AsyncCompletions

from housecall.models.faults import refusal
from housecall.models.server import ChatMessage, Json, Prompt
from housecall.models.style import PLACEHOLDER_KEY, ReplyDraft, with_call_ids
from housecall.settings.models import LanguageModelSettings

_FEWEST_COMPLETION_TOKENS = 16  # with less, OpenAI's reasoning models may fail instead of stopping short


class OpenAIStyle:
    def __init__(self, settings: LanguageModelSettings) -> None:
        self._settings = settings

    async def events(self, prompt: Prompt, http: httpx2.AsyncClient) -> AsyncGenerator[Json]:
        client = openai.AsyncOpenAI(
            api_key=PLACEHOLDER_KEY, base_url=self._settings.url, http_client=http, max_retries=0
        )
        try:
            async with await AsyncCompletions(client).create(stream=True, **self._request(prompt)) as chunks:
                async for chunk in chunks:
                    yield chunk.to_dict(warnings=False)
        except openai.APIConnectionError as error:
            raise error.__cause__ or ConnectionError() from None
        except openai.APIStatusError as error:
            raise refusal(self._settings, error.status_code, str(error.body or "")) from None
        except openai.APIError as error:  # in mid-reply
            raise refusal(self._settings, 200, str(error.body)) from None

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        settings = self._settings
        messages = [_on_the_wire(*each) for each in with_call_ids(prompt.messages)]
        body: dict[str, Any] = {"model": settings.name, "messages": messages}
        tokens = prompt.token_limit(may_think=settings.reasoning_effort != "none")
        if settings.uses_max_completion_tokens:
            body["max_completion_tokens"] = max(tokens, _FEWEST_COMPLETION_TOKENS)
        else:
            body["max_tokens"] = tokens
        if settings.reasoning_effort:
            body["reasoning_effort"] = settings.reasoning_effort
        if settings.sends_temperature:
            body["temperature"] = prompt.temperature
        if prompt.tools:
            body["tools"] = [*prompt.tools]
        if prompt.schema:  # not `strict`, which would make every optional argument a required one
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": prompt.schema}}
        return body

    def read(self, event: Json, draft: ReplyDraft) -> str:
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


def _add_to_call(fragment: Json, draft: ReplyDraft) -> None:
    index, call_id, function = fragment.get("index"), fragment.get("id"), fragment.get("function") or {}
    # Some servers give every call the same index, or none. Others repeat the name in each fragment.
    latest = draft.by_index.get(index)
    if latest is None or (function.get("name") and (index is None or (call_id and call_id != latest.id))):
        draft.begin_call(index, call_id, function["name"])
    arguments = function.get("arguments") or ""
    draft.by_index[index].arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)


def _on_the_wire(message: ChatMessage, ids: list[str]) -> dict[str, Any]:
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
