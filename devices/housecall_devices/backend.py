"""The contract of a source of devices. Names, rooms, twins and confirmation are the switchboard's, above it."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from housecall_devices.announcement import Announcement, Layout, Listing, Report
from housecall_devices.device import Device
from housecall_devices.home import Home
from housecall_devices.orders import Message, Order, Outage, Problem, Status

Listener = Callable[[Report], None]


@dataclass(frozen=True, slots=True)
class Receipt:
    """What became of one order, as far as its backend knows."""

    messages: Sequence[Message] = ()  # what went out for it. Of orders that share a message, only the first has it
    status: Status | None = None  # given if no report could change it, such as NOT_SENT
    # For a server that answers commands. A status is final, and None leaves the outcome to the device's reports.
    # Nobody cancels it, and it must not raise.
    answer: asyncio.Future[Status | None] | None = None
    seconds: float = 0  # how long that answer is worth waiting for, if longer than for a report


class Receiver(Protocol):
    """Where a backend takes its news."""

    @property
    def home(self) -> Home:
        """Only to be read."""

    def announce(self, announcement: Announcement) -> None:
        """Calls `Backend.follow` for each device that this changes, before it returns."""

    def lay_out(self, layout: Layout) -> None: ...

    def report(self, device_id: str, report: Report, is_fresh: bool) -> None:
        """Only for a device that is followed. What is not fresh, but read on connecting, confirms no order."""

    def set_available(self, device_id: str, available: bool) -> None:
        """Only for a device that is followed. One that is not available gets no order, and is said to be offline."""

    def set_loading(self, device_id: str, is_loading: bool) -> None:
        """For one that its server, which is starting, has yet to load. What is due for it waits, as for its backend."""

    def listening(self, device_id: str, listener: Listener) -> AbstractContextManager[None]: ...

    def connected(self) -> None: ...

    def disconnected(self) -> None:
        """Its devices stay, and count as available, but what was known of their state is forgotten."""


class Backend(Protocol):
    """It connects and reconnects by itself, for as long as whoever made it keeps it open."""

    @property
    def kind(self) -> str:
        """Its table of replies: one for each `Problem`, and `fell_silent` and `went_through` for orders in doubt."""

    @property
    def name(self) -> str:
        """Its own among the backends. The daemon's health shows its fault under this."""

    @property
    def discovers(self) -> bool:
        """Whether it may have devices that are not known while it is away."""

    @property
    def connected(self) -> bool: ...

    @property
    def is_ready(self) -> bool:
        """Whether it is connected, and has announced its devices."""

    @property
    def problem(self) -> Problem | None:
        """Why it is away. None also while the first attempt lasts."""

    @property
    def fault(self) -> str | None:
        """What keeps devices out of reach, in words, with what to do about it."""

    def start(self, receiver: Receiver) -> None:
        """Called once, before anything below."""

    async def ready(self) -> bool:
        """Waits until its devices and their state have been read. False, soon, if it is away."""

    def follow(self, device_id: str, listing: Listing | None) -> None:
        """One of its listings is in use, fitted to the home, or with None no longer. It reports what it knows of it."""

    def send(self, orders: Sequence[Order]) -> Sequence[Receipt]:
        """In this order, and now or never: nothing may wait for a later connection. One receipt for each."""

    async def confirm(self, timeout: float) -> bool:
        """Whether the connection carried what was just sent. A dead one is dropped, so that nothing arrives late."""

    async def refresh(self, devices: Sequence[Device], timeout: float) -> None:
        """Asks those whose state is unknown, if they can be asked. It changes nothing."""


def outage_of(backend: Backend) -> Outage:
    return Outage(backend.kind, backend.problem or "unreachable")
