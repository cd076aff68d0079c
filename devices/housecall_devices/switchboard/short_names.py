"""Names to speak for devices whose own hold a serial number or a node's name. Each is unique in the home."""

import re
from collections.abc import Iterable
from dataclasses import replace

from housecall_devices.device import Device
from housecall_devices.home import Home
from housecall_devices.naming import has_serial_number, is_chinese

_BOARD = r"(?:esp(?:home|\d+\w*)?|ratgdo\w*|tasmota|shelly\w*|sonoff|athom|wemos|nodemcu|wled)"
_WORD = re.compile(r"[a-z\d]+(?:[-:][a-z\d]+)*", re.IGNORECASE)
_HOST = re.compile(rf"{_BOARD}-.+", re.IGNORECASE)  # as in "esp32-hall"
_BOARD_AT_END = re.compile(rf"\b{_BOARD} $", re.IGNORECASE)  # as before the number in "ratgdo32 3f2a1c"
_TAIL = 4


def _candidates(device: Device) -> list[str]:
    """The best first. For "ratgdo-3f2a1c Door": Door, Garage Door, Door 2a1c. None for an ordinary name."""
    rest, start, marks = "", 0, []
    for word in _WORD.finditer(device.name):
        if has_serial_number(word[0]) or _HOST.fullmatch(word[0]):
            rest += device.name[start : word.start()]
            rest, start = _BOARD_AT_END.sub("", rest), word.end()
            parts = word[0].replace(":", "").split("-")
            marks.append(next((part[-_TAIL:] for part in parts if has_serial_number(part)), " ".join(parts[1:])))
    if not marks:
        return []
    bare = " ".join(re.sub(r"[(\[（]\s*[)\]）]", " ", f"{rest} {device.name[start:]}").split()).strip(" -:")
    if not any(map(str.isalpha, bare)):  # all that it has is its number, and perhaps the board's name
        board = re.match(_BOARD, device.name, re.IGNORECASE)
        return [" ".join(filter(None, (board and board[0], marks[0], bare)))]
    room = device.room if device.room and device.room.casefold() not in bare.casefold() else None
    in_room = [("" if is_chinese(room) and is_chinese(bare) else " ").join((room, bare))] if room else []
    return [bare, *in_room, f"{bare} {marks[0]}"]


class ShortNames:
    """Puts devices into the home. One that comes or goes can change what another has to be called."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._devices: dict[str, tuple[Device, list[str]]] = {}
        self._claims: dict[str, set[str]] = {}  # for each name, the ids of those that have it or could be given it

    def put(self, device: Device) -> None:
        rivals = self._withdraw(device.id)
        self._devices[device.id] = device, _candidates(device)
        for name in self._names(device.id):
            claims = self._claims.setdefault(name, set())
            rivals |= claims if len(claims) == 1 else set()
            claims.add(device.id)
        self._settle(rivals | {device.id})

    def remove(self, device_id: str) -> None:
        self._home.remove(device_id)
        self._settle(self._withdraw(device_id))

    def _names(self, device_id: str) -> set[str]:
        device, candidates = self._devices[device_id]
        return {name.casefold() for name in (device.name, *candidates)}

    def _withdraw(self, device_id: str) -> set[str]:
        """Returns those that are left with a name to themselves."""
        freed: set[str] = set()
        for name in self._names(device_id) if device_id in self._devices else ():
            (claims := self._claims[name]).remove(device_id)
            freed |= claims if len(claims) == 1 else set()
            if not claims:
                del self._claims[name]
        self._devices.pop(device_id, None)
        return freed

    def _settle(self, device_ids: Iterable[str]) -> None:
        for device, candidates in (self._devices[device_id] for device_id in device_ids):
            short = next((name for name in candidates if len(self._claims[name.casefold()]) == 1), None)
            # A bare "Light" as an alias would claim every light's word. The longer ones must work when said back.
            is_alias = short and (short != candidates[0] or len(candidates) == 1) and short not in device.aliases
            aliases = (*device.aliases, short) if short and is_alias else device.aliases
            self._home.put(replace(device, short_name=short, aliases=aliases) if short else device)
