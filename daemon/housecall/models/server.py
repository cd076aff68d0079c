"""What the rest of Housecall needs of a language model, whichever server runs it."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

from housecall.languages.language import Phrase, load_language, phrase

CONTEXT_TOKENS = 4096
LONGEST_REPLY = 20_000  # characters; far beyond any `max_tokens`
_ROOM_TO_THINK = 2000  # tokens
Json = Mapping[str, Any]
Calling = Literal["tools", "schema"]


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call as a model wrote it. Nothing in it has been checked."""

    name: str
    arguments: Json


@dataclass(frozen=True, slots=True)
class ChatMessage:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    calls: tuple[ToolCall, ...] = ()  # an assistant's
    tool_name: str | None = None  # whose result a tool message holds


@dataclass(frozen=True, slots=True)
class Prompt:
    messages: Sequence[ChatMessage]
    max_tokens: int
    temperature: float = 0
    tools: Sequence[Json] = ()
    schema: Json | None = None  # constrains the reply's text; never together with `tools`

    def token_limit(self, may_think: bool) -> int:
        """Thinking counts against the limit. A prompt for one token only tries the model, and needs no reply."""
        return self.max_tokens + (_ROOM_TO_THINK if may_think and self.max_tokens > 1 else 0)


@dataclass(frozen=True, slots=True)
class Piece:
    """The next part of a reply."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    cut_short: bool = False  # the reply ends here because it reached `max_tokens`


class ModelFault(Exception):
    """A model could not answer. `reason` is for speaking; the exception's text adds the detail for a log."""

    def __init__(self, key: str, detail: str = "", /, **values: object) -> None:
        self.reason: Phrase = phrase(f"model_fault.{key}", **values)
        said = load_language("en").say(self.reason)
        super().__init__(f"{said} ({detail})" if detail else said)


class Model(Protocol):
    """One model on one server. A fault leaves nothing behind: the next request tries afresh."""

    async def check(self) -> None:
        """Raises `ModelFault` if the server is down or lacks the model."""

    async def load(self) -> None:
        """Brings the model into memory, to stay. This alone may take longer than the time limit."""

    async def calling(self) -> Calling:
        """The better way to get calls from this model."""

    def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        """The reply, within the time limit, or `ModelFault`. Closing or cancelling it stops the server's work."""

    async def aclose(self) -> None: ...


async def prime(model: Model, prompt: Prompt) -> None:
    """Loads the model and has it read a prompt, so that the first real one finds their common start in its cache."""
    await model.load()
    async for _ in model.stream(replace(prompt, max_tokens=1)):
        pass
