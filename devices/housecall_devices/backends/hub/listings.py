"""From an entity to a device with names that can be said, or to the reason why it is none."""

from collections.abc import Iterable, Mapping

from housecall_devices.announcement import Listing, Report, Skipped
from housecall_devices.backends.hub.controls import Controls
from housecall_devices.backends.hub.domains import DOMAINS
from housecall_devices.backends.hub.entity import HubEntity
from housecall_devices.backends.hub.registries import HubRegistries
from housecall_devices.device import Device, Kind
from housecall_devices.marks import entity_mark, mac_address, named_part_mark
from housecall_devices.naming import GUARDED_CLASSES, says_to_let_in, stands_alone, tidy
from housecall_devices.protocols.protocol import faulty

SOURCE = "hub"
SERVICES = ("todo", "weather")  # no devices, but of use if they are exposed

_NOT_EXPOSED = "it is not exposed: in Home Assistant, see Settings > Voice assistants > Expose"
_NO_ENTRY = "it has no unique id, so only an administrator's token can tell whether it is exposed"
_CLASS_BY_DOMAIN = {"script": "script", "humidifier": "humidifier", "water_heater": "water_heater"}
_OWN_DEVICE = "housecall_"  # as a daemon announces itself
_MAY_LET_IN = {
    **{domain: DOMAINS[domain][0] for domain in ("cover", "valve", "switch", "input_boolean", "button", "script")},
    **dict.fromkeys(("lock", "alarm_control_panel"), Kind.LOCK),
}


def device_id(entity_id: str) -> str:
    return f"{SOURCE}:{entity_id}"


class Lister:
    def __init__(self, registries: HubRegistries, entities: Mapping[str, HubEntity]) -> None:
        self._registries, self._entities = registries, entities

    def read(self, entity: HubEntity) -> tuple[Listing | Skipped | None, Report]:
        """None for what nobody would expect to find, such as the sun or an update."""
        if not self._registries.is_exposed(entity):
            return self._withheld(entity), {}
        if entity.domain in SERVICES or self._is_own(entity):
            return None, {}
        if entity.domain not in DOMAINS:
            return Skipped(entity.name, SOURCE, f"the domain {tidy(entity.domain)} is not supported"), {}
        kind, wire = DOMAINS[entity.domain]
        try:
            wire(controls := Controls(entity, self._registries))
        except (ValueError, ArithmeticError) as error:
            return faulty(entity.name, SOURCE, ValueError(error)), {}
        return self._listing(entity, kind, controls), controls.report

    def within(self, entity: HubEntity) -> list[str]:
        """The ids of all that a scene or a group works, through other groups too. Some may not have been loaded yet."""
        found = list(entity.texts("entity_id"))
        seen = {entity.id, *found}
        for entity_id in found:  # which grows meanwhile
            if inner := self._entities.get(entity_id):
                found += (new := [member for member in inner.texts("entity_id") if member not in seen])
                seen.update(new)
        return found

    def _withheld(self, entity: HubEntity) -> Skipped | None:
        entry = self._registries.entities.get(entity.id)
        if entity.domain not in (*DOMAINS, *SERVICES) or (entry and entry.entity_category) or self._is_own(entity):
            return None
        is_known = entry or self._registries.exposed_without_entry is not None
        return Skipped(entity.name, SOURCE, _NOT_EXPOSED if is_known else _NO_ENTRY)

    def _is_own(self, entity: HubEntity) -> bool:
        entry = self._registries.entities.get(entity.id)
        return bool(entry and entry.platform == "mqtt" and str(entry.unique_id).startswith(_OWN_DEVICE))

    def _listing(self, entity: HubEntity, kind: Kind, controls: Controls) -> Listing:
        entry, name = self._registries.entities.get(entity.id), entity.name
        aliases = self._aliases(entity)
        others = [self._entities.get(member) for member in entity.texts("entity_id")]
        worked = [other for other in others if other]
        guarded = [found for other in worked if (found := other.text("device_class")) in GUARDED_CLASSES]
        device_class = guarded[0] if guarded and kind in (Kind.COVER, Kind.VALVE) else _class_of(entity)
        # A group that is all that is exposed of its members has to stand for them.
        is_group = kind not in (Kind.SCENE, Kind.SENSOR, Kind.BINARY_SENSOR) and all(
            other and self._registries.is_exposed(other) for other in others
        )
        members = tuple(device_id(other.id) for other in worked) if is_group else ()
        device = Device(
            device_id(entity.id),
            name,
            kind,
            controls.abilities,
            self._registries.room_of(entity.id),
            aliases,
            device_class,
            SOURCE,
            in_everything=False if members else None,
            confirm=_is_named_to_let_in(kind, (name, *aliases)) or None,
            members=members,
        )
        hardware = (f"{SOURCE}:{entry.device_id}",) if entry and entry.device_id else ()
        asks_by_its_kind = kind is Kind.LOCK or device_class in GUARDED_CLASSES
        inner = () if asks_by_its_kind else filter(None, map(self._entities.get, self.within(entity)))
        also_works = tuple(self._outline(other) for other in inner if other.domain in _MAY_LET_IN)
        marks = self._marks(entity.id, kind)
        return Listing(device, hardware=hardware, marks=marks, is_named_by_user=True, also_works=also_works)

    def _outline(self, entity: HubEntity) -> Device:
        """Enough to tell whether it lets someone in. It need not be exposed."""
        kind, name, aliases = _MAY_LET_IN[entity.domain], entity.name, self._aliases(entity)
        confirm = _is_named_to_let_in(kind, (name, *aliases)) or None
        return Device(device_id(entity.id), name, kind, {}, None, aliases, _class_of(entity), SOURCE, confirm=confirm)

    def _aliases(self, entity: HubEntity) -> tuple[str, ...]:
        if not (entry := self._registries.entities.get(entity.id)):
            return ()
        own_name = tidy(entry.name or entry.original_name or "")
        aliases = [tidy(alias) for alias in entry.aliases if alias] + [own_name] * stands_alone(own_name)
        return tuple(alias for alias in dict.fromkeys(aliases) if alias and alias != entity.name)

    def _marks(self, entity_id: str, kind: Kind) -> tuple[str, ...]:
        entry = self._registries.entities.get(entity_id)
        if entry and entry.platform == "switch_as_x" and kind in (Kind.LIGHT, Kind.FAN):  # "show as", of a relay
            entry = self._registries.entities.get(str(entry.option("switch_as_x", "entity_id")))
        if not entry or entry.platform not in ("mqtt", "tasmota", "esphome"):
            return ()
        domain, device = entry.entity_id.partition(".")[0], self._registries.devices.get(entry.device_id or "")
        macs = [pair[1] for pair in (device.connections if device else ()) if len(pair) == 2 and pair[0] == "mac"]
        by_name = (named_part_mark(mac_address(mac), domain, entry.original_name or "") for mac in macs)
        return entity_mark(domain, str(entry.unique_id)), *by_name


def _class_of(entity: HubEntity) -> str | None:
    return entity.text("device_class") or _CLASS_BY_DOMAIN.get(entity.domain)


def _is_named_to_let_in(kind: Kind, names: Iterable[str]) -> bool:
    """Nothing but its name tells what a script or a button does."""
    return kind in (Kind.SCENE, Kind.BUTTON) and any(map(says_to_let_in, names))
