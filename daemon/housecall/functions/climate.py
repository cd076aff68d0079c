"""Thermostats and air conditioners."""

from typing import Annotated, Literal

from pydantic import Field

from housecall.calls.refusal import Refusal, Unable
from housecall.functions.device_function import Subject, works
from housecall.languages.language import phrase
from housecall_devices.device import Device, Kind, State, Trait, Value
from housecall_devices.units import to_celsius, to_fahrenheit

Unit = Literal["celsius", "fahrenheit"]
Mode = Literal["heat", "cool", "auto", "dry", "fan_only"]


def has_a_fan(device: Device) -> bool:
    """Whether it is an air conditioner whose fan can be set. That fan is not switched on or off by itself."""
    return device.kind is Kind.CLIMATE and (device.can_set(Trait.SPEED) or device.can_set(Trait.PRESET))


def _unit_of(thermostat: Subject) -> Unit:
    thermostat.need(Trait.TARGET)
    return "fahrenheit" if thermostat.device.abilities[Trait.TARGET].unit == "°F" else "celsius"


def _on_step(thermostat: Subject, degrees: float) -> float:
    step = thermostat.device.abilities[Trait.TARGET].step or 0.1
    return round(round(degrees / step) * step, 2)


def _modes(thermostat: Subject) -> tuple[str, ...]:
    thermostat.need(Trait.MODE)
    return thermostat.device.abilities[Trait.MODE].choices


@works(Kind.CLIMATE)
def set_thermostat(
    thermostat: Subject,
    temperature: Annotated[float, Field(ge=-40, le=250)] | None = None,
    unit: Unit | None = None,
    mode: Mode | None = None,
) -> State:
    """Set the temperature or mode of a thermostat, heater or air conditioner.

    Args:
        temperature: Degrees, if said.
        unit: Only if it was said.
        mode: Only if it was said.
    """
    change: dict[Trait, Value] = {}
    if mode:
        modes = _modes(thermostat)
        own_name = "heat_cool" if mode == "auto" and "auto" not in modes else mode
        if own_name not in modes:
            raise Unable("no_such_mode", device=thermostat.device.spoken_name, mode=phrase(f"mode.{mode}"))
        change[Trait.MODE] = own_name
    if temperature is not None:
        if unit and unit != _unit_of(thermostat):
            temperature = to_celsius(temperature) if unit == "fahrenheit" else to_fahrenheit(temperature)
        thermostat.need(Trait.TARGET)
        change[Trait.TARGET] = _on_step(thermostat, temperature)
    if not change:
        raise Refusal("missing_value")
    return change


@works(Kind.CLIMATE)
def adjust_temperature(
    thermostat: Subject, by: Annotated[float, Field(ge=-20, le=20)], unit: Unit | None = None
) -> State:
    """Make a thermostat, heater or air conditioner warmer or cooler than it is set.

    Args:
        by: Degrees to add: 1 is warmer, -1 is cooler.
        unit: Only if it was said.
    """
    if unit and unit != _unit_of(thermostat):
        by = by / 1.8 if unit == "fahrenheit" else by * 1.8
    thermostat.need(Trait.TARGET)
    step = thermostat.device.abilities[Trait.TARGET].step or 0.1
    by = max(by, step) if by > 0 else min(by, -step)
    return {Trait.TARGET: _on_step(thermostat, thermostat.stepped(Trait.TARGET, by))}


@works(Kind.CLIMATE)
def turn_on_thermostat(thermostat: Subject) -> State:
    """Turn on a thermostat, heater or air conditioner."""
    if thermostat.device.can_set(Trait.POWER):
        return {Trait.POWER: True}
    modes = [mode for mode in _modes(thermostat) if mode != "off"]
    target, now = thermostat.number(Trait.TARGET), thermostat.number(Trait.TEMPERATURE)
    towards_target = None if target is None or now is None else "cool" if now > target else "heat"
    for mode in (
        thermostat.state.get(Trait.MODE),
        thermostat.last_mode,
        towards_target,
        "heat_cool",
        "auto",
        "heat",
        *modes,
    ):
        if mode in modes:
            return {Trait.MODE: str(mode)}
    raise Unable("unable", device=thermostat.device.spoken_name, what=phrase("trait.power"))


@works(Kind.CLIMATE)
def turn_off_thermostat(thermostat: Subject) -> State:
    """Turn off a thermostat, heater or air conditioner."""
    return {Trait.POWER: False} if thermostat.device.can_set(Trait.POWER) else {Trait.MODE: "off"}
