"""Turning what devices are called into what a person would say."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from housecall_devices import limits
from housecall_devices.device import Device, Kind

_HAN = re.compile(r"[\u3400-\u9fff]")
_SIDES = {"left": "左", "right": "右", "center": "中", "middle": "中", "top": "上", "bottom": "下"}
_CHINESE = {
    **{"light": "灯", "switch": "开关", "fan": "风扇", "temperature": "温度", "humidity": "湿度", "pressure": "气压"},
    **{"illuminance": "光照", "power": "功率", "energy": "电量", "motion": "人体感应", "co2": "二氧化碳"},
    "battery": "电池",
}
# Words that say what a sensor measures: the humidity of "Bedroom temperature" is "Bedroom humidity".
_MEASURING = re.compile(
    r"(?:(?:^| )(?:temperature|temp|humidity|climate|thermometer|motion|occupancy|presence|sensor)"
    r"|温湿度计?|温度计?|湿度计?|人体|传感器)$",
    re.IGNORECASE,
)
# What is fitted to a door, and does not open it.
_ACCESSORY = re.compile(r"\b(?:lights?|lamps?|led|lantern|camera|bell|doorbell|chime|alarm)\b|灯|燈|摄像|门铃")
_GARAGE = re.compile(r"\bgarage\b|车库")
_OPENER = re.compile(r"\b(?:door|opener|shutter)\b|门")
_LETS_IN = re.compile(
    r"\b(?:unlock|unlatch|disarm)|\bopen\b.*\b(?:door|garage|gate)|[开開解]锁|开.{0,4}(?:门|车库)|撤防"
)
GUARDED_CLASSES = ("garage", "gate", "gas")
_VAGUE_CLASSES = (None, "door", "shutter", "switch", "outlet", "water", "script")
# A Zigbee address, a MAC address, or the end of one, as in "tasmota_A1B2C3".
_SERIAL = re.compile(r"(?<![a-z\d])(?:(?:0x)?(?=[a-f]*\d)[a-f\d]{6,}|(?:[a-f\d]{2}:){2,}[a-f\d]{2})(?![a-z\d])")


@dataclass(frozen=True, slots=True)
class GivenNames:
    """What the user calls one device, whatever its announcement and the overrides say."""

    name: str | None = None
    room: str | None = None
    aliases: tuple[str, ...] = ()
    light: bool = False  # a switch that works a light

    def put_on(self, device: Device) -> Device:
        aliases = (*device.aliases, *self.aliases)
        return replace(device, name=self.name or device.name, room=self.room or device.room, aliases=aliases)


def has_serial_number(name: str) -> bool:
    return _SERIAL.search(name.lower()) is not None


def tidy(name: str) -> str:
    """`office/desk_lamp` becomes `office desk lamp`."""
    name = name[: limits.NAME_LENGTH]
    if " " not in name and name.islower():
        name = name.replace("-", " ")
    return " ".join("".join(" " if letter in "_/" or not letter.isprintable() else letter for letter in name).split())


def is_chinese(name: str) -> bool:
    return _HAN.search(name) is not None


def stands_alone(part: str) -> bool:
    """On a board called "esp32-hall", people say "ceiling lamp". A bare "Light" would claim every light's word."""
    return len(part) > 2 if is_chinese(part) else " " in part


def says_to_let_in(name: str) -> bool:
    return _LETS_IN.search(_spaced(name)) is not None


def with_part(name: str, part: str) -> str:
    if is_chinese(name):
        return name + (_CHINESE.get(part) or _SIDES.get(part) or part)
    return f"{name} {part}".strip()


def with_measure(name: str, measure: str) -> str:
    while found := _MEASURING.search(name):
        name = name[: found.start()]
    return with_part(name, measure)


def channel_names(name: str, channel: str) -> tuple[str, ...]:
    """The name of one rocker or output, then other ways to say it. With the bare name, the user is asked which."""
    part = tidy(re.sub(r"^(?:l|ch|ep)(?=\d+$)", "", channel))
    own = with_part(name, part)
    if not _SIDES.keys() & part.split():
        return own, name
    if is_chinese(name):
        side = _SIDES.get(part, part)
        return own, f"{own}键", f"{side}{'间' if side == '中' else '边'}{name}", f"{name[:-2]}{side}{name[-2:]}", name
    sayings = {part, part.replace("center", "middle"), part.replace("center", "centre")}
    return own, *(f"{saying} {name}" for saying in sorted(sayings)), name


class WordFinder:
    """Finds which of some words a name holds: whole words where a script has spaces, and the longest first."""

    def __init__(self, meanings: Mapping[str, str]) -> None:
        self._meanings = {_spaced(word): meaning for word, meaning in meanings.items() if _spaced(word)}

    def find(self, name: str) -> list[str]:
        return [self._meanings[word] for word in self._pattern(name).findall(_spaced(name))]

    def remainder(self, name: str) -> str:
        return " ".join(self._pattern(name).sub(" ", _spaced(name)).split())

    def _pattern(self, name: str) -> re.Pattern[str]:
        """Of the few words that stand in it at all: one of every word is slow to compile."""
        spaced = _spaced(name)
        words = sorted((word for word in self._meanings if word in spaced), key=len, reverse=True)
        return re.compile("|".join(map(_whole, words)) or "(?!)")


def _spaced(name: str) -> str:
    return " ".join(re.sub(r"[\W_]|(?<=[a-z])(?=[A-Z])", " ", name.replace("'", "")).casefold().split())


def _whole(word: str) -> str:
    return re.escape(word) if is_chinese(word) else rf"(?<![a-z]){re.escape(word)}(?![a-z])"


def class_by_name(device: Device, names: Iterable[str], classes: WordFinder) -> str | None:
    """A garage door must ask before it opens, even where it is announced as a plain cover or relay."""
    moves = device.kind in (Kind.COVER, Kind.VALVE)
    may_move = device.kind in (Kind.SWITCH, Kind.BUTTON) or device.device_class == "script"
    if not (moves or may_move) or device.device_class not in _VAGUE_CLASSES:
        return device.device_class
    for name in names:
        found = classes.find(name)
        if device.kind is Kind.COVER and found and found[-1] not in (*GUARDED_CLASSES, *_VAGUE_CLASSES):
            found = found[-1:]  # the "garage door curtain" is a curtain
        elif _GARAGE.search(_spaced(name)) and (device.kind is Kind.COVER or _OPENER.search(_spaced(name))):
            found = ["garage"]  # "garage roller door", or a cover called just "garage"
        guarded = [word for word in found if word in GUARDED_CLASSES]
        if guarded and (moves or not _ACCESSORY.search(_spaced(name))):
            return guarded[-1]
        if found and moves and not device.device_class:
            return found[-1]
    return device.device_class
