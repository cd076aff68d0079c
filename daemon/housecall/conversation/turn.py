"""What goes into a turn, and what comes out."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from housecall.calls.call import Call
from housecall.calls.tool import Source
from housecall_devices.orders import Message

Route = Literal["rules", "model", "chat", "none"]
SentenceSink = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Spoken:
    """How a sentence reached the microphone."""

    rivals: tuple[str, ...]  # the recogniser's next-best transcripts
    loudness_db: float  # above the room's noise
    stage_ms: dict[str, float]  # from the end of speech to the start of the turn
    wav: Callable[[], bytes]


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    area: str | None = None  # None means the microphone's room
    conversation: str | None = None  # None shares context with no other turn
    id: Any = None
    arrived: float = field(default_factory=time.monotonic)
    calls: tuple[Call, ...] = ()  # from a program, not a person: `text` then only describes them
    amends: tuple[Call, ...] = ()  # what was run for the start of `text`, before the speaker went on
    spoken: Spoken | None = None


@dataclass(slots=True)
class Turn:
    request: Request
    reply: str = ""
    route: Route = "none"
    calls: list[Call] = field(default_factory=list)
    published: list[Message] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    expects_answer: bool = False
    explanation: list[str] = field(default_factory=list)
    stage_ms: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.stage_ms[stage] = round(self.stage_ms.get(stage, 0) + (time.perf_counter() - started) * 1000, 2)

    def as_json(self) -> dict[str, Any]:
        return {
            "heard": self.request.text,
            "reply": self.reply,
            "route": self.route,
            "calls": [call.as_json() for call in self.calls],
            "published": [{"topic": message.topic, "payload": message.payload} for message in self.published],
            "citations": [{"name": source.name, "location": source.location} for source in self.sources],
            "expects_answer": self.expects_answer,
            "stage_ms": self.stage_ms,
        }
