"""Which devices a question is about."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from housecall.calls.call import WHOLE_HOME
from housecall.calls.refusal import Refusal
from housecall.functions.device_function import plain
from housecall.functions.kinds import KINDS
from housecall.functions.states import LOCKING
from housecall.guard.targets import Targets
from housecall.languages.language import phrase
from housecall_devices.device import Device, Kind, Trait

Fits = Callable[[Device], bool]
_DOORS = ("door", "garage", "garage_door", "gate")


def asked_about(question: Mapping[str, Any], targets: Targets, here: str | None) -> list[Device]:
    """`question` holds the arguments of `get_state`. Reading more than was meant does no harm."""
    name, room, state = question["device"], question["room"], question["state"]
    kind = plain(question["kind"] or "") or ("temperature" if question["about"] == "temperature" else None)
    if name or room:
        places = [room]
    elif kind in ("lock", "door", "window") or state in LOCKING:  # one left open elsewhere is what matters
        places = [WHOLE_HOME]
    else:
        places = [here or WHOLE_HOME, WHOLE_HOME]
    *attempts, last = [(fits, place) for place in places for fits in _filters(bool(name), kind, state)]
    for fits, place in attempts:
        with suppress(Refusal):
            return targets.find(fits, phrase("kind.such"), name, place, here)
    return targets.find(last[0], phrase("kind.such"), name, last[1], here)


def _filters(is_named: bool, kind: str | None, state: str | None) -> Iterator[Fits]:
    """The narrowest first."""
    if kind == "door":
        if state not in LOCKING:
            yield lambda device: device.device_class in _DOORS
        yield _is_a_lock
    else:
        yield _of_kind(kind) if kind else _can_be(state)
    if is_named:
        yield _of_kind(None)


def _is_a_lock(device: Device) -> bool:
    return device.kind is Kind.LOCK or device.device_class == "lock"


def _can_be(state: str | None) -> Fits:
    """Asking what is on is not about curtains, nor asking what is open about lights."""
    match state:
        case "on" | "off":
            return lambda device: Trait.POWER in device.abilities or Trait.MODE in device.abilities
        case "running":
            return lambda device: KINDS[device.kind].is_appliance
        case "open" | "closed":
            return lambda device: device.kind is Kind.COVER or device.device_class in ("window", "opening", *_DOORS)
        case "locked" | "unlocked":
            return _is_a_lock
        case _:
            return _of_kind(None)


def _of_kind(kind: str | None) -> Fits:
    def fits(device: Device) -> bool:
        if kind is None:
            return not KINDS[device.kind].is_momentary
        measures_it = kind == "temperature" and Trait.TEMPERATURE in device.abilities
        return measures_it or kind in (plain(device.kind), plain(device.device_class or device.kind))

    return fits
