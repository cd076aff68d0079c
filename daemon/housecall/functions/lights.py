"""Lights."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from housecall.calls.refusal import Unable
from housecall.functions.device_function import Percent, PercentStep, Subject, works
from housecall_devices.device import Kind, Rgb, State, Trait, Value

COLORS: dict[str, Rgb] = {
    "red": (255, 0, 0),
    "orange": (255, 128, 0),
    "gold": (255, 200, 0),
    "yellow": (255, 255, 0),
    "lime": (100, 255, 0),
    "green": (0, 255, 0),
    "turquoise": (0, 255, 200),
    "cyan": (0, 255, 255),
    "blue": (0, 0, 255),
    "purple": (170, 0, 255),
    "magenta": (255, 0, 255),
    "pink": (255, 105, 180),
    "white": (255, 255, 255),
}
Color = StrEnum("Color", {name: name for name in COLORS})  # type: ignore[misc]
NEUTRAL_KELVIN = 4000.0


@works(Kind.LIGHT)
def turn_on_light(
    light: Subject,
    brightness: Percent | None = None,
    color: Color | None = None,
    kelvin: Annotated[float, Field(ge=1000, le=10000)] | None = None,
) -> State:
    """Turn a light on, or set its brightness or colour.

    Args:
        brightness: Percent, if one was said.
        color: The colour, if one was said.
        kelvin: Colour temperature of white, if one was said: 2700 is warm, 6500 is daylight.
    """
    if brightness == 0:
        return {Trait.POWER: False}
    change: dict[Trait, Value] = {Trait.POWER: True}
    if brightness is not None and (brightness < 100 or light.device.can_set(Trait.BRIGHTNESS)):
        change[Trait.BRIGHTNESS] = brightness
    if color == "white" and light.device.can_set(Trait.KELVIN):
        kelvin = kelvin or NEUTRAL_KELVIN
    elif color:
        return change | {Trait.COLOR: COLORS[color]}
    if kelvin:
        change[Trait.KELVIN] = light.clamp(Trait.KELVIN, kelvin)  # bulbs differ, and the nearest white is what is meant
    return change


@works(Kind.LIGHT)
def turn_off_light(light: Subject) -> State:
    """Turn a light off."""
    return {Trait.POWER: False}


@works(Kind.LIGHT)
def adjust_brightness(light: Subject, by: PercentStep) -> State:
    """Make a light brighter or dimmer than it is.

    Args:
        by: Percent to add: 20 is brighter, -20 is dimmer.
    """
    if light.state.get(Trait.POWER) is False:
        if by <= 0:
            raise Unable("is_off", device=light.device.spoken_name)
        if not light.device.can_set(Trait.BRIGHTNESS):
            return {Trait.POWER: True}
        return {Trait.POWER: True, Trait.BRIGHTNESS: max(by, light.number(Trait.BRIGHTNESS) or 0)}
    return {Trait.POWER: True, Trait.BRIGHTNESS: min(max(light.stepped(Trait.BRIGHTNESS, by), 1), 100)}


@works(Kind.LIGHT)
def adjust_color_temperature(light: Subject, by: Annotated[float, Field(ge=-5000, le=5000)]) -> State:
    """Make a light's white warmer or cooler than it is.

    Args:
        by: Kelvin to add: -700 is warmer, 700 is cooler.
    """
    if light.state.get(Trait.POWER) is False:
        raise Unable("is_off", device=light.device.spoken_name)
    now = light.number(Trait.KELVIN) or NEUTRAL_KELVIN
    return {Trait.POWER: True, Trait.KELVIN: light.clamp(Trait.KELVIN, now + by)}
