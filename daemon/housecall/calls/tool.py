"""A function that works no device, but does or finds out something and has a result to tell."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from housecall.calls.call import Call
from housecall.calls.function import Function
from housecall.calls.refusal import SpokenFault
from housecall.languages.language import Phrase
from housecall_devices.orders import Message


@dataclass(frozen=True, slots=True)
class Source:
    name: str  # fit to be spoken: "the dishwasher manual, page 4"
    location: str  # a URL, or a file's path


@dataclass(frozen=True, slots=True)
class Result:
    reply: Phrase | str  # said as it is, unless a model words `data`
    data: str | None = None  # what a model may answer from. It is untrusted.
    sources: tuple[Source, ...] = ()
    failed: bool = False
    published: tuple[Message, ...] = ()
    undo: "Undoing | None" = None  # what "undo" is to run

    @property
    def informs(self) -> bool:
        return bool(self.data) and not self.failed


Undoing = Callable[[], Awaitable[Result]]  # may raise `SpokenFault`


async def result_or_fault(work: Awaitable[Result]) -> Result:
    try:
        return await work
    except SpokenFault as fault:
        return Result(fault.reason, failed=True)


@dataclass(frozen=True, slots=True)
class Finding:
    call: Call
    result: Result


@dataclass(frozen=True, slots=True)
class Asker:
    text: str  # what was said
    area: str | None
    conversation: str | None


class Tool(Function):
    read_only = False  # it changes nothing, so it may run beside others
    time_limit_s: float = 20

    @property
    def spoken_name(self) -> str:
        return self.name.replace("_", " ")

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        """A `SpokenFault` that it raises is its reply."""
        raise NotImplementedError

    def settled(self, arguments: Mapping[str, Any], here: str | None) -> Mapping[str, Any]:
        """The arguments for `describe_call` and `run`, fixed so that a yes is to what was named. Raises `Refusal`."""
        return arguments

    def asks_first(self, arguments: Mapping[str, Any]) -> bool:
        return self.needs_yes

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase | None:
        """What a call would do, for a dry run and for the question that asks for a yes."""
        return None

    def could_serve(self, text: str) -> bool:
        """Whether a model is offered it for this sentence."""
        return False

    def plainly_serves(self, question: str, is_asked_for: bool) -> bool:
        """Whether it is to be asked this, though it was not named. `is_asked_for`: some look-up was."""
        return False

    def is_named_in(self, text: str) -> bool:
        """Whether the sentence orders this very action. If not, a model's call to change something needs a yes."""
        return False
