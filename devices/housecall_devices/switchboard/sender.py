"""Sends orders, and waits briefly to learn what came of them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial

from housecall_devices.device import Device, Kind, State, Trait
from housecall_devices.driver import Between, Driver, Report
from housecall_devices.home import Home
from housecall_devices.link import Link
from housecall_devices.link.link import LAST_LOOK_SECONDS
from housecall_devices.naming import GUARDED_CLASSES
from housecall_devices.orders import Delivery, Message, Order, Outcome, Status
from housecall_devices.protocols.protocol import explain
from housecall_devices.switchboard.confirmation import Confirmation
from housecall_devices.switchboard.groups import Groups
from housecall_devices.switchboard.late_orders import LateOrders
from housecall_devices.switchboard.tracker import Tracker

log = logging.getLogger(__name__)

Act = Callable[[State], Awaitable[bool]]

WAIT_SECONDS = 1.5
_SHORT_WAIT = 0.4  # the share of the wait for a device that was in the wanted state, and so may well say nothing
_ACT_SECONDS = 10
_MOMENTARY = (Trait.TURN, Trait.TRIGGER, Trait.MOTION, Trait.ACTIVITY, Trait.URL)


@dataclass(slots=True, eq=False)
class _Errand:
    confirmation: Confirmation
    status: Status | None = None
    is_sent: bool = False
    follows: "_Errand | None" = None  # the errand whose outcome stands for this one's

    @property
    def order(self) -> Order:
        return self.confirmation.order

    def outcome(self) -> Status:
        return self.status or (self.follows.outcome() if self.follows else self.confirmation.final())


@dataclass(slots=True)
class CommandSender:
    link: Link
    home: Home
    tracker: Tracker
    groups: Groups
    drivers: Mapping[str, Driver]
    acts: Mapping[str, Act]
    late_orders: LateOrders
    wait_seconds: float = WAIT_SECONDS
    _in_order: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def deliver(self, orders: Sequence[Order]) -> Delivery:
        async with self._in_order:
            if self.link.connected and any(_must_not_be_late(order.device) for order in orders):
                await self.link.confirm(self.wait_seconds)  # drops a silent link, as nothing written can be recalled
            errands = [_Errand(Confirmation(order, self.home.state(order.device))) for order in orders]
            messages = self._send(errands)
        self.late_orders.overtake(errand.order for errand in errands if errand.is_sent)
        _chain(errands)
        if messages and not await self._await_reports([errand for errand in errands if errand.is_sent]):
            messages = []
            self.late_orders.expect(map(self._conclude, errands))
        for errand in errands:
            if act := self.acts.get(errand.order.device.id):
                errand.status = await _run(act, errand.order)
        return Delivery(tuple(messages), tuple(map(self._conclude, errands)))

    def _send(self, errands: list[_Errand]) -> list[Message]:
        orders = [errand.order for errand in errands]
        carriers = self.groups.carriers([order for order in orders if self.home.is_available(order.device)])
        carried: dict[str, bool] = {}
        sent: list[Message] = []
        for errand in errands:
            device, change = errand.order.device, errand.order.change
            if device.id in self.acts:
                continue
            if not self.home.is_available(device):
                errand.status = Status.OFFLINE
            elif group := carriers.get(device.id):
                if group.device.id not in carried:
                    carried[group.device.id] = self._publish(group, change, sent)
                errand.is_sent = carried[group.device.id]
            elif driver := self.drivers.get(device.id):
                first = len(sent)
                errand.is_sent = self._publish(driver, change, sent)
                if {message.topic for message in sent[first:]} & {feed.topic for feed in driver.feeds}:
                    errand.status = Status.UNCONFIRMED  # our own command, coming back, would pass for its answer
            if not (errand.is_sent or errand.status is Status.OFFLINE):
                errand.status = Status.NOT_SENT
        return sent

    def _publish(self, driver: Driver, change: State, sent: list[Message]) -> bool:
        try:
            messages = driver.encode(change, self.home.believed(driver.device))
        except (ValueError, LookupError) as error:
            log.warning("Cannot make a command for %r: %s", driver.device.name, explain(error))
            return False
        for message in messages:
            if not self.link.publish(message):
                return False
            sent.append(message)
        return bool(messages)

    async def _await_reports(self, errands: list[_Errand]) -> bool:
        """False if the link proves to have been dead."""
        started = asyncio.get_running_loop().time()
        waiting = {
            errand for errand in errands if not (errand.status or errand.follows) and errand.confirmation.expected
        }
        changing = {errand for errand in waiting if not errand.confirmation.was_so_already}
        progress = asyncio.Event()

        def hear(errand: _Errand, report: Report) -> None:
            errand.confirmation.fresh |= report
            if not errand.status:
                errand.status = errand.confirmation.settled() if report else Status.NO_ANSWER
            if errand.status:
                waiting.discard(errand)
                changing.discard(errand)
            elif errand in waiting:
                changing.add(errand)
            progress.set()

        with ExitStack() as listeners:
            for errand in errands:
                listeners.enter_context(self.tracker.listening(errand.order.device.id, partial(hear, errand)))
            if not await self.link.confirm(self.wait_seconds) and not any(each.confirmation.fresh for each in errands):
                for errand in errands:
                    errand.status = Status.IN_DOUBT
                return False
            with suppress(TimeoutError):
                while waiting:
                    progress.clear()
                    async with asyncio.timeout_at(started + self.wait_seconds * (1 if changing else _SHORT_WAIT)):
                        await progress.wait()
            if waiting:
                await asyncio.sleep(LAST_LOOK_SECONDS)
        return True

    def _conclude(self, errand: _Errand) -> Outcome:
        order, status = errand.order, errand.outcome()
        if errand.is_sent and status is not Status.IN_DOUBT and self.home.get(order.device.id):
            lasting = {trait: value for trait, value in order.change.items() if trait not in _MOMENTARY}
            if (motion := order.change.get(Trait.MOTION)) in ("open", "close"):
                lasting[Trait.POSITION] = 100.0 if motion == "open" else 0.0
            self.home.assume(order.device.id, lasting)
        fresh = errand.confirmation.fresh.items()
        reported = {trait: value for trait, value in fresh if value is not None and not isinstance(value, Between)}
        return Outcome(order, status, errand.confirmation.before, self.home.state(order.device), reported)


def _must_not_be_late(device: Device) -> bool:
    """A door that unlocks an hour after it was asked to is worse than one round trip's delay."""
    return device.kind in (Kind.LOCK, Kind.VALVE) or device.device_class in GUARDED_CLASSES or bool(device.confirm)


def _chain(errands: list[_Errand]) -> None:
    """An order that a later one overtakes may never be reported, and is not waited for."""
    later: dict[tuple[str, Trait], _Errand] = {}
    for errand in reversed(errands):
        if errand.is_sent:
            traits = [Trait.POSITION if trait is Trait.MOTION else trait for trait in errand.order.change]
            keys = [(errand.order.device.id, trait) for trait in traits]
            errand.follows = next((later[key] for key in keys if key in later), None)
            later |= dict.fromkeys(keys, errand)


async def _run(act: Act, order: Order) -> Status:
    try:
        async with asyncio.timeout(_ACT_SECONDS):
            return Status.DONE if await act(order.change) else Status.NOT_SENT
    except Exception as error:
        log.warning("Could not work %r: %r", order.device.name, error)
        return Status.NOT_SENT
