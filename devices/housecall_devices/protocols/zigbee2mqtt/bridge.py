"""The bridge's lists of devices and groups, each of which is replaced whole when anything in it changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from housecall_devices.announcement import Announcement, Skipped
from housecall_devices.protocols.protocol import faulty
from housecall_devices.protocols.zigbee2mqtt import listing
from housecall_devices.protocols.zigbee2mqtt.drivers import SOURCE, NodeDrivers, group_drivers, node_drivers, unwatched
from housecall_devices.protocols.zigbee2mqtt.inversion import inverted
from housecall_devices.protocols.zigbee2mqtt.options import BridgeOptions, read_options


@dataclass(frozen=True, slots=True)
class _Listed:
    digest: int
    address: str
    built: NodeDrivers


class Zigbee2Mqtt:
    source = SOURCE

    def __init__(self, base: str) -> None:
        self._base = base
        self._nodes: dict[str, _Listed] = {}
        self._groups: list[listing.Group | Skipped] = []
        self._group_keys: set[str] = set()
        self._options = BridgeOptions()

    @property
    def filters(self) -> dict[str, list[str]]:
        return {f"{self._base}/bridge/{name}": [] for name in ("info", "devices", "groups")}

    def read(self, topic: str, data: bytes) -> Iterator[Announcement]:
        if topic.endswith("/devices"):
            yield from self._read_devices(data)
        elif topic.endswith("/info"):
            before, self._options = self._options, read_options(data)
            if before == self._options:
                return
            yield from map(self._announcement, self._nodes.values())
        else:
            self._groups = [_group(item) for item, _ in listing.items(data)]
        yield from self._announce_groups()

    def _read_devices(self, data: bytes) -> Iterator[Announcement]:
        unchanged = {node.digest: node for node in self._nodes.values()}
        nodes = [unchanged.get(digest) or self._node(item, digest) for item, digest in listing.items(data)]
        old, self._nodes = self._nodes, {node.address: node for node in nodes}
        for address in old.keys() - self._nodes.keys():
            yield Announcement(f"{self._base} {address}")
        for address, node in self._nodes.items():
            if old.get(address) is not node:
                yield self._announcement(node)

    def _announcement(self, node: _Listed) -> Announcement:
        items = node.built.items if self._options.availability.is_set_for(node.address) else unwatched(node.built.items)
        if self._options.invert_cover.is_set_for(node.address):
            items = inverted(items)
        return Announcement(f"{self._base} {node.address}", items)

    def _node(self, item: Any, digest: int) -> _Listed:
        try:
            node = listing.Node.model_validate(item)
            built = NodeDrivers([], {}) if node.type == "Coordinator" else node_drivers(self._base, node)
            return _Listed(digest, node.ieee_address, built)
        except ValueError as error:
            return _Listed(digest, str(digest), NodeDrivers([faulty(_name_of(item), SOURCE, error)], {}))

    def _announce_groups(self) -> Iterator[Announcement]:
        nodes = {address: node.built for address, node in self._nodes.items()}
        current = {}
        for index, group in enumerate(self._groups):
            if isinstance(group, Skipped):
                current[f"{self._base} item {index}"] = [group]
            elif group.friendly_name != "default_bind_group":
                try:
                    items = group_drivers(self._base, group, nodes)
                except ValueError as error:
                    items = [faulty(group.friendly_name, SOURCE, error)]
                if not all(self._options.availability.is_set_for(member.ieee_address) for member in group.members):
                    items = unwatched(items)
                if self._options.invert_group.is_set_for(str(group.id)):
                    items = inverted(items)
                current[f"{self._base} group {group.id}"] = items  # type: ignore[assignment]
        gone, self._group_keys = self._group_keys - current.keys(), set(current)
        yield from map(Announcement, gone)
        yield from (Announcement(key, items) for key, items in current.items())


def _name_of(item: Any) -> str:
    name = item.get("friendly_name") if isinstance(item, dict) else None
    return name if isinstance(name, str) else "an item of the list"


def _group(item: Any) -> listing.Group | Skipped:
    try:
        return listing.Group.model_validate(item)
    except ValueError as error:
        return faulty(_name_of(item), SOURCE, error)
