"""Everything that has been announced, and which of it counts. Taking one in costs the same in a home of any size."""

import logging
from collections import defaultdict
from dataclasses import dataclass, replace

from housecall_devices import limits
from housecall_devices.announcement import Announcement, Listing, Skipped
from housecall_devices.backend import Backend
from housecall_devices.device import Device
from housecall_devices.switchboard.overrides import DeviceOverrides
from housecall_devices.switchboard.parts import MOST_PARTS, fit_part, main_parts
from housecall_devices.switchboard.twins import with_facts_of, with_name_of

log = logging.getLogger(__name__)

# Where a device is known in two ways, the earlier wins: a protocol's own topics tell more than their translation.
_PRECEDENCE = ("settings", "zigbee2mqtt", "tasmota", "homeassistant", "hub")


@dataclass(frozen=True, slots=True)
class Chosen:
    backend: Backend
    listing: Listing  # fitted to the home


@dataclass(frozen=True, slots=True, eq=False)
class _Entry:
    backend: Backend
    key: str
    listing: Listing
    marks: tuple[str, ...]  # what it would share with the same device from another source

    @property
    def rank(self) -> int:
        source = self.listing.device.source
        return _PRECEDENCE.index(source) if source in _PRECEDENCE else len(_PRECEDENCE)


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

    def take(self, backend: Backend, announcement: Announcement) -> list[str]:
        """Returns the ids of the devices that this may have changed."""
        key, items = f"{backend.name} {announcement.key}", announcement.items
        touched = self._by_key.pop(key, [])
        for entry in touched:
            self._remove(entry)
        told = self._refused.pop(key, [])
        listings = [item for item in items if isinstance(item, Listing)]
        if items and self._has_room(len(listings)):
            if skipped := [item for item in items if isinstance(item, Skipped)]:
                self._refused[key] = skipped
            for item in skipped:
                if item.is_fault and item not in told:
                    log.warning("Skipped %r from %s: %s", item.name, item.source, item.reason)
            touched += [self._add(backend, key, listing) for listing in listings]
        twins = [twin for entry in touched for twin in self._twins(entry)]
        parts = [part.id for entry in touched for part in self._parts(entry)]
        return list(dict.fromkeys([*(entry.listing.device.id for entry in (*touched, *twins)), *parts]))

    def resolve(self, device_id: str) -> Chosen | None:
        """The listing to use for a device now, if any."""
        self._passed_over.pop(device_id, None)
        if device_id not in self._by_id:
            return None
        entry = min(self._by_id[device_id], key=lambda entry: entry.key)
        device, twins = entry.listing.device, self._twins(entry)
        if better := next((twin.listing.device for twin in twins if twin.rank < entry.rank), None):
            reason = f"it is the same device as {better.name} ({better.source})"
        else:
            if fitted := self._fit(entry, twins):
                is_shortcut = bool(device.members) and self._overrides.only_names_a_room(fitted.name)
                return Chosen(entry.backend, replace(entry.listing, device=fitted, is_shortcut=is_shortcut))
            reason = "it is hidden by an override"
        self._passed_over[device_id] = Skipped(device.name, device.source, reason)
        return None

    def _fit(self, entry: _Entry, twins: list[_Entry]) -> Device | None:
        announced = device = entry.listing.device
        twins_room = next((twin.listing.device.room for twin in twins if twin.listing.device.room), None)
        mains = [replace(one, room=one.room or twins_room) for one in main_parts(device, self._parts(entry))]
        if named := next((twin.listing.device for twin in twins if twin.listing.is_named_by_user), None):
            device = with_facts_of(named, device)
        if any(map(self._overrides.lets_in, entry.listing.also_works)):
            device = replace(device, confirm=True)
        fitted = fit_part(replace(device, room=device.room or twins_room), mains, self._overrides)
        return with_name_of(named, announced, fitted, self._overrides) if named and fitted else fitted

    def _has_room(self, more: int) -> bool:
        announced = len(self._by_key) + len(self._refused)
        has_room = len(self._by_id) + more <= limits.DEVICES and announced < limits.ANNOUNCEMENTS
        if not has_room and not self._is_full:
            log.warning("Ignoring what is announced beyond %d devices", limits.DEVICES)
            self._is_full = True
        return has_room

    def _twins(self, entry: _Entry) -> list[_Entry]:
        ranks = [rank for rank in range(len(_PRECEDENCE) + 1) if rank != entry.rank]
        return [twin for rank in ranks for mark in entry.marks for twin in self._by_mark.get((mark, rank), ())]

    def _parts(self, entry: _Entry) -> list[Device]:
        """What the same source tells of the same hardware."""
        groups = (self._by_mark.get((mark, entry.rank), ()) for mark in entry.listing.hardware)
        return list(dict.fromkeys(one.listing.device for group in groups if len(group) <= MOST_PARTS for one in group))

    def _add(self, backend: Backend, key: str, listing: Listing) -> _Entry:
        entry = _Entry(backend, key, listing, tuple({*listing.hardware, *listing.marks}))
        self._by_key.setdefault(key, []).append(entry)
        self._by_id.setdefault(listing.device.id, []).append(entry)
        for mark in entry.marks:
            self._by_mark[mark, entry.rank][entry] = None
        return entry

    def _remove(self, entry: _Entry) -> None:
        same_id = self._by_id[entry.listing.device.id]
        same_id.remove(entry)
        if not same_id:
            del self._by_id[entry.listing.device.id]
        for mark in entry.marks:
            del self._by_mark[mark, entry.rank][entry]
            if not self._by_mark[mark, entry.rank]:
                del self._by_mark[mark, entry.rank]
