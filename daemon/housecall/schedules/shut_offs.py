"""A shut-off is the end of a command for a while that locks, closes or switches off."""

from collections.abc import Iterable, Mapping
from typing import Any

from housecall.store.schedules import Entry, Step
from housecall_devices.device import State, Trait

_SHUT = {Trait.LOCKED: True, Trait.POWER: False, Trait.MOTION: "close", Trait.POSITION: 0, Trait.MODE: "off"}
_TRAVEL = {Trait.MOTION, Trait.POSITION}
_MOTION_IS_SHUT: dict[object, bool] = {"closed": True, "open": False, "opening": False, "closing": False}
_AS_GOOD_AS_SHUT = 2  # percent open


def shut_traits(change: Mapping[Any, object]) -> set[Trait]:
    """Those that show whether the change has shut a device. None, if it is not meant to."""
    traits = {trait for trait, value in _SHUT.items() if change.get(trait) == value}
    return traits | _TRAVEL if traits & _TRAVEL else traits


def opens(traits: set[Trait], change: State) -> bool:
    """Whoever says "stop" to running water does not want it left on."""
    return bool(traits & change.keys()) and not shut_traits(change) and change.get(Trait.MOTION) != "stop"


def is_shut(traits: set[Trait], state: State) -> bool | None:
    """None if that is not known, or if motion and position disagree."""
    signs = {_sign(trait, state[trait]) for trait in traits & state.keys()} - {None}
    return signs.pop() if len(signs) == 1 else None


def _sign(trait: Trait, value: object) -> bool | None:
    if trait is Trait.POSITION and isinstance(value, int | float):
        return value <= _AS_GOOD_AS_SHUT
    return _MOTION_IS_SHUT.get(value) if trait is Trait.MOTION else value == _SHUT[trait]


def shutting_steps(entry: Entry) -> dict[str, Step]:
    """By device id. Empty unless the entry is a shut-off."""
    steps = entry.steps if entry.ends and not entry.when.repeats else ()
    last = {device: step for step in steps for device in step.devices}
    return {device: step for device, step in last.items() if shut_traits(step.arguments)}


def shut_offs(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if shutting_steps(entry)]
