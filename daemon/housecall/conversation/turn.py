"""What goes into a turn, and what comes out."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from housecall.calls.call import Call
from housecall.calls.tool import Source
from housecall.languages.language import Phrase
from housecall_devices.orders import Message, Outcome

Route = Literal["rules", "model", "chat", "none"]
SentenceSink = Callable[[str], None]
_MISSES = (
    *("miss.", "cannot.", "refusal.", "model_fault.", "music.no_player"),
    *("turn.heard_nothing", "turn.too_", "turn.no_chat", "turn.failed"),
)
_NO_MISSES = ("refusal.which", "refusal.none_set", "refusal.not_ringing")  # a question, or nothing to be done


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
    choices: tuple[str, ...] = ()  # what may have been said: if there are any, that is asked, and `text` is not run
    has_no_room: bool = False  # it comes from elsewhere, so the microphone's room is not to be assumed
    attended: bool = True  # a person is there to hear or read the reply


@dataclass(slots=True)
class Turn:
    request: Request
    reply: str = ""
    route: Route = "none"
    calls: list[Call] = field(default_factory=list)
    published: list[Message] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)  # the devices' answers
    sources: list[Source] = field(default_factory=list)
    found: list[str] = field(default_factory=list)  # the data that tools returned to a program's calls
    expects_answer: bool = False
    question: Phrase | None = None  # the last that it asked
    notices: dict[int, str] = field(default_factory=dict)  # those in the reply, by id
    missed: bool = False  # it, or a part of it, was not understood or was refused
    is_incomplete: bool = False  # something was refused, failed or is still to be confirmed
    explanation: list[str] = field(default_factory=list)
    stage_ms: dict[str, float] = field(default_factory=dict)

    def note(self, said: Phrase | str) -> None:
        """Whether a turn was a miss shows in what it has to say."""
        if isinstance(said, Phrase) and said.key.startswith(_MISSES) and not said.key.startswith(_NO_MISSES):
            self.missed = True

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        """A stage within another counts only once, so that they add up."""
        started, timed_before = time.perf_counter(), sum(self.stage_ms.values())
        try:
            yield
        finally:
            own = (time.perf_counter() - started) * 1000 - (sum(self.stage_ms.values()) - timed_before)
            self.stage_ms[stage] = round(self.stage_ms.get(stage, 0) + max(own, 0), 2)

    @contextmanager
    def timing_all(self) -> Iterator[None]:
        """From the end of speech, or from a typed request's arrival."""
        if self.request.spoken:
            self.stage_ms |= self.request.spoken.stage_ms
        self.stage_ms["waiting"] = round((time.monotonic() - self.request.arrived) * 1000, 2)
        try:
            with self.timing("other"):
                yield
        finally:
            self.stage_ms["total"] = round(sum(self.stage_ms.values()), 2)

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
