"""A sensor that is part of another device, such as a plug's power, follows that device's room and name."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from string import ascii_letters, digits

from housecall_devices.device import SENSORS, Device, Kind
from housecall_devices.naming import has_serial_number, with_measure, with_part
from housecall_devices.switchboard.overrides import DeviceOverrides

MOST_PARTS = 30  # hardware with more is a hub, whose devices may be anywhere
_ELECTRICAL = ("power", "energy", "voltage", "current", "battery")


def main_parts(device: Device, parts: Iterable[Device]) -> list[Device]:
    """Which of the `parts` of its hardware it follows: the controls, or with none the sensor of the shortest name."""
    if device.kind not in SENSORS:
        return []
    parts = sorted(parts, key=lambda part: (part.device_class == "battery", len(part.name), part.id))
    mains = [part for part in parts if part.kind not in (*SENSORS, Kind.SCENE)] or parts[:1]
    # A probe with a name of its own may be at the end of a long wire.
    mains = [main for main in mains if device.device_class in _ELECTRICAL or _shared_start(device, main)]
    channel = [main for main in mains if main.name.split()[-1:] == device.name.split()[-1:]]
    return [main for main in channel or mains if main.id != device.id]


def fit_part(device: Device, mains: Sequence[Device], overrides: DeviceOverrides) -> Device | None:
    """As `DeviceOverrides.fit`. A room or a name that the sensor has for itself stays."""
    pairs = [(main, fitted) for main in mains if (fitted := overrides.fit(main))]
    if not pairs:
        return overrides.fit(device)
    (main, fitted_main), rooms = pairs[0], {fitted.room for _, fitted in pairs}
    shared = _shared_start(device, main)
    own_words = device.name.removeprefix(shared).strip()
    if len(rooms) == 1 and device.room in (None, main.room):
        device = replace(device, room=overrides.room_in(own_words) or fitted_main.room)
    if (fitted := overrides.fit(device)) is None:
        return None
    is_named_for_it = len(pairs) == 1 and own_words and (shared == main.name or has_serial_number(shared))
    if is_named_for_it and fitted_main.name != main.name and fitted.name == device.name:
        name = (with_measure if main.kind in SENSORS else with_part)(fitted_main.name, own_words)
        is_old_name_true = not has_serial_number(device.name) and overrides.room_in(device.name) in (None, fitted.room)
        fitted = replace(fitted, name=name, aliases=(*fitted.aliases, *[device.name] * is_old_name_true))
    return replace(fitted, part_of=main.id)


def _shared_start(one: Device, other: Device) -> str:
    """In whole words, where a script has spaces."""
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(f"{one.name} ", f"{other.name} ", strict=False))
    return "".join(letter for letter, _ in alike).rstrip(ascii_letters + digits).strip()
