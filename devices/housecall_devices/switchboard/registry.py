"""Everything that has been announced, and which of it counts. Taking one in costs the same in a home of any size."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from housecall_devices import limits
from housecall_devices.device import Device, Trait, Value
from housecall_devices.driver import Announcement, Driver, Skipped
from housecall_devices.switchboard.overrides import DeviceOverrides
from housecall_devices.switchboard.parts import MOST_PARTS, fit_part, main_parts

log = logging.getLogger(__name__)

# Where a device is known in two ways, the earlier wins: a protocol's own topics tell more than their translation.
_PRECEDENCE = ("settings", "zigbee2mqtt", "tasmota", "homeassistant")
_TELLING_COMMANDS: dict[Trait, Value] = {Trait.POWER: False, Trait.MOTION: "close", Trait.LOCKED: True}


@dataclass(frozen=True, slots=True, eq=False)
class _Entry:
    key: str
    driver: Driver
    marks: tuple[str, ...]  # what it would share with the same device from another source

    @property
    def rank(self) -> int:
        return _PRECEDENCE.index(self.driver.device.source)


def _command_marks(driver: Driver) -> Iterator[str]:
    """Two descriptions are of one device if the same message switches it off, however that is spelt."""
    for trait, value in _TELLING_COMMANDS.items():
        if driver.device.can_set(trait):
            with suppress(ValueError, LookupError, RecursionError):
                message = driver.encode({trait: value}, {})[0]
                topic, payload = message.topic, message.payload
                if payload.startswith("{") and len(table := json.loads(payload)) == 1:
                    [(key, payload)] = table.items()
                    topic = f"{topic}/{key}"
                base, _, last = topic.removesuffix("/state").rpartition("/")
                yield f"{base}/{last.lower().replace('power1', 'power')} {str(payload).lower()}"
            return


class DeviceRegistry:
    def __init__(self, overrides: DeviceOverrides) -> None:
        self._overrides = overrides
        self._by_key: dict[str, list[_Entry]] = {}
        self._by_id: dict[str, list[_Entry]] = {}
        self._by_mark: dict[tuple[str, int], dict[_Entry, None]] = defaultdict(dict)
        self._refused: dict[str, list[Skipped]] = {}
        self._passed_over: dict[str, Skipped] = {}
        self._is_full = False

    @property
    def skipped(self) -> list[Skipped]:
        return [*(item for items in self._refused.values() for item in items), *self._passed_over.values()]

    @property
    def ids(self) -> list[str]:
        return list(self._by_id)

    def take(self, announcement: Announcement) -> list[str]:
        """Returns the ids of the devices that this may have changed."""
        key, items = announcement.key, announcement.items
        touched = self._by_key.pop(key, [])
        for entry in touched:
            self._remove(entry)
        told = self._refused.pop(key, [])
        drivers = [item for item in items if isinstance(item, Driver)]
        if items and self._has_room(len(drivers)):
            if skipped := [item for item in items if isinstance(item, Skipped)]:
                self._refused[key] = skipped
            for item in skipped:
                if item.is_fault and item not in told:
                    log.warning("Skipped %r from %s: %s", item.name, item.source, item.reason)
            touched += [self._add(key, driver) for driver in drivers]
        twins = [twin for entry in touched for twin in self._twins(entry)]
        parts = [part.id for entry in touched for part in self._parts(entry)]
        return list(dict.fromkeys([*(entry.driver.device.id for entry in (*touched, *twins)), *parts]))

    def resolve(self, device_id: str) -> Driver | None:
        """The driver to use for a device now, if any."""
        self._passed_over.pop(device_id, None)
        if device_id not in self._by_id:
            return None
        entry = min(self._by_id[device_id], key=lambda entry: entry.key)
        device, twins = entry.driver.device, self._twins(entry)
        if better := next((twin.driver.device for twin in twins if twin.rank < entry.rank), None):
            reason = f"it is the same device as {better.name} ({better.source})"
        else:
            twins_room = next((twin.driver.device.room for twin in twins if twin.driver.device.room), None)
            mains = [replace(one, room=one.room or twins_room) for one in main_parts(device, self._parts(entry))]
            if fitted := fit_part(replace(device, room=device.room or twins_room), mains, self._overrides):
                is_shortcut = bool(device.members) and self._overrides.only_names_a_room(fitted.name)
                return replace(entry.driver, device=fitted, is_shortcut=is_shortcut)
            reason = "it is hidden by an override"
        self._passed_over[device_id] = Skipped(device.name, device.source, reason)
        return None

    def _has_room(self, more: int) -> bool:
        announced = len(self._by_key) + len(self._refused)
        has_room = len(self._by_id) + more <= limits.DEVICES and announced < limits.ANNOUNCEMENTS
        if not has_room and not self._is_full:
            log.warning("Ignoring what is announced beyond %d devices", limits.DEVICES)
            self._is_full = True
        return has_room

    def _twins(self, entry: _Entry) -> list[_Entry]:
        ranks = [rank for rank in range(len(_PRECEDENCE)) if rank != entry.rank]
        return [twin for rank in ranks for mark in entry.marks for twin in self._by_mark.get((mark, rank), ())]

    def _parts(self, entry: _Entry) -> list[Device]:
        """What the same source tells of the same hardware."""
        groups = (self._by_mark.get((mark, entry.rank), ()) for mark in entry.driver.hardware)
        return list(dict.fromkeys(one.driver.device for group in groups if len(group) <= MOST_PARTS for one in group))

    def _add(self, key: str, driver: Driver) -> _Entry:
        entry = _Entry(key, driver, tuple({*driver.hardware, *_command_marks(driver)}))
        self._by_key.setdefault(key, []).append(entry)
        self._by_id.setdefault(driver.device.id, []).append(entry)
        for mark in entry.marks:
            self._by_mark[mark, entry.rank][entry] = None
        return entry

    def _remove(self, entry: _Entry) -> None:
        same_id = self._by_id[entry.driver.device.id]
        same_id.remove(entry)
        if not same_id:
            del self._by_id[entry.driver.device.id]
        for mark in entry.marks:
            del self._by_mark[mark, entry.rank][entry]
            if not self._by_mark[mark, entry.rank]:
                del self._by_mark[mark, entry.rank]
