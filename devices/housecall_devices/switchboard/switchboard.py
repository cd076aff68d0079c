"""The one object through which the daemon knows and works the home."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial

from housecall_devices.announcement import Announcement, Skipped
from housecall_devices.backend import Backend, Listener, outage_of
from housecall_devices.device import Device
from housecall_devices.home import Home
from housecall_devices.memory import Memory
from housecall_devices.naming import GivenNames
from housecall_devices.orders import Delivery, Order, Outage
from housecall_devices.settings import Override
from housecall_devices.switchboard.ducking import Ducking
from housecall_devices.switchboard.late_orders import LateOrders
from housecall_devices.switchboard.overrides import DeviceOverrides
from housecall_devices.switchboard.registry import Chosen, DeviceRegistry
from housecall_devices.switchboard.sender import WAIT_SECONDS, Act, CommandSender
from housecall_devices.switchboard.short_names import ShortNames
from housecall_devices.switchboard.tracker import Tracker


class _Receiver:
    """One backend's."""

    def __init__(
        self,
        tracker: Tracker,
        set_loading: Callable[[str, bool], None],
        announce: Callable[[Announcement], None],
        connected: Callable[[], None],
        disconnected: Callable[[], None],
    ) -> None:
        self.home, self.listening = tracker.home, tracker.listening
        self.report, self.set_available = tracker.report, tracker.set_available
        self.lay_out, self.set_loading = tracker.home.lay_out, set_loading
        self.announce, self.connected, self.disconnected = announce, connected, disconnected


class Switchboard:
    def __init__(
        self,
        backends: Iterable[Backend] = (),
        *,
        own_rooms: Iterable[str] = (),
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
        self.home = Home(floors=floors, memory=memory)
        self._short_names = ShortNames(self.home)
        own_rooms = [*own_rooms, *(room for rooms in self.home.floors.values() for room in rooms)]
        self._overrides = DeviceOverrides(
            overrides, own_rooms, room_words or {}, class_words or {}, given_names, room_sorts, area, self.home.memory
        )
        self._registry = DeviceRegistry(self._overrides)
        self.backends: list[Backend] = []
        self._in_use: dict[str, Chosen] = {}
        self._loading: set[str] = set()
        self._acts: dict[str, Act] = {}
        self._attached: dict[str, Device] = {}
        self._tracker = Tracker(self.home)
        self.watchers = self._tracker.watchers
        self.late_orders = LateOrders(self.home)
        self._sender = CommandSender(self.home, self._tracker, self._in_use, self._acts, self.late_orders, wait_seconds)
        self.ducking = Ducking(self.home, self._sender.deliver)
        for backend in backends:
            self.add(backend)

    def add(self, backend: Backend) -> None:
        self.backends.append(backend)
        news = (self._take, self.late_orders.start_looking, self._forget_states)
        backend.start(_Receiver(self._tracker, self._set_loading, *(partial(hear, backend) for hear in news)))

    @property
    def faults(self) -> dict[str, str | None]:
        return {backend.name: backend.fault for backend in self.backends}

    @property
    def has_source(self) -> bool:
        """Whether any backend that discovers devices is there."""
        return any(backend.discovers and backend.connected for backend in self.backends)

    def outages(self, devices: Iterable[Device] | None = None) -> list[Outage]:
        """Those that hide the state of these devices, or with None those that may hide whole devices."""
        if devices is None:
            backends = [backend for backend in self.backends if backend.discovers]
        else:
            backends = [
                one for device in filter(self.home.is_available, devices) for one in self._backends_of(device.id)
            ]
        return list(dict.fromkeys(outage_of(backend) for backend in backends if not backend.connected))

    def is_ready(self, device_id: str) -> bool:
        """Whether an order could go out now, or the device is known to be gone."""
        return device_id not in self._loading and all(backend.is_ready for backend in self._backends_of(device_id))

    def is_cut_off(self, device_id: str) -> bool:
        """Whether its backend has failed, and is not just starting."""
        return any(backend.problem for backend in self._backends_of(device_id))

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
        """Waits until every backend has been read, or is found to be away. False if devices may be missing for that."""
        backends = [*self.backends]  # a satellite's player may be added meanwhile
        are_ready = await asyncio.gather(*(backend.ready() for backend in backends))
        return all(is_ready or not backend.discovers for backend, is_ready in zip(backends, are_ready, strict=True))

    async def apply(self, orders: Sequence[Order]) -> Delivery:
        """Sends in the order of the calls, then waits briefly for the devices' reports."""
        return await self.ducking.deliver(orders)

    async def refresh(self, devices: Iterable[Device]) -> None:
        """Asks those whose state is unknown, if they can be asked, and waits briefly. It changes nothing."""
        shares: dict[Backend, list[Device]] = {}
        for device in devices:
            if chosen := self._in_use.get(device.id):
                shares.setdefault(chosen.backend, []).append(device)
        await asyncio.gather(*(backend.refresh(share, self._sender.wait_seconds) for backend, share in shares.items()))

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

    def _backends_of(self, device_id: str) -> list[Backend]:
        """Its own, or else all that may have it."""
        chosen = self._in_use.get(device_id)
        return [chosen.backend] if chosen else [backend for backend in self.backends if backend.discovers]

    def _set_loading(self, device_id: str, is_loading: bool) -> None:
        (self._loading.add if is_loading else self._loading.discard)(device_id)

    def _forget_states(self, backend: Backend) -> None:
        own = (chosen.listing for chosen in self._in_use.values() if chosen.backend is backend)
        self._tracker.forget(listing.device for listing in own if not listing.is_shortcut)

    def _refit(self) -> None:
        self.home.twin_rooms = self._overrides.twin_rooms
        for device_id in self._registry.ids:
            if (chosen := self._registry.resolve(device_id)) != self._in_use.get(device_id):
                self._use(device_id, chosen)
        self._settle_rooms()

    def _settle_rooms(self) -> None:
        if self.home.twin_rooms != self._overrides.twin_rooms:
            self._refit()

    def _take(self, backend: Backend, announcement: Announcement) -> None:
        for device_id in self._registry.take(backend, announcement):
            self._use(device_id, self._registry.resolve(device_id))
        self._settle_rooms()

    def _use(self, device_id: str, chosen: Chosen | None) -> None:
        before = self._in_use.pop(device_id, None)
        if before and not (chosen and chosen.backend is before.backend):
            before.backend.follow(device_id, None)
        if chosen and not chosen.listing.is_shortcut:
            self._short_names.put(chosen.listing.device)
            self._tracker.drop_lost_traits(chosen.listing.device)
        elif before and not before.listing.is_shortcut:
            self._short_names.remove(device_id)
        if chosen:
            self._in_use[device_id] = chosen
            chosen.backend.follow(device_id, chosen.listing)
