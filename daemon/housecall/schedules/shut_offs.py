"""A shut-off is the end of a command for a while that locks, closes or switches off."""

from collections.abc import Iterable, Mapping
from typing import Any

from housecall.store.schedules import Entry, Step

_SHUT: dict[str, object] = {"locked": True, "power": False, "motion": "close", "position": 0, "mode": "off"}


def shuts(change: Mapping[Any, object]) -> bool:
    return any(_SHUT.get(trait) == value for trait, value in change.items())


def shutting_steps(entry: Entry) -> dict[str, Step]:
    """By device id. Empty unless the entry is a shut-off."""
    steps = entry.steps if entry.ends and not entry.when.repeats else ()
    last = {device: step for step in steps for device in step.devices}
    return {device: step for device, step in last.items() if shuts(step.arguments)}


def shut_offs(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if shutting_steps(entry)]
