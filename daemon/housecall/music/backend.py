"""What the backends of one player each have in common."""

import asyncio
from collections.abc import Sequence

from housecall_devices.announcement import Announcement, Listing, Report
from housecall_devices.backend import Receipt, Receiver
from housecall_devices.device import Ability, Device, State, Trait
from housecall_devices.orders import Order, Problem, Status

PUT_BACK = "put_back"
SELF_DUCKING = "satellite"  # the source of players that turn their music down themselves, and speak at their volume
_REPORTED, _READ = Ability(reported=True), Ability(settable=False, reported=True)
ABILITIES = {
    Trait.PLAYBACK: Ability(reported=True, choices=("play", "pause", "stop", "next", "previous", "restart", PUT_BACK)),
    Trait.TRACKS: Ability(),
    Trait.VOLUME: Ability(reported=True, minimum=0, maximum=100),
    Trait.MUTED: _REPORTED,
    Trait.SHUFFLE: _REPORTED,
    Trait.REPEAT: Ability(reported=True, choices=("off", "one", "all")),
    Trait.MEDIA: Ability(),
    Trait.MEDIA_TYPE: Ability(),
    Trait.STREAM: Ability(),
    Trait.STATION: _REPORTED,
    **dict.fromkeys((Trait.TITLE, Trait.ARTIST, Trait.ALBUM), _READ),
}
_LONGEST_ORDER_S = 30  # the first may have to wait for a large library to be read


def tracks_skipped(change: State) -> int:
    tracks = change.get(Trait.TRACKS)
    return int(tracks) if isinstance(tracks, int | float) else 1


class PlayerBackend:
    kind = "player"
    discovers = False

    def __init__(self, device: Device) -> None:
        self.device = device
        self.name = f"player {device.name} ({device.room})" if device.room else f"player {device.name}"
        self.connected = True
        self.problem: Problem | None = None
        self.fault: str | None = None
        self._is_followed = False
        self._state: Report = {}

    @property
    def is_ready(self) -> bool:
        return self.connected

    def start(self, receiver: Receiver) -> None:
        self._receiver = receiver
        receiver.announce(Announcement(self.device.id, [Listing(self.device)]))

    async def ready(self) -> bool:
        return self.connected

    def follow(self, device_id: str, listing: Listing | None) -> None:
        self._is_followed = listing is not None
        self.report(self._state)

    def send(self, orders: Sequence[Order]) -> Sequence[Receipt]:
        if not self.connected:
            return [Receipt(status=Status.OFFLINE)] * len(orders)
        return [Receipt(answer=self.carry_out(order.change), seconds=_LONGEST_ORDER_S) for order in orders]

    async def confirm(self, timeout: float) -> bool:
        """Each order has an answer of its own."""
        return True

    async def refresh(self, devices: Sequence[Device], timeout: float) -> None:
        """It tells of every change unasked."""

    def read_ahead(self) -> None:
        """From now on its library is read as soon as it changes, so that no request waits for that."""

    def carry_out(self, change: State) -> asyncio.Future[Status | None]:
        """Reports the new state before it answers."""
        raise NotImplementedError

    def report(self, state: Report) -> None:
        """All of it: what is left out is no longer known. It confirms no order, as their answers do."""
        self._state = state
        if self._is_followed:
            self._receiver.report(self.device.id, {**dict.fromkeys(ABILITIES), **state}, is_fresh=False)
            self._receiver.set_available(self.device.id, self.problem is None)
