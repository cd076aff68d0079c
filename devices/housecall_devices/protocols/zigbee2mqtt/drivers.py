"""Drivers for Zigbee devices, groups and scenes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from housecall_devices import naming
from housecall_devices.announcement import Skipped
from housecall_devices.device import SENSORS, Ability, Device, Kind, State, Trait
from housecall_devices.driver import Driver, Feed, Presence, json_message
from housecall_devices.marks import entity_mark
from housecall_devices.orders import Message
from housecall_devices.payload import Payload
from housecall_devices.protocols.zigbee2mqtt import controls
from housecall_devices.protocols.zigbee2mqtt.exposes import spoken_parts
from housecall_devices.protocols.zigbee2mqtt.listing import Feature, Group, Node, Scene
from housecall_devices.protocols.zigbee2mqtt.parts import Part
from housecall_devices.topics import check_topic

SOURCE = "zigbee2mqtt"

_ENVIRONMENT = ("temperature", "humidity", "illuminance", "pressure")
# The bridge ignores a command for a name that begins with "bridge", and cuts one short at a level "set" or "get".
_MISREAD = re.compile(r"^bridge|/[gs]et(?:/|$)")


def is_online(payload: Payload) -> bool | None:
    word = payload.table.get("state") if payload.text.startswith("{") else payload.text
    return {"online": True, "offline": False}.get(str(word))


@dataclass(frozen=True, slots=True)
class _Address:
    """A device or group, as the bridge knows it."""

    base: str
    friendly_name: str
    id: str
    hardware: str
    number: str  # a device's hardware address or a group's id, by which it also takes commands

    @property
    def topic(self) -> str:
        return check_topic(f"{self.base}/{self.friendly_name}")

    def driver(self, device: Device, part: Part, endpoint: str | None = None) -> Driver:
        topic = self.topic
        called = self.number if _MISREAD.search(self.friendly_name) else self.friendly_name
        inbox = check_topic("/".join(filter(None, (self.base, called, endpoint))))

        def encode(change: State, known: State) -> list[Message]:
            return [json_message(f"{inbox}/set", part.command(change, known))]

        return Driver(
            device,
            encode,
            [Feed(topic, lambda payload: part.read(payload.table))] if part.readers else (),
            [Presence(f"{self.base}/bridge/state", is_online), Presence(f"{topic}/availability", is_online)],
            queries=[json_message(f"{inbox}/get", dict.fromkeys(part.gettable, ""))] if part.gettable else (),
            hardware=[self.hardware],
            marks=self._marks(part),
        )

    def _marks(self, part: Part) -> list[str]:
        """By the unique ids that Zigbee2MQTT gives Home Assistant."""
        domain = "switch" if part.kind is Kind.VALVE else part.kind
        is_generic = part.kind in (*SENSORS, Kind.NUMBER, Kind.SELECT, Kind.BUTTON)
        names = part.keys[:1] if is_generic else ["_".join(filter(None, (domain, part.endpoint)))]
        return [entity_mark(domain, f"{self.number}_{name}_{self.base}") for name in names]

    def scenes(self, scenes: Sequence[Scene], endpoint: str | None = None) -> Iterator[Driver]:
        owner = naming.tidy(self.friendly_name)
        for scene in scenes:
            name = naming.tidy(scene.name or "")
            if name in ("", f"Scene {scene.id}"):  # as the bridge calls each one that was stored with no name
                name = f"{owner} scene {scene.id}"
            part = Part(Kind.SCENE, writers={Trait.TRIGGER: lambda *_, number=scene.id: {"scene_recall": number}})
            device_id = ":".join(filter(None, (self.id, endpoint, f"scene{scene.id}")))
            # The owner's name also puts it in the owner's room.
            aliases = (f"Scene {scene.id}" if name.startswith(f"{owner} scene ") else naming.with_part(owner, name),)
            device = Device(device_id, name, Kind.SCENE, {Trait.TRIGGER: Ability()}, aliases=aliases, source=SOURCE)
            yield self.driver(device, part, endpoint)


@dataclass(frozen=True, slots=True)
class NodeDrivers:
    items: list[Driver | Skipped]
    controls: Mapping[str | None, Device]  # by endpoint number; under None if there is only one


def node_drivers(base: str, node: Node) -> NodeDrivers:
    name = naming.tidy(node.friendly_name) or node.ieee_address
    if node.disabled or not node.definition:
        reason = "it is disabled" if node.disabled else "Zigbee2MQTT does not support it, or is still interviewing it"
        return NodeDrivers([Skipped(name, SOURCE, reason)], {})
    ieee = node.ieee_address
    address = _Address(base, node.friendly_name, f"{SOURCE}:{ieee}", f"zigbee:{ieee}", ieee)
    parts, left_out = spoken_parts(node.definition.exposes, name, node.definition.description or "")
    items: list[Driver | Skipped] = []
    worked: dict[str | None, list[Device]] = {}
    for part, (own_name, *aliases) in zip(parts, _names(name, parts), strict=True):
        device_id = ":".join(filter(None, (address.id, part.label.replace(" ", "_"), part.endpoint)))
        abilities = part.builder.abilities
        device = Device(device_id, own_name, part.kind, abilities, None, tuple(aliases), part.device_class, SOURCE)
        driver = address.driver(device, part)
        is_asleep = node.power_source == "Battery" and parts[0].kind in SENSORS
        items.append(replace(driver, queries=()) if is_asleep else driver)
        if part.kind not in SENSORS:
            worked.setdefault(part.endpoint, []).append(device)
    for endpoint in node.endpoints.values():
        items += address.scenes(endpoint.scenes, endpoint.name)
    if all(part.device_class == "battery" for part in parts):
        is_remote = "action" in left_out
        reason = "it is a remote, which only sends events" if is_remote else "it has no control or reading to speak of"
        items.append(Skipped(name, SOURCE, reason))
    elif left_out:
        items.append(Skipped(f"{name}: {', '.join(dict.fromkeys(left_out)):.300}", SOURCE, "settings and diagnostics"))
    return NodeDrivers(items, _by_endpoint(node, worked))


def _by_endpoint(node: Node, worked: dict[str | None, list[Device]]) -> dict[str | None, Device]:
    single = {endpoint: devices[0] for endpoint, devices in worked.items() if len(devices) == 1}
    if len(worked) == len(single) == 1:
        return {None: next(iter(single.values()))}
    return {number: single[each.name] for number, each in node.endpoints.items() if each.name and each.name in single}


def _names(name: str, parts: list[Part]) -> Iterator[tuple[str, ...]]:
    """The main feature takes the device's name. Other parts add theirs, and channels their side or number."""
    counts = Counter(part.label for part in parts)
    for part in parts:
        own, aliases = name, []
        if part.label != parts[0].label or part.device_class == "battery":
            is_measure = part.kind in SENSORS and parts[0].kind in SENSORS
            own = (naming.with_measure if is_measure else naming.with_part)(name, part.label)
        elif part.label in _ENVIRONMENT and (measure := naming.with_measure(name, part.label)).lower() != name.lower():
            aliases.append(measure)
        yield naming.channel_names(own, part.endpoint) if part.endpoint and counts[part.label] > 1 else (own, *aliases)


def group_drivers(base: str, group: Group, nodes: Mapping[str, NodeDrivers]) -> list[Driver | Skipped]:
    name = naming.tidy(group.friendly_name) or f"group {group.id}"
    # As Zigbee2MQTT names a group when it also announces it to Home Assistant.
    hardware = f"zigbee:{''.join(str(ord(letter)) for letter in base)}_{group.id}"
    address = _Address(base, group.friendly_name, f"{SOURCE}:{base}:group{group.id}", hardware, str(group.id))
    items: list[Driver | Skipped] = list(address.scenes(group.scenes))
    members = []
    for member in group.members:
        known = nodes[member.ieee_address].controls if member.ieee_address in nodes else {}
        members.append(known.get(None) or known.get(str(member.endpoint)))
    devices = [member for member in members if member]
    kinds = {device.kind for device in devices}
    if not devices or len(devices) < len(members):
        return [*items, Skipped(name, SOURCE, "it is a group that is empty, or has members that are not known")]
    if not (kinds <= {Kind.LIGHT, Kind.SWITCH} or kinds == {Kind.COVER}):
        return [*items, Skipped(name, SOURCE, "it is a group of other things than lights, switches or covers")]
    part = _group_part(Kind.LIGHT if Kind.LIGHT in kinds else devices[0].kind, devices)
    member_ids = tuple(dict.fromkeys(device.id for device in devices))
    device = Device(address.id, name, part.kind, part.builder.abilities, source=SOURCE, members=member_ids)
    return [*items, address.driver(replace(device, in_everything=False), part)]


def _group_part(kind: Kind, members: list[Device]) -> Part:
    """A group has no exposes of its own. It can do what any member can."""
    abilities = [(trait, able) for member in members for trait, able in member.abilities.items() if able.settable]
    names = {Trait.BRIGHTNESS: "brightness", Trait.KELVIN: "color_temp", Trait.POSITION: "position", Trait.TILT: "tilt"}
    features = {
        names[trait]: Feature(type="numeric", property=names[trait], access=3)
        for trait, _ in abilities
        if trait in names
    }
    if any(trait is Trait.COLOR for trait, _ in abilities):
        features["color_xy"] = Feature(type="composite", property="color", access=3)
    if whites := [able for trait, able in abilities if trait is Trait.KELVIN]:
        features["color_temp"].value_max = max(1e6 / (able.minimum or 2000) for able in whites)
        features["color_temp"].value_min = min(1e6 / (able.maximum or 6500) for able in whites)
    features["state"] = Feature(
        type="binary", property="state", access=3, value_on="ON", value_off="OFF", values=["OPEN", "CLOSE", "STOP"]
    )
    (controls.cover if kind is Kind.COVER else controls.light)(part := Part(kind), features)
    return part


def unwatched(items: Sequence[Driver | Skipped]) -> list[Driver | Skipped]:
    """The same, but offline only when their bridge is."""
    return [replace(item, presence=item.presence[:1]) if isinstance(item, Driver) else item for item in items]
