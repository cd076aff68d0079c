"""What a device's name suggests, for the user to take or leave."""

import re
from string import capwords

from housecall_devices.device import Device, Kind
from housecall_devices.naming import has_serial_number

_ROOM_FIRST = re.compile(
    r"(?:[^\W\d][\w'’]* ){1,2}?(?:room|nook|suite|area|cave)\b(?: \d\d?(?= \D))?"
    r"|[\u3400-\u9fff]{1,6}?(?:房间|[房屋室厅](?![内外温]))",
    re.IGNORECASE,
)
_LIGHT_LAST = re.compile(r"(?:\b(?:lights?|lamps?)|灯带?)(?: ?\d+)?$", re.IGNORECASE)


def offered_room(device: Device) -> str | None:
    """The room that begins "leo room lamp" or 奶奶房间灯, for a device that has none."""
    found = _ROOM_FIRST.match(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", device.name))
    return capwords(found[0]) if found and not device.room and not has_serial_number(found[0]) else None


def seems_a_light(device: Device) -> bool:
    """A switch that is named for the light on it."""
    return device.kind is Kind.SWITCH and _LIGHT_LAST.search(device.name) is not None
