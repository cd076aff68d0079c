"""Devices that are declared, or announced on the broker by a discovery protocol."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from housecall_devices.announcement import Announcement, Listing
from housecall_devices.backend import Receipt, Receiver
from housecall_devices.backends.mqtt.bridges import Bridges
from housecall_devices.backends.mqtt.follower import TopicFollower
from housecall_devices.backends.mqtt.groups import Groups
from housecall_devices.backends.mqtt.marks import command_marks
from housecall_devices.backends.mqtt.poller import StatePoller
from housecall_devices.device import Device, State
from housecall_devices.driver import Driver
from housecall_devices.link import Incoming, Link
from housecall_devices.orders import Message, Order, Problem, Status
from housecall_devices.protocols.declared import declared_driver
from housecall_devices.protocols.homeassistant import HomeAssistant
from housecall_devices.protocols.protocol import Discovery, announcements, explain
from housecall_devices.protocols.tasmota import Tasmota
from housecall_devices.protocols.zigbee2mqtt import Zigbee2Mqtt
from housecall_devices.settings import DeclaredDevice, DiscoverySettings

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 5
_READ_SECONDS = 30


class MqttBackend:
    kind = name = "broker"
    discovers = True

    def __init__(
        self, link: Link, devices: Sequence[DeclaredDevice] = (), discovery: DiscoverySettings | None = None
    ) -> None:
        self.link = link
        self._declared, self._discovery = devices, discovery or DiscoverySettings()
        self._drivers: dict[str, Driver] = {}
        self._groups = Groups()
        self._bridges = Bridges(link, self._discovery.zigbee2mqtt)
        self._has_read = False

    @property
    def connected(self) -> bool:
        return self.link.connected

    @property
    def is_ready(self) -> bool:
        return self._has_read and self.connected

    @property
    def problem(self) -> Problem | None:
        return self.link.problem

    @property
    def fault(self) -> str | None:
        return self.link.fault

    @property
    def bridge_fault(self) -> str | None:
        """What keeps devices out of reach although the broker is there."""
        return self._bridges.fault

    def start(self, receiver: Receiver) -> None:
        self._receiver = receiver
        self._follower = TopicFollower(self.link, receiver)
        self._poller = StatePoller(self.link, receiver, self._drivers)
        self._announce(Announcement("settings", [declared_driver(device) for device in self._declared]))
        for protocol in _protocols(self._discovery):
            for topic_filter, parts in protocol.filters.items():
                self.link.subscribe(topic_filter, partial(self._announced, protocol), parts)
        self.link.on_connect(self._connected)
        self.link.on_disconnect(receiver.disconnected)

    async def ready(self) -> bool:
        has_read = await self.link.wait_connected(_CONNECT_SECONDS) and await self.link.flush(_READ_SECONDS)
        self._has_read |= has_read
        return has_read

    def follow(self, device_id: str, listing: Listing | None) -> None:
        driver = listing if isinstance(listing, Driver) else None
        self._groups.update(device_id, driver)
        if driver and not driver.is_shortcut:
            self._drivers[device_id] = driver
            self._follower.follow(device_id, driver)
            self._poller.ask_soon([device_id])
        elif self._drivers.pop(device_id, None):
            self._follower.follow(device_id, None)

    def send(self, orders: Sequence[Order]) -> list[Receipt]:
        carriers = self._groups.carriers(orders)
        carried: dict[str, Receipt] = {}
        receipts = []
        for order in orders:
            if group := carriers.get(order.device.id):
                if group.device.id in carried:
                    receipt = Receipt(status=carried[group.device.id].status)
                else:
                    receipt = carried[group.device.id] = self._publish(group, order.change)
            else:
                receipt = self._publish(driver := self._drivers[order.device.id], order.change)
                if not receipt.status and {m.topic for m in receipt.messages} & {feed.topic for feed in driver.feeds}:
                    # Our own command, coming back, would pass for its answer.
                    receipt = replace(receipt, status=Status.UNCONFIRMED)
            receipts.append(receipt)
        return receipts

    async def confirm(self, timeout: float) -> bool:
        return await self.link.confirm(timeout)

    async def refresh(self, devices: Sequence[Device], timeout: float) -> None:
        await self._poller.ask_now(devices, timeout)

    def _connected(self) -> None:
        self._receiver.connected()
        if not self._has_read:
            self._first_reading = asyncio.create_task(self._read_what_is_retained())

    async def _read_what_is_retained(self) -> None:
        while self.connected and not self._has_read:
            await self.ready()

    def _announced(self, protocol: Discovery, incoming: Incoming) -> None:
        for announcement in announcements(protocol, incoming.topic, incoming.payload):
            self._announce(announcement)

    def _announce(self, announcement: Announcement) -> None:
        items = [
            replace(item, marks=(*item.marks, *command_marks(item))) if isinstance(item, Driver) else item
            for item in announcement.items
        ]
        self._receiver.announce(Announcement(announcement.key, items))

    def _publish(self, driver: Driver, change: State) -> Receipt:
        try:
            messages = driver.encode(change, self._receiver.home.believed(driver.device))
        except (ValueError, LookupError) as error:
            log.warning("Cannot make a command for %r: %s", driver.device.name, explain(error))
            return Receipt(status=Status.NOT_SENT)
        sent: list[Message] = []
        for message in messages:
            if not self.link.publish(message):
                return Receipt(sent, Status.NOT_SENT)
            sent.append(message)
        return Receipt(sent, None if sent else Status.NOT_SENT)


def _protocols(settings: DiscoverySettings) -> list[Discovery]:
    return [
        *map(Zigbee2Mqtt, settings.zigbee2mqtt),
        *map(Tasmota, settings.tasmota),
        *map(HomeAssistant, settings.homeassistant),
    ]
