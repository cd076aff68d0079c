"""Between our units (percent, kelvin, RGB) and those of devices."""

import colorsys
import math
from collections.abc import Mapping
from typing import Any

from housecall_devices.device import Rgb

_FEW_GEARS = 20
_GAMMA = 2.2
# The wide gamut that Zigbee2MQTT and Home Assistant both use.
_RGB_TO_XYZ = ((0.664511, 0.154324, 0.162028), (0.283881, 0.668433, 0.047685), (0.000088, 0.072310, 0.986039))
_XYZ_TO_RGB = ((1.656492, -0.354851, -0.255038), (-0.707196, 1.655397, 0.036152), (0.051713, -0.121364, 1.011530))


def number(given: Any) -> float:
    try:
        if abs(value := float(given)) < 1e15:  # also false for NaN
            return value
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"{given!r:.40} is not a number")


def neat(value: Any) -> int | float:
    """A number as it is written in a command: 90, not 90.0."""
    rounded = round(number(value), 6)
    return int(rounded) if rounded.is_integer() else rounded


def to_percent(level: Any, full: float = 100, empty: float = 0) -> float:
    return float(min(max(round((number(level) - empty) * 100 / (full - empty)), 0), 100))


def from_percent(percent: Any, full: float = 100, empty: float = 0) -> int:
    return round(empty + number(percent) * (full - empty) / 100)


def to_brightness(level: Any, full: float) -> float | None:
    """A level of 0 only says that the light is off, and the dimmest glow is not 0%."""
    return max(to_percent(level, full), 1.0) if number(level) > 0 else None


def from_brightness(percent: Any, full: float) -> int:
    return max(from_percent(percent, full), 1)


def to_gear(percent: Any, gears: int) -> int:
    """The slowest gear, from 1, that is at least this fast. 67% is the second of three."""
    slack = 0.75 if gears <= _FEW_GEARS else 0
    return min(max(math.ceil((number(percent) - slack) * gears / 100), 1), gears)


def percent_step(levels: float) -> float | None:
    """None where there are enough levels for any percentage."""
    return 100 / levels if levels < 100 else None


def to_celsius(fahrenheit: float) -> float:
    return (fahrenheit - 32) * 5 / 9


def to_fahrenheit(celsius: float) -> float:
    return celsius * 9 / 5 + 32


def mireds(kelvin: Any) -> int:
    """Also the way back, from mireds to kelvin."""
    if (value := number(kelvin)) < 1:
        raise ValueError(f"{value:g} is not a colour temperature")
    return round(1e6 / value)


def rgb(given: Any) -> Rgb:
    """Red, green and blue at full brightness, which is a trait of its own."""
    parts = [max(number(part), 0) for part in given][:3]
    peak = max(parts, default=0)
    red, green, blue = (round(255 * part / peak) if peak else 255 for part in parts)
    return red, green, blue


def to_hs(color: Any) -> tuple[int, int]:
    hue, saturation, _ = colorsys.rgb_to_hsv(*(part / 255 for part in rgb(color)))
    return round(hue * 360) % 360, round(saturation * 100)


def from_hs(hue: Any, saturation: Any) -> Rgb:
    return rgb(colorsys.hsv_to_rgb(number(hue) % 360 / 360, number(saturation) / 100, 1))


def _times(matrix: tuple[tuple[float, float, float], ...], vector: list[float]) -> list[float]:
    return [sum(weight * part for weight, part in zip(row, vector, strict=True)) for row in matrix]


def to_xy(color: Any) -> tuple[float, float]:
    x, y, z = _times(_RGB_TO_XYZ, [(part / 255) ** _GAMMA for part in rgb(color)])
    return round(x / (x + y + z), 4), round(y / (x + y + z), 4)


def from_xy(x: Any, y: Any) -> Rgb:
    linear = _times(_XYZ_TO_RGB, [number(x), number(y), 1 - number(x) - number(y)])
    return rgb(max(part, 0) ** (1 / _GAMMA) for part in linear)


def from_color_table(color: Mapping[str, Any], mode: Any = None) -> Rgb | None:
    """A report can hold the colour in several forms, of which only the mode's own is sure to be current."""
    forms = [
        (name, convert, [color[key] for key in keys])
        for name, convert, keys in (
            ("rgb", lambda *parts: rgb(parts), ("r", "g", "b")),
            ("hs", from_hs, ("h", "s")),
            ("hs", from_hs, ("hue", "saturation")),
            ("xy", from_xy, ("x", "y")),
        )
        if all(color.get(key) is not None for key in keys)
    ]
    if not forms:
        return None
    _, convert, parts = min(forms, key=lambda form: form[0] != mode)
    return convert(*parts)
