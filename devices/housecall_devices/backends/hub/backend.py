"""Keeps a copy of Home Assistant's entities, and announces those that are exposed to its assistant."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Self

from housecall_devices.announcement import Announcement, Layout, Listing, Report, Skipped
from housecall_devices.backend import Receipt, Receiver
from housecall_devices.backends.hub.caller import ServiceCaller, service_command
from housecall_devices.backends.hub.connection import CommandRefused, HubConnection
from housecall_devices.backends.hub.entity import HubEntity
from housecall_devices.backends.hub.link import HubLink
from housecall_devices.backends.hub.listings import Lister, device_id
from housecall_devices.backends.hub.registries import DeviceEntry, HubRegistries
from housecall_devices.backends.hub.todo import TodoItems
from housecall_devices.device import Device
from housecall_devices.naming import tidy
from housecall_devices.orders import Order, Problem, Status

_READY_SECONDS = 20
_SETTLE_SECONDS = 0.2  # changes to a registry come in bursts
_ENTITIES_AT_A_TIME = 100
_REGISTRIES = ("entity", "device", "area", "floor")


class HubBackend:
    kind = name = "homeassistant"
    discovers = True

    def __init__(self, link: HubLink) -> None:
        self.link = link
        self.registries = HubRegistries()
        self.todo = TodoItems()
        self._entities: dict[str, HubEntity] = {}
        self._lister, self._caller = Lister(self.registries, self._entities), ServiceCaller(self.registries)
        self._announced: dict[str, Listing | Skipped] = {}  # these three are by entity id
        self._reports: dict[str, Report] = {}
        self._followed: set[str] = set()
        self._awaited: set[str] = set()  # entities whose state has not come yet
        self._groups_of: dict[str, set[str]] = {}  # for an entity, the scenes and groups that work it
        self._loaded: HubConnection | None = None  # once the states have come over it
        self._stale_registries: set[str] = set()
        self._stale_entries: set[str] = set()
        self._news = asyncio.Event()
        self._keeper: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._keeper:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])

    @property
    def connected(self) -> bool:
        return self.link.connected

    @property
    def is_ready(self) -> bool:
        return self.link.connected

    @property
    def problem(self) -> Problem | None:
        return self.link.problem

    @property
    def fault(self) -> str | None:
        return self.link.fault

    def exposed(self, domain: str) -> list[HubEntity]:
        return [each for each in self._entities.values() if each.domain == domain and self.registries.is_exposed(each)]

    async def call(self, entity_id: str, service: str, data: dict[str, Any], responds: bool = False) -> Any:
        """For an entity that is no device. Raises `HubFault` or `CommandRefused`."""
        if not ((entity := self._entities.get(entity_id)) and entity.is_available):
            raise CommandRefused("unavailable", f"{entity_id} is unavailable")  # and the call would succeed
        return (await self.link.send(service_command(entity_id, service, data, responds))).get("response")

    def start(self, receiver: Receiver) -> None:
        self._receiver = receiver
        self._keeper = asyncio.create_task(self.link.keep_connected(self._load, self._follow_registries, self._lost))

    async def ready(self) -> bool:
        return await self.link.wait_connected(_READY_SECONDS)

    def follow(self, device_id: str, listing: Listing | None) -> None:
        entity_id = device_id.partition(":")[2]
        if listing and not listing.is_shortcut:
            self._followed.add(entity_id)
            self._tell(entity_id, is_fresh=False)
        else:
            self._followed.discard(entity_id)

    def send(self, orders: Sequence[Order]) -> list[Receipt]:
        connection = self.link.connection if self.connected else None
        entities = (self._entities.get(order.device.id.partition(":")[2]) for order in orders)
        return [
            self._caller.send(connection, entity, order) if connection and entity else Receipt(status=Status.NOT_SENT)
            for order, entity in zip(orders, entities, strict=True)
        ]

    async def confirm(self, timeout: float) -> bool:
        return self.link.connection is not None and await self.link.connection.confirm(timeout)

    async def refresh(self, devices: Sequence[Device], timeout: float) -> None:
        """Home Assistant has told all that it knows."""

    async def _load(self, connection: HubConnection) -> None:
        self._stale_registries.clear()
        self._stale_entries.clear()
        for registry in _REGISTRIES:  # first, so that no change falls between
            command = {"type": "subscribe_events", "event_type": f"{registry}_registry_updated"}
            await connection.send(command, partial(self._registry_changed, registry))
        await self.registries.load(connection)
        self._awaited |= self._entities.keys() | self.registries.entities.keys()
        self._groups_of.clear()
        await connection.load({"type": "subscribe_entities"}, self._states_changed)
        self._review_awaited()
        self._loaded = connection
        await self._update_all()
        await connection.load({"type": "ping"})  # by its answer, the to-do items have come

    def _review_awaited(self) -> None:
        """While Home Assistant starts, what it has yet to load is offline and not gone."""
        for entity_id in [*self._awaited]:
            if self.registries.is_starting and self.registries.is_enabled(entity_id):
                self._receiver.set_loading(device_id(entity_id), True)
                if entity := self._entities.get(entity_id):
                    entity.state = "unavailable"
            else:
                self._stop_awaiting(entity_id)
                self._entities.pop(entity_id, None)

    def _stop_awaiting(self, entity_id: str) -> None:
        self._awaited.discard(entity_id)
        self._receiver.set_loading(device_id(entity_id), False)

    def _lost(self) -> None:
        if self._loaded:
            self._loaded = None
            self.todo.lose_subscriptions()
            self._reports.clear()
            self._receiver.disconnected()

    async def _follow_registries(self, connection: HubConnection) -> None:
        self._receiver.connected()
        connection.ended.add_done_callback(lambda _: self._news.set())
        while connection.is_open:
            await self._news.wait()
            await asyncio.wait([connection.ended], timeout=_SETTLE_SECONDS)
            self._news.clear()
            registries, entries = self._stale_registries, self._stale_entries
            self._stale_registries, self._stale_entries = set(), set()
            if registries & {"area", "floor"}:
                await self.registries.load_places(connection)
            if "device" in registries:
                await self.registries.load_devices(connection)
            await self.registries.load_entities(connection, sorted(entries))
            if registries:
                self._review_awaited()
                await self._update_all()
        raise connection.ended.result()

    def _registry_changed(self, registry: str, event: dict[str, Any]) -> None:
        data = event["data"]
        if registry == "device" and data.get("changes") and not data["changes"].keys() & DeviceEntry.model_fields:
            return
        self._stale_registries.add(registry)
        self._stale_entries.update(data[key] for key in ("entity_id", "old_entity_id") if key in data)
        self._news.set()

    def _states_changed(self, event: dict[str, Any]) -> None:
        added, changed, removed = event.get("a", {}), event.get("c", {}), event.get("r", ())
        for entity_id, state in added.items():
            with suppress(TypeError, ValueError, AttributeError):
                (entity := HubEntity(entity_id)).update(state, [])
                self._entities[entity_id] = entity
                self._stop_awaiting(entity_id)
        for entity_id in changed.keys() & self._entities.keys():
            change = changed[entity_id]
            self._entities[entity_id].update(change.get("+", {}), change.get("-", {}).get("a", []))
        for entity_id in removed:
            self._entities.pop(entity_id, None)
        if self._loaded:
            for entity_id in (*added, *changed, *removed):
                self._update(entity_id, is_fresh=True)
            # While Home Assistant starts, a scene is there long before the lock in it.
            for entity_id in {group for member in (*added, *removed) for group in self._groups_of.get(member, ())}:
                self._update(entity_id, is_fresh=False)
            if any(entity_id.startswith("lock.") for entity_id in (*added, *removed)):
                self._receiver.lay_out(self._layout())

    async def _update_all(self) -> None:
        for number, entity_id in enumerate([*(self._announced.keys() - self._entities.keys()), *self._entities], 1):
            self._update(entity_id, is_fresh=False)
            if number % _ENTITIES_AT_A_TIME == 0:
                await asyncio.sleep(0)
        self._receiver.lay_out(self._layout())

    def _update(self, entity_id: str, is_fresh: bool) -> None:
        entity = self._entities.get(entity_id)
        if self._loaded and entity_id.startswith("todo."):
            is_wanted = entity is not None and entity.is_available and self.registries.is_exposed(entity)
            self.todo.follow(self._loaded, entity_id, is_wanted)
        item, report = self._lister.read(entity) if entity else (None, {})
        is_news = report != self._reports.pop(entity_id, None)
        if entity and isinstance(item, Listing):
            self._reports[entity_id] = report
            for member in self._lister.within(entity):
                self._groups_of.setdefault(member, set()).add(entity_id)
        if has_changed := item != self._announced.pop(entity_id, None):
            self._receiver.announce(Announcement(entity_id, [item] if item else []))
        if item:
            self._announced[entity_id] = item
        if entity_id in self._followed and (is_fresh or not has_changed):  # or else `follow` has told it
            self._tell(entity_id, is_fresh and is_news)

    def _tell(self, entity_id: str, is_fresh: bool) -> None:
        if (report := self._reports.get(entity_id)) is not None and (entity := self._entities.get(entity_id)):
            self._receiver.set_available(device_id(entity_id), entity.is_available)
            self._receiver.report(device_id(entity_id), report, is_fresh and entity.is_available)

    def _layout(self) -> Layout:
        areas, floors = self.registries.areas.values(), self.registries.floors.values()
        locks = (entity for entity in self._entities.values() if entity.domain == "lock")
        return Layout(
            {
                name: [tidy(area.name) for area in areas if area.floor_id == floor.floor_id]
                for floor in floors
                for name in _tidied((floor.name, *floor.aliases))
            },
            {alias: tidy(area.name) for area in areas for alias in _tidied(area.aliases)},
            withholds_locks=not all(map(self.registries.is_exposed, locks)),
        )


def _tidied(names: Iterable[str]) -> Iterable[str]:
    return filter(None, map(tidy, names))
