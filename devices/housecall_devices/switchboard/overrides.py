"""Fitting an announced device to this home: its room, its class, and the user's overrides."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from housecall_devices.device import Ability, Device, Kind, Trait
from housecall_devices.memory import Memory
from housecall_devices.naming import GUARDED_CLASSES, GivenNames, WordFinder, class_by_name, tidy
from housecall_devices.settings import Override
from housecall_devices.switchboard.rooms import Rooms

_SWITCHED = (Kind.LIGHT, Kind.SWITCH, Kind.FAN)
# These outlast a renaming at the source. Any other option may be wrong for whatever the device has become.
_PRECAUTIONS = {"hide": True, "confirm": True, "in_everything": False}
_ONLY_A_KIND = re.compile(r"(?:(?:all|the|group|lights?|lamps?|lighting|所有|全部|的|灯光|灯|组) ?)*")


def _key(name: str) -> str:
    return tidy(name).casefold().replace("-", " ")


def _matches(pattern: str, name: str) -> bool:
    return fnmatchcase(name, pattern.replace("[", "[[]"))


class DeviceOverrides:
    def __init__(
        self,
        overrides: Sequence[Override],
        own_rooms: Iterable[str],
        room_words: Mapping[str, str],
        class_words: Mapping[str, str],
        given: Mapping[str, GivenNames] | None = None,
        room_sorts: Mapping[str, str] | None = None,
        area: str | None = None,
        memory: Memory | None = None,
    ) -> None:
        self._memory = memory or Memory()
        self._overrides = [([_key(pattern) for pattern in override.match], override) for override in overrides]
        self._own_rooms = [*own_rooms, *(override.room for override in overrides if override.room)]
        self._room_words, self._room_sorts, self._area = room_words, room_sorts or {}, area
        self._classes = WordFinder(class_words)
        self._used: set[int] = set()
        self.give(given or {})

    def give(self, given: Mapping[str, GivenNames]) -> None:
        """By exact id. They act as a last override."""
        self.given = given
        rooms = [*self._own_rooms, *(names.room for names in given.values() if names.room)]
        self._spellings = Rooms(rooms, self._room_sorts, self._area)
        self._rooms = WordFinder({**self._room_words, **{room.casefold(): room for room in rooms}})

    @property
    def twin_rooms(self) -> Mapping[str, str]:
        """A device with a new room can change these, and with them the rooms of those that were fitted before."""
        return self._spellings.twins

    @property
    def unused(self) -> list[Override]:
        return [override for index, (_, override) in enumerate(self._overrides) if index not in self._used]

    def fit(self, device: Device) -> Device | None:
        """None if the user hides it."""
        options = self._options(device)
        if options.pop("hide", False):
            return None
        if kind := options.pop("kind", None):
            device = as_kind(device, Kind(kind))
        overridden = replace(device, **options)
        fitted = self.with_given_names(overridden)
        names = dict.fromkeys((fitted.name, overridden.name, device.name, *fitted.aliases))
        room = fitted.room or next((room for name in names for room in self._rooms.find(name)), None)
        stated = options.get("device_class") or (device.device_class if device.source == "settings" else None)
        fitted = replace(
            fitted,
            room=room and self._spellings.name_of(room),
            device_class=stated or self._guarded_class(fitted, names) or class_by_name(fitted, names, self._classes),
        )
        is_light = self.given.get(device.id, GivenNames()).light and fitted.kind is Kind.SWITCH
        return as_kind(fitted, Kind.LIGHT) if is_light and fitted.device_class not in GUARDED_CLASSES else fitted

    def lets_in(self, device: Device) -> bool:
        """Whether it is a lock, a gate or the like, or was marked to ask first. It may be hidden."""
        options, named = self._options(device), self.with_given_names(device)
        found = options.get("device_class") or class_by_name(
            device, (device.name, named.name, *named.aliases), self._classes
        )
        is_a_way_in = options.get("kind", device.kind) == Kind.LOCK or found in GUARDED_CLASSES
        return is_a_way_in or bool(options.get("confirm", device.confirm))

    def room_in(self, name: str) -> str | None:
        return next(map(self._spellings.name_of, self._rooms.find(name)), None)

    def with_given_names(self, device: Device) -> Device:
        return given.put_on(device) if (given := self.given.get(device.id)) else device

    def only_names_a_room(self, name: str) -> bool:
        """A group called "Kitchen lights" would take those words from the lights that are in the kitchen."""
        return _ONLY_A_KIND.fullmatch(self._rooms.remainder(name)) is not None

    def _guarded_class(self, device: Device, names: Iterable[str]) -> str | None:
        """A garage door goes on asking first, whatever other name it is given."""
        classes = (class_by_name(device, [name], self._classes) for name in names if device.id in self.given)
        return next((each for each in classes if each in GUARDED_CLASSES), None)

    def _options(self, device: Device) -> dict[str, Any]:
        """Later overrides win, and aliases add up."""
        options: dict[str, Any] = {}
        names = [_key(name) for name in (device.name, device.id, *device.aliases)] if self._overrides else []
        earlier = self._memory.matched_names.get(device.id, ())
        matched: dict[str, str] = {}  # for each precaution, the name that calls for it
        for index, (patterns, override) in enumerate(self._overrides):
            # The rockers of a switch share its name as an alias. They can be moved or hidden by it, but not renamed.
            name, earlier_name = (
                _first_match(patterns, names[:2] if override.name else names),
                _first_match(patterns, earlier),
            )
            if not (name or earlier_name):
                continue
            self._used.add(index)
            stated = override.model_dump(exclude={"match"}, exclude_none=True)
            if name:
                options |= stated | {"aliases": (*options.get("aliases", device.aliases), *override.aliases)}
            for key in stated.keys() & _PRECAUTIONS:
                if stated[key] == _PRECAUTIONS[key]:
                    options[key], matched[key] = stated[key], earlier_name or name
                elif not name and options.get(key) == _PRECAUTIONS[key]:
                    del options[key]
        for key, name in matched.items():
            if options.get(key) == _PRECAUTIONS[key]:
                self._memory.note_name(device.id, name)
        return options


def _first_match(patterns: Sequence[str], names: Sequence[str]) -> str:
    return next((name for name in names for pattern in patterns if _matches(pattern, name)), "")


def as_kind(device: Device, kind: Kind) -> Device:
    if device.kind is kind or device.kind not in _SWITCHED:
        return device
    power: dict[Trait, Ability] = {trait: able for trait, able in device.abilities.items() if trait is Trait.POWER}
    return replace(device, kind=kind, abilities=power, device_class=None)
