"""What opens and shuts: covers, valves and locks."""

from housecall.functions.device_function import Percent, PercentStep, Subject, works
from housecall_devices.device import Kind, State, Trait


def _can(subject: Subject, motion: str) -> bool:
    if not subject.device.can_set(Trait.MOTION):
        return False
    choices = subject.device.abilities[Trait.MOTION].choices
    return not choices or motion in choices


def _move_to(subject: Subject, position: float | None) -> State:
    position = 100 if position is None else position
    motion = {100.0: "open", 0.0: "close"}.get(position)
    return {Trait.MOTION: motion} if motion and _can(subject, motion) else {Trait.POSITION: position}


def shut(subject: Subject) -> State:
    return _move_to(subject, 0)


@works(Kind.COVER)
def open_cover(cover: Subject, position: Percent | None = None) -> State:
    """Open a curtain, blind, shutter, window, gate or garage door, or set how far open it is.

    Args:
        position: Percent open, if one was said.
    """
    return _move_to(cover, position)


@works(Kind.COVER)
def close_cover(cover: Subject) -> State:
    """Close a curtain, blind, shutter, window, gate or garage door."""
    return shut(cover)


@works(Kind.COVER)
def stop_cover(cover: Subject) -> State:
    """Stop a curtain, blind or door that is moving."""
    return {Trait.MOTION: "stop"}


@works(Kind.COVER)
def adjust_cover(cover: Subject, by: PercentStep) -> State:
    """Open or close a curtain or blind a little further.

    Args:
        by: Percent to add: 20 opens it further, -20 closes it further.
    """
    return {Trait.POSITION: min(max(cover.stepped(Trait.POSITION, by), 0), 100)}


@works(Kind.COVER)
def tilt_cover(cover: Subject, tilt: Percent) -> State:
    """Tilt a blind's slats.

    Args:
        tilt: Percent open.
    """
    return {Trait.TILT: tilt}


@works(Kind.VALVE)
def open_valve(valve: Subject, position: Percent | None = None) -> State:
    """Open a valve, or set how far open it is.

    Args:
        position: Percent open, if one was said.
    """
    return _move_to(valve, position)


@works(Kind.VALVE)
def close_valve(valve: Subject) -> State:
    """Close a valve."""
    return shut(valve)


@works(Kind.VALVE)
def stop_valve(valve: Subject) -> State:
    """Stop a valve that is moving."""
    return {Trait.MOTION: "stop"}


@works(Kind.LOCK)
def lock_door(lock: Subject) -> State:
    """Lock a door."""
    return {Trait.LOCKED: True}


@works(Kind.LOCK)
def unlock_door(lock: Subject) -> State:
    """Unlock a door."""
    return {Trait.LOCKED: False}
