"""Switches, plugs and fans, and everything at once."""

from housecall.calls.refusal import Refusal, Unable
from housecall.functions import players
from housecall.functions.climate import has_a_fan, turn_off_thermostat, turn_on_thermostat
from housecall.functions.device_function import Percent, PercentStep, Subject, works
from housecall.functions.kinds import KINDS, kinds_that
from housecall.functions.openings import shut
from housecall_devices.device import Kind, State, Trait, Value

EVERYTHING = kinds_that(lambda kind: kind.in_everything is not None)


@works(Kind.SWITCH)
def turn_on_switch(switch: Subject) -> State:
    """Turn on a switch, plug or appliance."""
    return {Trait.POWER: True}


@works(Kind.SWITCH)
def turn_off_switch(switch: Subject) -> State:
    """Turn off a switch, plug or appliance."""
    return {Trait.POWER: False}


@works(Kind.FAN, also=has_a_fan)
def turn_on_fan(fan: Subject, speed: Percent | None = None, preset: str | None = None) -> State:
    """Turn a fan on, or set its speed or preset.

    Args:
        speed: Percent, if one was said.
        preset: One of the fan's own modes, if one was said.
    """
    change = _running(fan)
    if speed == 0 and change:
        return {Trait.POWER: False}
    if speed is not None:
        change[Trait.SPEED] = speed
    if preset:
        change[Trait.PRESET] = fan.choice(Trait.PRESET, preset)
    if not change:
        raise Refusal("missing_value")
    return change


def _running(fan: Subject) -> dict[Trait, Value]:
    """Setting an air conditioner's fan does not start it heating or cooling."""
    return {} if fan.device.kind is Kind.CLIMATE else {Trait.POWER: True}


@works(Kind.FAN)
def turn_off_fan(fan: Subject) -> State:
    """Turn a fan off."""
    return {Trait.POWER: False}


@works(Kind.FAN, also=has_a_fan)
def adjust_fan_speed(fan: Subject, by: PercentStep) -> State:
    """Make a fan faster or slower than it is.

    Args:
        by: Percent to add: 25 is faster, -25 is slower.
    """
    if by <= 0 and fan.state.get(Trait.POWER) is False:
        raise Unable("is_off", device=fan.device.spoken_name)
    fan.need(Trait.SPEED)
    gear = fan.device.abilities[Trait.SPEED].step or 1  # a three-speed fan would ignore a smaller step
    by = max(by, gear) if by > 0 else min(by, -gear)
    return _running(fan) | {Trait.SPEED: min(max(fan.stepped(Trait.SPEED, by), gear), 100)}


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
    return KINDS[device.kind].in_everything or subject.state.get(Trait.PLAYBACK) == "playing"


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
        case Kind.PLAYER:
            return players.stop_music.plan(subject)
        case _:
            return {Trait.POWER: False}


@works(Kind.LIGHT, Kind.FAN, Kind.CLIMATE, Kind.SWITCH)
def turn_on_everything(subject: Subject) -> State:
    """Turn on everything in a room, or in the whole home."""
    return turn_on_thermostat.plan(subject) if subject.device.kind is Kind.CLIMATE else {Trait.POWER: True}
