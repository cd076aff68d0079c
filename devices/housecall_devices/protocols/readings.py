"""Reading values that several protocols write alike."""

from collections.abc import Mapping
from typing import Any

from housecall_devices import limits, units
from housecall_devices.announcement import Reading
from housecall_devices.device import Trait


def short_text(given: Any) -> str:
    return "".join(filter(str.isprintable, str(given)[: limits.NAME_LENGTH]))


def sensor_value(given: Any) -> Reading:
    if given is None or str(given).lower() in ("none", "nan", "inf", "-inf", "unknown", "unavailable"):
        return None
    try:
        return units.number(given)
    except ValueError:
        return short_text(given)


def color_report(mode: Any, color: Any, kelvin: float | None) -> dict[Trait, Reading]:
    """A light shows a colour or a white. It goes on reporting the other, which must not be believed."""
    shown = units.from_color_table(color, mode) if isinstance(color, Mapping) else None
    if mode == "color_temp":
        return {Trait.COLOR: None} | ({Trait.KELVIN: kelvin} if kelvin else {})
    if mode and shown:
        return {Trait.COLOR: shown, Trait.KELVIN: None}
    return {trait: value for trait, value in ((Trait.COLOR, shown), (Trait.KELVIN, kelvin)) if value}
