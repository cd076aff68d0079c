"""Switches, plugs and fans, and everything at once."""

from housecall.calls.refusal import Unable
from housecall.functions.climate import turn_off_thermostat, turn_on_thermostat
from housecall.functions.device_function import Percent, PercentStep, Subject, works
from housecall.functions.openings import shut
from housecall_devices.device import Kind, State, Trait, Value

EVERYTHING = (Kind.LIGHT, Kind.FAN, Kind.CLIMATE, Kind.SWITCH, Kind.LOCK, Kind.VALVE)


@works(Kind.SWITCH)
def turn_on_switch(switch: Subject) -> State:
    """Turn on a switch, plug or appliance."""
    return {Trait.POWER: True}


@works(Kind.SWITCH)
def turn_off_switch(switch: Subject) -> State:
    """Turn off a switch, plug or appliance."""
    return {Trait.POWER: False}


@works(Kind.FAN)
def turn_on_fan(fan: Subject, speed: Percent | None = None, preset: str | None = None) -> State:
    """Turn a fan on, or set its speed or preset.

    Args:
        speed: Percent, if one was said.
        preset: One of the fan's own modes, if one was said.
    """
    if speed == 0:
        return {Trait.POWER: False}
    change: dict[Trait, Value] = {Trait.POWER: True}
    if speed is not None:
        change[Trait.SPEED] = speed
    if preset:
        change[Trait.PRESET] = fan.choice(Trait.PRESET, preset)
    return change


@works(Kind.FAN)
def turn_off_fan(fan: Subject) -> State:
    """Turn a fan off."""
    return {Trait.POWER: False}


@works(Kind.FAN)
def adjust_fan_speed(fan: Subject, by: PercentStep) -> State:
    """Make a fan faster or slower than it is.

    Args:
        by: Percent to add: 25 is faster, -25 is slower.
    """
    if by <= 0 and fan.state.get(Trait.POWER) is False:
        raise Unable("is_off", device=fan.device.name)
    fan.need(Trait.SPEED)
    gear = fan.device.abilities[Trait.SPEED].step or 1  # a three-speed fan would ignore a smaller step
    by = max(by, gear) if by > 0 else min(by, -gear)
    return {Trait.POWER: True, Trait.SPEED: min(max(fan.stepped(Trait.SPEED, by), gear), 100)}


@works(Kind.FAN)
def set_fan_oscillation(fan: Subject, oscillate: bool) -> State:
    """Make a fan swing from side to side, or stop swinging.

    Args:
        oscillate: Whether it swings.
    """
    return {Trait.OSCILLATION: oscillate}


def in_everything(subject: Subject) -> bool:
    """Plugs, locks and valves stay out unless opted in: one plug is the freezer. So does heating, against frost."""
    device = subject.device
    if device.in_everything is not None:
        return device.in_everything and device.kind in EVERYTHING
    if device.kind is Kind.CLIMATE:
        return subject.state.get(Trait.MODE) in ("cool", "dry", "fan_only")
    return device.kind in (Kind.LIGHT, Kind.FAN)


@works(*EVERYTHING)
def turn_off_everything(subject: Subject) -> State:
    """Turn off everything in a room, or in the whole home."""
    match subject.device.kind:
        case Kind.CLIMATE:
            return turn_off_thermostat.plan(subject)
        case Kind.LOCK:
            return {Trait.LOCKED: True}
        case Kind.VALVE:
            return shut(subject)
        case _:
            return {Trait.POWER: False}


@works(Kind.LIGHT, Kind.FAN, Kind.CLIMATE, Kind.SWITCH)
def turn_on_everything(subject: Subject) -> State:
    """Turn on everything in a room, or in the whole home."""
    return turn_on_thermostat.plan(subject) if subject.device.kind is Kind.CLIMATE else {Trait.POWER: True}
