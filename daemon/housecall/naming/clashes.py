"""Whether names get in each other's way."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from housecall.functions.device_function import plain
from housecall.functions.kinds import KINDS
from housecall.languages.language import Language, Phrase, phrase
from housecall.languages.text import singular, tokens
from housecall.understanding.interpreter import Interpreter
from housecall.understanding.meaning import Act, Context
from housecall_devices.device import SENSORS, Device, Trait
from housecall_devices.home import Home
from housecall_devices.naming import has_serial_number

_MOST_NEIGHBOURS = 20


def unnamed(home: Home) -> list[Device]:
    """Those that need a name or a room. A sensor is left out for as long as the device that it follows is in."""
    lacking = needing_a_name(home) | {one.id for one in home.devices if needs_a_room(one)}
    return [one for one in home.devices if one.id in lacking and one.part_of not in lacking]


def needing_a_name(home: Home) -> set[str]:
    """The ids of those with a serial number for a name, or a twin in their room."""
    alike = {device.id for devices in twins(device for device in home.devices if device.room) for device in devices}
    return alike | {one.id for one in home.devices if has_serial_number(one.name)}


def needs_a_room(device: Device) -> bool:
    return KINDS[device.kind].needs_a_room and not (device.room or device.members)


def twins(devices: Iterable[Device]) -> list[list[Device]]:
    """Devices of one kind that no name and no room singles out. One with no room is lost among all of its name."""
    bearers: dict[tuple[object, ...], list[Device]] = defaultdict(list)
    said_as = {
        device: [(device.kind, _measure(device), name, plain(device.room or "")) for name in _sayings(device)]
        for device in devices
    }
    for device, keys in said_as.items():
        for key in {*keys, *((*key[:-1], "") for key in keys)}:
            bearers[key].append(device)
    lost = (keys[0] for keys in said_as.values() if all(len(bearers[key]) > 1 for key in keys))
    return [bearers[key] for key in dict.fromkeys(lost)]


def objection(home: Home, old: Device, new: Device, interpreter: Interpreter, language: Language) -> Phrase | None:
    """Why `old` should not become `new`. It may take a second in a large home, and changes nothing."""
    others = [device for device in home.devices if device.id != old.id]
    for name in (name for name in (new.name, *new.aliases) if _saying(name) not in _sayings(old)):
        for other in others:
            if _saying(name) in _sayings(other) and not _are_in_different_rooms(new, other):
                return phrase("naming.taken", name=name, device=other.name)
        before, after = (
            interpreter.for_home(Home([*others, device], home.zones)) for device in (replace(old, room=new.room), new)
        )
        for sentence, area in _sentences_at_risk(name, new, others, language):
            if (meant := _meant(before, sentence, area)) and meant != _meant(after, sentence, area):
                return phrase("naming.takes_over", name=name, sentence=sentence)
    bare = replace(new, aliases=())  # an old name that was kept is not how it will be asked for
    if new.room != old.room and any(bare in alike for alike in twins([*(d for d in others if d.room), bare])):
        return phrase("naming.twin", name=new.name, room=new.room)
    return None


def is_worth_keeping(home: Home, old: Device, new: Device) -> bool:
    """Whether the old name becomes an alias, for the learned phrases and routines that use it."""
    name = _saying(old.name)
    if name in _sayings(new) or has_serial_number(old.name) or _are_in_different_rooms(old, new):
        return False  # the name of a device that has moved may be that of its old room
    return not any(name in {*_sayings(other), *_words(other.name)} for other in home.devices if other.id != old.id)


def _sentences_at_risk(
    name: str, device: Device, others: list[Device], language: Language
) -> Iterator[tuple[str, str | None]]:
    """Each with the room that it is said in."""
    trials, words = language.data("naming"), _words(name)
    yield from ((sentence, device.room) for sentence in trials["home"])
    for room in {other.room for other in others if other.room and words & _words(other.room)}:
        is_own = plain(room) == plain(device.room or "")
        yield from ((each.format(room=room), device.room) for each in trials["own_room" if is_own else "other_room"])
    neighbours = islice((other for other in others if words & _words(other.name)), _MOST_NEIGHBOURS)
    any_other = islice((other for other in others if other.can_set(Trait.POWER)), 1)
    for other in (*neighbours, *any_other):
        # A name that has a room in it must mean that room's device, wherever it is said.
        area = device.room if other.room and _words(other.room) <= words else other.room
        yield from ((sentence.format(name=other.name), area) for sentence in trials["device"])


def _meant(interpreter: Interpreter, sentence: str, area: str | None) -> frozenset[str]:
    reading = interpreter.read(sentence, area, Context())
    return reading.evidence.devices if isinstance(reading.meaning, Act) else frozenset()


def _are_in_different_rooms(one: Device, other: Device) -> bool:
    return bool(one.room and other.room and plain(one.room) != plain(other.room))


def _measure(device: Device) -> str | None:
    return device.device_class if device.kind in SENSORS else None


def _sayings(device: Device) -> list[str]:
    return [_saying(name) for name in (device.name, *device.aliases)]


def _saying(name: str) -> str:
    return "".join(tokens(name)).replace("-", "") or name


def _words(name: str) -> set[str]:
    return set(map(singular, tokens(name)))
