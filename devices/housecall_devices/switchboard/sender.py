"""Sends orders, and waits briefly to learn what came of them."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial

from housecall_devices.announcement import Between, Report
from housecall_devices.backend import Backend, Receipt, outage_of
from housecall_devices.device import Device, Kind, State, Trait
from housecall_devices.home import Home
from housecall_devices.link.link import LAST_LOOK_SECONDS
from housecall_devices.naming import GUARDED_CLASSES
from housecall_devices.orders import UNSENT, Delivery, Order, Outage, Outcome, Status
from housecall_devices.switchboard.confirmation import Confirmation
from housecall_devices.switchboard.late_orders import LateOrders
from housecall_devices.switchboard.registry import Chosen
from housecall_devices.switchboard.tracker import Tracker

log = logging.getLogger(__name__)

Act = Callable[[State], Awaitable[bool]]

WAIT_SECONDS = 1.5
_SHORT_WAIT = 0.4  # the share of the wait for a device that was in the wanted state, and so may well say nothing
_ACT_SECONDS = 10
_MOMENTARY = (
    Trait.TURN,
    Trait.TRIGGER,
    Trait.MOTION,
    Trait.ACTIVITY,
    Trait.ROOMS,
    Trait.URL,
    Trait.PLAYBACK,
    Trait.TRACKS,
    Trait.MEDIA,
    Trait.MEDIA_TYPE,
    Trait.STREAM,
    Trait.STATION,
)


@dataclass(slots=True, eq=False)
class _PendingOrder:
    confirmation: Confirmation
    status: Status | None = None
    receipt: Receipt = field(default_factory=Receipt)
    is_sent: bool = False
    outage: Outage | None = None
    follows: "_PendingOrder | None" = None  # the order whose outcome stands for this one's

    @property
    def order(self) -> Order:
        return self.confirmation.order

    @property
    def awaits_answer(self) -> bool:
        return bool(self.receipt.answer and not self.receipt.answer.done())

    def outcome(self) -> Status:
        return self.status or (self.follows.outcome() if self.follows else self.confirmation.final())


@dataclass(slots=True)
class CommandSender:
    home: Home
    tracker: Tracker
    in_use: Mapping[str, Chosen]
    acts: Mapping[str, Act]
    late_orders: LateOrders
    wait_seconds: float = WAIT_SECONDS
    _in_order: dict[Backend, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    async def deliver(self, orders: Sequence[Order]) -> Delivery:
        batch = [_PendingOrder(Confirmation(order, self.home.state(order.device))) for order in orders]
        shares: dict[Backend, list[_PendingOrder]] = defaultdict(list)
        for pending in batch:
            if (chosen := self.in_use.get(pending.order.device.id)) and not chosen.listing.is_shortcut:
                shares[chosen.backend].append(pending)
            else:
                pending.status = Status.NOT_SENT
        if len(shares) == 1:  # with no task between, it goes out before anything else runs
            await self._deliver(*shares.popitem())
        else:
            await asyncio.gather(*(self._deliver(*share) for share in shares.items()))
        for pending in batch:
            if act := self.acts.get(pending.order.device.id):
                pending.status = await _run(act, pending.order)
        known = (pending for pending in batch if pending.status is not Status.IN_DOUBT)
        messages = tuple(message for pending in known for message in pending.receipt.messages)
        return Delivery(messages, tuple(map(self._conclude, batch)))

    async def _deliver(self, backend: Backend, batch: list[_PendingOrder]) -> None:
        async with self._in_order[backend]:
            if backend.connected and any(_must_not_be_late(pending.order.device) for pending in batch):
                await backend.confirm(self.wait_seconds)  # drops a silent link, as nothing written can be recalled
            self._send(backend, batch)
        sent = [pending for pending in batch if pending.is_sent]
        self.late_orders.overtake(pending.order for pending in sent)
        _chain(sent)
        if sent:
            await self._await_reports(backend, sent)
        for pending in batch:
            if pending.status is Status.IN_DOUBT or (pending.status is Status.NOT_SENT and not backend.connected):
                pending.outage = outage_of(backend)
        self.late_orders.expect(backend, [self._conclude(one) for one in sent if one.status is Status.IN_DOUBT])

    def _send(self, backend: Backend, batch: list[_PendingOrder]) -> None:
        for pending in batch:
            device = pending.order.device
            pending.confirmation.before = self.home.state(device)
            if not self.home.is_available(device):
                pending.status = Status.OFFLINE
            elif not ((chosen := self.in_use.get(device.id)) and chosen.backend is backend):  # gone in the meantime
                pending.status = Status.NOT_SENT
        going = [pending for pending in batch if not pending.status]
        for pending, receipt in zip(going, backend.send([pending.order for pending in going]), strict=True):
            pending.receipt, pending.status = receipt, receipt.status
            pending.is_sent = receipt.status not in UNSENT

    async def _await_reports(self, backend: Backend, batch: list[_PendingOrder]) -> None:
        started, progress = asyncio.get_running_loop().time(), asyncio.Event()

        def hear(pending: _PendingOrder, report: Report) -> None:
            pending.confirmation.fresh |= report
            if report or not pending.receipt.answer:  # of one that goes offline, the server's answer tells more
                _settle(pending, pending.confirmation.settled() if report else Status.NO_ANSWER)
            progress.set()

        def hear_answer(pending: _PendingOrder, answer: asyncio.Future[Status | None]) -> None:
            _settle(pending, answer.result() or pending.confirmation.accepted())
            progress.set()

        with ExitStack() as listeners:
            for pending in batch:
                listeners.enter_context(self.tracker.listening(pending.order.device.id, partial(hear, pending)))
                if answer := pending.receipt.answer:
                    answer.add_done_callback(callback := partial(hear_answer, pending))
                    listeners.callback(answer.remove_done_callback, callback)
            if not await backend.confirm(self.wait_seconds) and not any(each.confirmation.fresh for each in batch):
                for pending in batch:
                    pending.status = Status.IN_DOUBT
                return
            with suppress(TimeoutError):
                while seconds := max(map(self._patience, batch)):
                    progress.clear()
                    async with asyncio.timeout_at(started + seconds):
                        await progress.wait()
            if seconds:
                await asyncio.sleep(LAST_LOOK_SECONDS)
            for pending in batch:  # an answer's callback may not have run yet
                if (answer := pending.receipt.answer) and answer.done():
                    hear_answer(pending, answer)

    def _patience(self, pending: _PendingOrder) -> float:
        """How long after it was sent it is still worth waiting for."""
        confirmation = pending.confirmation
        if pending.status or pending.follows:
            return 0
        if pending.awaits_answer:
            return max(self.wait_seconds, pending.receipt.seconds)
        if not confirmation.expected:
            return 0
        return self.wait_seconds * (_SHORT_WAIT if confirmation.was_so_already and not confirmation.fresh else 1)

    def _conclude(self, pending: _PendingOrder) -> Outcome:
        order, status = pending.order, pending.outcome()
        if pending.is_sent and status not in (Status.IN_DOUBT, *UNSENT) and self.home.get(order.device.id):
            lasting = {trait: value for trait, value in order.change.items() if trait not in _MOMENTARY}
            if (motion := order.change.get(Trait.MOTION)) in ("open", "close"):
                lasting[Trait.POSITION] = 100.0 if motion == "open" else 0.0
            self.home.assume(order.device.id, lasting)
        fresh = pending.confirmation.fresh.items()
        reported = {trait: value for trait, value in fresh if value is not None and not isinstance(value, Between)}
        return Outcome(
            order, status, pending.confirmation.before, self.home.state(order.device), reported, pending.outage
        )


def _settle(pending: _PendingOrder, status: Status | None) -> None:
    """Reports that confirm only a part of an order wait for the server's answer, which may be a refusal."""
    if not (pending.status or (pending.awaits_answer and status is Status.UNCONFIRMED)):
        pending.status = status


def _must_not_be_late(device: Device) -> bool:
    """A door that unlocks an hour after it was asked to is worse than one round trip's delay."""
    return device.kind in (Kind.LOCK, Kind.VALVE) or device.device_class in GUARDED_CLASSES or bool(device.confirm)


def _chain(batch: list[_PendingOrder]) -> None:
    """An order that a later one overtakes may never be reported, and is not waited for."""
    later: dict[tuple[str, Trait], _PendingOrder] = {}
    for pending in reversed(batch):
        traits = [Trait.POSITION if trait is Trait.MOTION else trait for trait in pending.order.change]
        keys = [(pending.order.device.id, trait) for trait in traits]
        pending.follows = next((later[key] for key in keys if key in later), None)
        later |= dict.fromkeys(keys, pending)


async def _run(act: Act, order: Order) -> Status:
    try:
        async with asyncio.timeout(_ACT_SECONDS):
            return Status.DONE if await act(order.change) else Status.NOT_SENT
    except Exception as error:
        log.warning("Could not work %r: %r", order.device.name, error)
        return Status.NOT_SENT
