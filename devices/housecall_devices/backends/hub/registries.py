"""What the user has told Home Assistant: areas, floors, names, aliases, and what is exposed to its assistant."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from housecall_devices.backends.hub.connection import HubConnection
from housecall_devices.backends.hub.entity import HubEntity
from housecall_devices.naming import tidy
from housecall_devices.protocols.protocol import explain

log = logging.getLogger(__name__)

# Home Assistant writes its decision down only when its own assistant first needs it. Until then, these are exposed.
_EXPOSED_DOMAINS = (
    *("climate", "cover", "fan", "humidifier", "light", "media_player"),
    *("scene", "switch", "todo", "vacuum", "water_heater"),
)
_EXPOSED_CLASSES = {
    "binary_sensor": ("door", "garage_door", "lock", "motion", "opening", "presence", "window"),
    "sensor": (
        *("aqi", "carbon_monoxide", "carbon_dioxide", "humidity"),
        *("pm10", "pm25", "temperature", "volatile_organic_compounds"),
    ),
}
_ENTRIES_AT_A_TIME = 500


class FloorEntry(BaseModel):
    floor_id: str
    name: str
    aliases: tuple[str, ...] = ()


class AreaEntry(BaseModel):
    area_id: str
    name: str
    aliases: tuple[str, ...] = ()
    floor_id: str | None = None


class DeviceEntry(BaseModel):
    id: str
    area_id: str | None = None
    parent_device_id: str | None = None
    identifiers: tuple[tuple[Any, ...], ...] = ()
    connections: tuple[tuple[Any, ...], ...] = ()


class EntityEntry(BaseModel):
    entity_id: str
    platform: str = ""
    unique_id: Any = None
    area_id: str | None = None
    device_id: str | None = None
    hidden_by: str | None = None
    disabled_by: str | None = None
    entity_category: str | None = None
    name: str | None = None
    original_name: str | None = None
    aliases: tuple[str | None, ...] = ()  # None stands for its computed name
    options: dict[str, dict[str, Any]] = {}

    def option(self, domain: str, name: str) -> Any:
        return self.options.get(domain, {}).get(name)


_Entry = TypeVar("_Entry", bound=BaseModel)


class HubRegistries:
    def __init__(self) -> None:
        self.floors: dict[str, FloorEntry] = {}
        self.areas: dict[str, AreaEntry] = {}
        self.devices: dict[str, DeviceEntry] = {}
        self.entities: dict[str, EntityEntry] = {}
        self.temperature_unit, self.time_zone = "°C", "UTC"
        self.is_starting = False  # it answers long before its integrations have loaded their entities
        self.exposed_without_entry: frozenset[str] | None = None  # only an administrator is told

    async def load(self, connection: HubConnection) -> None:
        await self.load_places(connection)
        await self.load_devices(connection)
        listed = await connection.load({"type": "config/entity_registry/list"})
        entries = {entry.entity_id: entry for entry in _parsed(EntityEntry, listed)}
        del listed
        # Only these answers have aliases.
        wanted = [key for key, entry in entries.items() if entry.option("conversation", "should_expose") is not False]
        self.entities = entries | await _entries(connection, wanted)
        self.exposed_without_entry = None
        if (await connection.send({"type": "auth/current_user"})).get("is_admin"):
            exposed = (await connection.load({"type": "homeassistant/expose_entity/list"}))["exposed_entities"]
            self.exposed_without_entry = frozenset(
                key for key, to in exposed.items() if to.get("conversation") and key not in entries
            )

    async def load_places(self, connection: HubConnection) -> None:
        commands = ("get_config", "config/floor_registry/list", "config/area_registry/list")
        config, floors, areas = [await answer for answer in [connection.send({"type": each}) for each in commands]]
        self.temperature_unit, self.time_zone = config["unit_system"]["temperature"], config["time_zone"]
        self.is_starting = config.get("state") in ("NOT_RUNNING", "STARTING")
        self.floors = {floor.floor_id: floor for floor in _parsed(FloorEntry, floors)}
        self.areas = {area.area_id: area for area in _parsed(AreaEntry, areas)}

    async def load_devices(self, connection: HubConnection) -> None:
        listed = await connection.load({"type": "config/device_registry/list"})
        self.devices = {device.id: device for device in _parsed(DeviceEntry, listed)}

    async def load_entities(self, connection: HubConnection, entity_ids: list[str]) -> None:
        entries = await _entries(connection, entity_ids)
        for entity_id in entity_ids:
            self.entities.pop(entity_id, None)
        self.entities |= entries

    def is_enabled(self, entity_id: str) -> bool:
        """Such an entity has a state by the end of Home Assistant's start, if only "unavailable"."""
        return entity_id in self.entities and not self.entities[entity_id].disabled_by

    def is_exposed(self, entity: HubEntity) -> bool:
        if not (entry := self.entities.get(entity.id)):
            return entity.id in (self.exposed_without_entry or ())
        if (decided := entry.option("conversation", "should_expose")) is not None:
            return decided is True
        if entry.hidden_by or entry.entity_category:
            return False
        return entity.domain in _EXPOSED_DOMAINS or entity.text("device_class") in _EXPOSED_CLASSES.get(
            entity.domain, ()
        )

    def room_of(self, entity_id: str | None, device_id: str | None = None) -> str | None:
        """The entity's area, else its device's, else that of the device's parent."""
        entry = self.entities.get(entity_id or "")
        device = self.devices.get((entry and entry.device_id) or device_id or "")
        parent = self.devices.get((device and device.parent_device_id) or "")
        return self.room_name(next((each.area_id for each in (entry, device, parent) if each and each.area_id), ""))

    def room_name(self, area_id: str) -> str | None:
        return tidy(self.areas[area_id].name) or None if area_id in self.areas else None


async def _entries(connection: HubConnection, entity_ids: list[str]) -> dict[str, EntityEntry]:
    entries: dict[str, EntityEntry] = {}
    for start in range(0, len(entity_ids), _ENTRIES_AT_A_TIME):
        some = entity_ids[start : start + _ENTRIES_AT_A_TIME]
        answer = await connection.load({"type": "config/entity_registry/get_entries", "entity_ids": some})
        entries |= {entry.entity_id: entry for entry in _parsed(EntityEntry, filter(None, answer.values()))}
    return entries


def _parsed(model: type[_Entry], items: Iterable[Any]) -> Iterator[_Entry]:
    faults = []
    for item in items:
        try:
            yield model.model_validate(item)
        except ValidationError as error:
            faults.append(error)
    if faults:
        log.warning("Ignored %d of the entries in Home Assistant's registry: %s", len(faults), explain(faults[0]))
