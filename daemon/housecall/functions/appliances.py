"""Vacuums, humidifiers, scenes, buttons, numbers and selects."""

from typing import Annotated

from pydantic import Field

from housecall.calls.refusal import Refusal
from housecall.functions.device_function import Percent, PercentStep, Subject, works
from housecall_devices.device import Kind, State, Trait, Value


@works(Kind.VACUUM)
def start_vacuum(vacuum: Subject) -> State:
    """Start a robot vacuum cleaning."""
    return {Trait.ACTIVITY: "start"}


@works(Kind.VACUUM, needs=Trait.ROOMS)
def clean_rooms(vacuum: Subject, rooms: Annotated[list[str], Field(min_length=1, max_length=50)]) -> State:
    """Have a robot vacuum clean only some rooms.

    Args:
        rooms: The rooms to clean.
    """
    return {Trait.ACTIVITY: "start", Trait.ROOMS: tuple(vacuum.choice(Trait.ROOMS, room) for room in rooms)}


@works(Kind.VACUUM)
def pause_vacuum(vacuum: Subject) -> State:
    """Pause a robot vacuum."""
    return {Trait.ACTIVITY: "pause"}


@works(Kind.VACUUM)
def stop_vacuum(vacuum: Subject) -> State:
    """Stop a robot vacuum."""
    return {Trait.ACTIVITY: "stop"}


@works(Kind.VACUUM)
def dock_vacuum(vacuum: Subject) -> State:
    """Send a robot vacuum back to its dock."""
    return {Trait.ACTIVITY: "dock"}


@works(Kind.SWITCH, needs=Trait.HUMIDITY)
def set_humidifier(humidifier: Subject, humidity: Percent | None = None, preset: str | None = None) -> State:
    """Set the humidity that a humidifier or dehumidifier keeps, or its mode.

    Args:
        humidity: Percent, if one was said.
        preset: One of its own modes, if one was said.
    """
    change: dict[Trait, Value] = {Trait.PRESET: humidifier.choice(Trait.PRESET, preset)} if preset else {}
    if humidity is not None:
        humidifier.need(Trait.HUMIDITY)
        step = humidifier.device.abilities[Trait.HUMIDITY].step or 1
        change[Trait.HUMIDITY] = round(humidity / step) * step
    if not change:
        raise Refusal("missing_value")
    return {Trait.POWER: True} | change


@works(Kind.SWITCH, needs=Trait.HUMIDITY)
def adjust_humidity(humidifier: Subject, by: PercentStep) -> State:
    """Raise or lower the humidity that a humidifier or dehumidifier keeps.

    Args:
        by: Percent to add: 5 is more humid, -5 is drier.
    """
    wanted = humidifier.stepped(Trait.HUMIDITY, by)
    step = humidifier.device.abilities[Trait.HUMIDITY].step or 1
    wanted += max(step - abs(by), 0) * (1 if by > 0 else -1)
    return {Trait.HUMIDITY: humidifier.clamp(Trait.HUMIDITY, round(wanted / step) * step)}


@works(Kind.SCENE)
def activate_scene(scene: Subject) -> State:
    """Activate a scene."""
    return {Trait.TRIGGER: True}


@works(Kind.BUTTON)
def press_button(button: Subject) -> State:
    """Press a button."""
    return {Trait.TRIGGER: True}


@works(Kind.NUMBER)
def set_number(number: Subject, value: float) -> State:
    """Set a device's number.

    Args:
        value: The number that was said.
    """
    return {Trait.VALUE: value}


@works(Kind.SELECT)
def select_option(select: Subject, option: str) -> State:
    """Choose one of a device's options.

    Args:
        option: The option that was said.
    """
    return {Trait.VALUE: select.choice(Trait.VALUE, option)}
