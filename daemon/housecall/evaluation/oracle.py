"""A model that knows the answer to one case, and writes it in the terms of whatever prompt it is given."""

import json
from collections.abc import AsyncGenerator, Iterator, Sequence
from dataclasses import dataclass

from housecall.models.server import Calling, Json, Piece, Prompt, ToolCall


@dataclass(slots=True)
class OracleModel:
    way: Calling
    steps: list[list[ToolCall]]  # one for each reply; after the last it makes no call
    words: Json  # of `evaluation.toml`
    strayed: bool = False  # the prompt did not admit the answer, so no model could have given it

    async def calling(self) -> Calling:
        return self.way

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        calls = self.steps.pop(0) if self.steps else []
        self.strayed |= not _admits(prompt, calls)
        if prompt.schema:
            written = [{"name": call.name, "arguments": call.arguments} for call in calls]
            yield Piece(json.dumps({"calls": written}, ensure_ascii=False))
        else:
            has_results = prompt.messages[-1].role == "tool"
            yield Piece(calls=tuple(calls)) if calls else Piece(self.words["finished" if has_results else "refusal"])

    async def check(self) -> None: ...

    async def load(self) -> None: ...

    async def aclose(self) -> None: ...


def _admits(prompt: Prompt, calls: Sequence[ToolCall]) -> bool:
    if prompt.schema:
        limits = prompt.schema["properties"]["calls"]
        if not limits["minItems"] <= len(calls) <= limits["maxItems"]:
            return False
    offered = dict(_offered(prompt))
    return all(call.name in offered and _fits(call.arguments, offered[call.name]) for call in calls)


def _offered(prompt: Prompt) -> Iterator[tuple[str, Json]]:
    for tool in prompt.tools:
        yield tool["function"]["name"], tool["function"]["parameters"]
    for option in prompt.schema["properties"]["calls"]["items"]["anyOf"] if prompt.schema else ():
        yield option["properties"]["name"]["const"], option["properties"]["arguments"]


def _fits(arguments: Json, parameters: Json) -> bool:
    known = parameters["properties"]
    is_complete = set(parameters["required"]) <= arguments.keys()
    return is_complete and all(key in known and v in known[key].get("enum", [v]) for key, v in arguments.items())
