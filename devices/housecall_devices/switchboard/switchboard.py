"""The one object through which the daemon knows and works the home."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial

from housecall_devices.device import Device
from housecall_devices.driver import Announcement, Driver, Skipped
from housecall_devices.home import Home
from housecall_devices.link import Incoming, Link
from housecall_devices.memory import Memory
from housecall_devices.naming import GivenNames
from housecall_devices.orders import Delivery, Order
from housecall_devices.protocols.declared import declared_driver
from housecall_devices.protocols.homeassistant import HomeAssistant
from housecall_devices.protocols.protocol import Discovery, announcements
from housecall_devices.protocols.tasmota import Tasmota
from housecall_devices.protocols.zigbee2mqtt import Zigbee2Mqtt
from housecall_devices.settings import DeclaredDevice, DiscoverySettings, Override
from housecall_devices.switchboard.bridges import Bridges
from housecall_devices.switchboard.groups import Groups
from housecall_devices.switchboard.late_orders import LateOrders
from housecall_devices.switchboard.overrides import DeviceOverrides
from housecall_devices.switchboard.poller import StatePoller
from housecall_devices.switchboard.registry import DeviceRegistry
from housecall_devices.switchboard.sender import WAIT_SECONDS, Act, CommandSender
from housecall_devices.switchboard.short_names import ShortNames
from housecall_devices.switchboard.tracker import Listener, Tracker

_CONNECT_SECONDS = 5
_READ_SECONDS = 30


class Switchboard:
    def __init__(
        self,
        link: Link,
        *,
        devices: Sequence[DeclaredDevice] = (),
        discovery: DiscoverySettings | None = None,
        overrides: Sequence[Override] = (),
        given_names: Mapping[str, GivenNames] | None = None,
        floors: Mapping[str, Sequence[str]] | None = None,
        room_words: Mapping[str, str] | None = None,
        room_sorts: Mapping[str, str] | None = None,
        area: str | None = None,
        class_words: Mapping[str, str] | None = None,
        memory: Memory | None = None,
        wait_seconds: float = WAIT_SECONDS,
    ) -> None:
        self.link = link
        self.home = Home(floors=floors, memory=memory)
        self._short_names = ShortNames(self.home)
        own_rooms = [device.room for device in devices if device.room]
        own_rooms += [room for rooms in self.home.floors.values() for room in rooms]
        self._overrides = DeviceOverrides(
            overrides, own_rooms, room_words or {}, class_words or {}, given_names, room_sorts, area, self.home.memory
        )
        self._registry = DeviceRegistry(self._overrides)
        self._drivers: dict[str, Driver] = {}
        self._acts: dict[str, Act] = {}
        self._attached: dict[str, Device] = {}
        self._groups = Groups()
        self._tracker = Tracker(link, self.home)
        self._poller = StatePoller(link, self.home, self._tracker, self._drivers)
        self.late_orders = LateOrders(link, self.home)
        self._sender = CommandSender(
            link, self.home, self._tracker, self._groups, self._drivers, self._acts, self.late_orders, wait_seconds
        )
        self._take(Announcement("settings", [declared_driver(device) for device in devices]))
        discovery = discovery or DiscoverySettings()
        self._bridges = Bridges(link, discovery.zigbee2mqtt)
        for protocol in _protocols(discovery):
            for topic_filter, parts in protocol.filters.items():
                link.subscribe(topic_filter, partial(self._announced, protocol), parts)

    @property
    def fault(self) -> str | None:
        """What keeps devices out of reach although the broker is there."""
        return self._bridges.fault

    @property
    def skipped(self) -> list[Skipped]:
        unused = (", ".join(override.match) for override in self._overrides.unused)
        return self._registry.skipped + [Skipped(match, "settings", "the override matches nothing") for match in unused]

    @property
    def given_names(self) -> Mapping[str, GivenNames]:
        return self._overrides.given

    def only_names_a_room(self, name: str) -> bool:
        """A group of such a name is left out of the home."""
        return self._overrides.only_names_a_room(name)

    async def ready(self) -> bool:
        """Waits until what the broker retains has been read. False, soon, if the broker is not there."""
        return await self.link.wait_connected(_CONNECT_SECONDS) and await self.link.flush(_READ_SECONDS)

    async def apply(self, orders: Sequence[Order]) -> Delivery:
        """Publishes in the order of the calls, then waits briefly for the devices' reports."""
        return await self._sender.deliver(orders)

    async def refresh(self, devices: Iterable[Device]) -> None:
        """Asks those whose state is unknown, if they can be asked, and waits briefly. It changes nothing."""
        await self._poller.ask_now(devices, self._sender.wait_seconds)

    def listening(self, device_id: str, listener: Listener) -> AbstractContextManager[None]:
        """The listener gets each fresh report, and an empty one if the device goes offline."""
        return self._tracker.listening(device_id, listener)

    def attach(self, device: Device, act: Act) -> None:
        """Adds a device that is worked inside this process."""
        self._acts[device.id], self._attached[device.id] = act, device
        self._short_names.put(self._overrides.with_given_names(device))

    def give_names(self, given: Mapping[str, GivenNames]) -> None:
        """In place of all that were given before. A new room may also be found in other devices' names."""
        self._overrides.give(given)
        self._refit()
        for device in self._attached.values():
            self._short_names.put(self._overrides.with_given_names(device))

    def _refit(self) -> None:
        self.home.twin_rooms = self._overrides.twin_rooms
        for device_id in self._registry.ids:
            driver, before = self._registry.resolve(device_id), self._drivers.get(device_id)
            if not (driver and before and driver.device == before.device and not driver.is_shortcut):
                self._use(device_id, driver)
        self._settle_rooms()

    def _settle_rooms(self) -> None:
        if self.home.twin_rooms != self._overrides.twin_rooms:
            self._refit()

    def _announced(self, protocol: Discovery, incoming: Incoming) -> None:
        for announcement in announcements(protocol, incoming.topic, incoming.payload):
            self._take(announcement)

    def _take(self, announcement: Announcement) -> None:
        for device_id in self._registry.take(announcement):
            self._use(device_id, self._registry.resolve(device_id))
        self._settle_rooms()

    def _use(self, device_id: str, driver: Driver | None) -> None:
        self._groups.update(device_id, driver)
        if driver and not driver.is_shortcut:
            self._drivers[device_id] = driver
            self._short_names.put(driver.device)
            self._tracker.follow(device_id, driver)
            self._poller.ask_soon([device_id])
        elif self._drivers.pop(device_id, None):
            self._tracker.follow(device_id, None)
            self._short_names.remove(device_id)


def _protocols(settings: DiscoverySettings) -> list[Discovery]:
    return [
        *map(Zigbee2Mqtt, settings.zigbee2mqtt),
        *map(Tasmota, settings.tasmota),
        *map(HomeAssistant, settings.homeassistant),
    ]
