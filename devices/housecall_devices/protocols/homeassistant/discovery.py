"""The discovery topics: one for each entity, or one for a device with all its components."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from housecall_devices import limits
from housecall_devices.announcement import Announcement, Skipped
from housecall_devices.driver import Driver
from housecall_devices.marks import mac_address
from housecall_devices.naming import tidy
from housecall_devices.payload import Payload
from housecall_devices.protocols.homeassistant import abbreviations
from housecall_devices.protocols.homeassistant.config import Config, expanded, listed
from housecall_devices.protocols.homeassistant.drivers import SOURCE, DeviceBlock, entity_driver
from housecall_devices.protocols.homeassistant.platforms import PLATFORMS
from housecall_devices.protocols.protocol import faulty

OWN_ORIGIN = "Housecall"  # of the daemons themselves: "everything off" must not reach a microphone's mute
_INHERITED = (
    *("availability", "availability_mode", "availability_template", "availability_topic"),
    *("payload_available", "payload_not_available", "command_topic", "state_topic"),
)


@dataclass(frozen=True, slots=True)
class _KeptMessage:
    """A message whose device block may be completed by another entity's."""

    data: bytes
    keys: tuple[str, ...]
    owner: DeviceBlock


class HomeAssistant:
    source = SOURCE

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._kept: dict[str, _KeptMessage] = {}
        self._topics: dict[str, set[str]] = defaultdict(set)  # by the identifier of their device
        self._owners: dict[str, DeviceBlock] = {}

    @property
    def filters(self) -> dict[str, list[str]]:
        return {
            f"{self._prefix}/+/{rest}": [f"{self._prefix}/{platform}/{rest}" for platform in ("device", *PLATFORMS)]
            for rest in ("+/config", "+/+/config")
        }

    def read(self, topic: str, data: bytes) -> Iterator[Announcement]:
        if not data:
            self._forget(topic)
            yield Announcement(topic)
            return
        if topic in self._kept and self._kept[topic].data == data:
            return  # as after every reconnection
        root = expanded(Payload(data, limits.ANNOUNCEMENT_BYTES).table)
        if root.get("migrate_discovery"):
            return
        if isinstance(origin := root.get("origin"), dict) and origin.get("name") == OWN_ORIGIN:
            yield from self.read(topic, b"")
            return
        keys, stated = _device_block(root.get("device") or {})
        known = next((self._owners[key] for key in keys if key in self._owners), DeviceBlock())
        owner = DeviceBlock(stated.name or known.name, stated.room or known.room, stated.hardware or known.hardware)
        announcement = Announcement(topic, self._items(topic, root, owner))
        self._forget(topic)
        if len(self._kept) < limits.ANNOUNCEMENTS:
            self._kept[topic] = _KeptMessage(data, keys, stated)
            for key in keys:
                self._topics[key].add(topic)
                self._owners[key] = owner
        yield announcement
        if owner != known:
            yield from self._complete_siblings(topic, keys, owner)

    def _complete_siblings(self, topic: str, keys: tuple[str, ...], new: DeviceBlock) -> Iterator[Announcement]:
        for sibling in sorted({other for key in keys for other in self._topics.get(key, ())} - {topic}):
            told = self._kept[sibling]
            owner = DeviceBlock(
                told.owner.name or new.name, told.owner.room or new.room, told.owner.hardware or new.hardware
            )
            if owner != told.owner:
                root = expanded(Payload(told.data, limits.ANNOUNCEMENT_BYTES).table)
                yield Announcement(sibling, self._items(sibling, root, owner))

    def _forget(self, topic: str) -> None:
        for key in told.keys if (told := self._kept.pop(topic, None)) else ():
            self._topics[key].discard(topic)
            if not self._topics[key]:
                del self._topics[key], self._owners[key]

    def _items(self, topic: str, root: dict[str, Any], owner: DeviceBlock) -> list[Driver | Skipped]:
        platform, _, place = topic.removeprefix(f"{self._prefix}/").removesuffix("/config").partition("/")
        if platform != "device":
            return [entity_driver(platform, place, Config(root), owner)]
        inherited = {key: root[key] for key in _INHERITED if key in root}
        items = list(_components(place, root.get("components") or {}, inherited, owner))
        for index, given in enumerate(listed(root.get("child_devices"))):
            child, (_, stated) = expanded(given), _device_block(given)
            own = DeviceBlock(stated.name or owner.name, stated.room or owner.room, owner.hardware)
            items += _components(f"{place}/{index}", child.get("components") or {}, inherited, own)
        return items


def _components(place: str, given: Any, inherited: dict[str, Any], owner: DeviceBlock) -> Iterator[Driver | Skipped]:
    for name, table in listed(list(expanded(given, {}).items())):
        try:
            component = expanded(table)
            if "availability" in component or "availability_topic" in component:
                shared = {key: inherited[key] for key in inherited.keys() - {"availability", "availability_topic"}}
            else:
                shared = inherited
            if not (platform := Config(component).text("platform")):
                raise ValueError("it has no platform")
        except ValueError as error:
            yield faulty(f"{owner.name or place} {name}", SOURCE, error)
            continue
        if len(component) > 1:  # the platform alone means that it is removed
            yield entity_driver(platform, f"{place}/{name}", Config(shared | component), owner)


def _device_block(given: Any) -> tuple[tuple[str, ...], DeviceBlock]:
    """The identifiers that tie entities to one device, and what is said of it."""
    block = Config(expanded(given, abbreviations.DEVICE))
    identifiers = [f"{item!s:.200}" for item in listed(block.table.get("identifiers"))]
    connections = [pair for pair in listed(block.table.get("connections")) if isinstance(pair, list) and len(pair) == 2]
    hardware = [mac_address(address) for kind, address in connections if kind == "mac"]
    for identifier in identifiers:
        if identifier.startswith("zigbee2mqtt_"):
            hardware.append(f"zigbee:{identifier.removeprefix('zigbee2mqtt_')}")
        elif re.fullmatch("[0-9A-F]{6}", identifier):  # Tasmota's older discovery: the end of the MAC
            hardware.append(f"tasmota:{identifier.lower()}")
        else:
            hardware.append(f"{SOURCE}:{identifier}")
    keys = dict.fromkeys([*identifiers, *(f"{kind!s:.50} {address!s:.50}" for kind, address in connections)])
    return tuple(keys), DeviceBlock(
        tidy(block.word("name", "")), tidy(block.word("suggested_area", "")), tuple(hardware)
    )
