"""What the OpenAI and Anthropic styles have in common: ids for calls, and a reply that comes as events."""

import json
from collections.abc import AsyncGenerator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING, Protocol

from housecall.models.server import ChatMessage, Json, ModelFault, Piece, Prompt, ToolCall

if TYPE_CHECKING:
    import httpx2

# Given to an SDK, so that it looks for no key itself. The HTTP client puts the table's key, or none, in its place.
PLACEHOLDER_KEY = "unused"


@dataclass(slots=True)
class DraftCall:
    id: str | None
    name: str
    arguments: str = ""  # JSON, a fragment at a time


@dataclass(slots=True)
class ReplyDraft:
    """What a reply has come to so far, apart from its text."""

    calls: list[DraftCall] = field(default_factory=list)
    by_index: dict[int | None, DraftCall] = field(default_factory=dict)
    ended: bool = False
    cut_short: bool = False

    def begin_call(self, index: int | None, call_id: str | None, name: str) -> None:
        self.calls.append(DraftCall(call_id, name.strip()))
        self.by_index[index] = self.calls[-1]

    def last_piece(self) -> Piece:
        """A call that lost its arguments would act on the whole room, so none is guessed at."""
        calls = []
        for call in self.calls:
            if self.cut_short and call is self.calls[-1]:
                whole = _arguments(call.arguments)
                calls += [] if whole is None else [ToolCall(call.name, whole)]
            elif (arguments := _arguments(call.arguments.strip() or "{}")) is None:
                raise ModelFault("bad_call", f"the arguments of {call.name[:80]!r} are not a JSON object")
            else:
                calls.append(ToolCall(call.name, arguments))
        return Piece(calls=tuple(calls), cut_short=self.cut_short)


class Style(Protocol):
    def events(self, prompt: Prompt, http: "httpx2.AsyncClient") -> AsyncGenerator[Json]:
        """Raises `ModelFault` for an error that the server sent, and httpx2's own errors for a failed connection."""

    def read(self, event: Json, draft: ReplyDraft) -> str:
        """Returns the event's text for the listener, and notes the rest in `draft`."""


def with_call_ids(messages: Sequence[ChatMessage]) -> Iterator[tuple[ChatMessage, list[str]]]:
    """Each message with the ids of its calls, or of the call that it answers: results come in the order of calls."""
    fresh = (f"call{number:05}" for number in count(1))  # Mistral takes only nine letters and digits
    unanswered: list[str] = []
    for message in messages:
        if message.role == "tool":
            yield message, [unanswered.pop(0) if unanswered else next(fresh)]
        else:
            unanswered = [next(fresh) for _ in message.calls]
            yield message, [*unanswered]


def _arguments(written: str) -> Json | None:
    try:
        arguments = json.loads(written)
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else {} if arguments is None else None
