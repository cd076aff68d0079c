"""The contract of a discovery protocol."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from pydantic import ValidationError

from housecall_devices.announcement import Announcement, Skipped
from housecall_devices.naming import tidy


class Discovery(Protocol):
    source: str

    @property
    def filters(self) -> Mapping[str, Sequence[str]]:
        """The topics on which devices are announced. One that can hold thousands has narrower ones to be read by."""

    def read(self, topic: str, data: bytes) -> Iterable[Announcement]:
        """What has changed. A bad item is announced as skipped; a wholly bad message raises ValueError."""


def announcements(protocol: Discovery, topic: str, data: bytes) -> Iterator[Announcement]:
    """Never raises for a bad message, and leaves what was known before it."""
    try:
        yield from protocol.read(topic, data)
    except ValueError as error:
        yield Announcement(f"fault:{topic}", [Skipped(topic[:200], protocol.source, explain(error), is_fault=True)])
    else:
        yield Announcement(f"fault:{topic}")


def faulty(name: str, source: str, error: ValueError) -> Skipped:
    return Skipped(tidy(name), source, explain(error), is_fault=True)


def explain(error: Exception) -> str:
    text = str(error)
    if isinstance(error, ValidationError):
        first = error.errors(include_input=False, include_url=False)[0]
        text = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    return "".join(letter if letter.isprintable() else " " for letter in text[:200])
