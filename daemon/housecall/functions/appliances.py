"""Vacuums, scenes, buttons, numbers and selects."""

from housecall.functions.device_function import Subject, works
from housecall_devices.device import Kind, State, Trait


@works(Kind.VACUUM)
def start_vacuum(vacuum: Subject) -> State:
    """Start a robot vacuum cleaning."""
    return {Trait.ACTIVITY: "start"}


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
