"""Orders that were written to a server which then fell silent. If it was only frozen, it passes them on as it thaws.

MQTT 5's expiry is no help: it starts only once the broker has read the message.
"""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from housecall_devices.backend import Backend
from housecall_devices.home import Home
from housecall_devices.orders import Order, Outcome, Status
from housecall_devices.switchboard.confirmation import Confirmation

_LOOK_EVERY_SECONDS = 0.25
_LOOKS = 240  # a minute of the backend being back: devices may have to connect again, and then be asked


class LateOrders:
    def __init__(self, home: Home) -> None:
        self.watchers: list[Callable[[Sequence[Outcome]], None]] = []  # get those that turn out to have been done
        self._home = home
        self._awaited: dict[Backend, dict[str, Outcome]] = {}  # by device id
        self._timers: dict[Backend, asyncio.TimerHandle] = {}

    def expect(self, backend: Backend, outcomes: Iterable[Outcome]) -> None:
        awaited = self._awaited.setdefault(backend, {})
        awaited |= {outcome.order.device.id: outcome for outcome in outcomes if will_be_seen(outcome)}

    def overtake(self, orders: Iterable[Order]) -> None:
        """What a device does after a newer order says nothing of the older one."""
        for order in orders:
            for awaited in self._awaited.values():
                awaited.pop(order.device.id, None)

    def start_looking(self, backend: Backend) -> None:
        if timer := self._timers.pop(backend, None):
            timer.cancel()
        self._look(backend, _LOOKS)

    def _look(self, backend: Backend, looks_left: int) -> None:
        """At the state, not at fresh reports: the device may have answered before we were connected again."""
        if not (backend.connected and (awaited := self._awaited.get(backend))):
            return
        done = [outcome for outcome in map(self._as_done, awaited.values()) if outcome]
        self.overtake(outcome.order for outcome in done)
        if not looks_left:
            awaited.clear()
        elif awaited:
            later = asyncio.get_running_loop().call_later
            self._timers[backend] = later(_LOOK_EVERY_SECONDS, self._look, backend, looks_left - 1)
        for watcher in self.watchers if done else ():
            watcher(done)

    def _as_done(self, outcome: Outcome) -> Outcome | None:
        now = self._home.state(outcome.order.device)  # all of it from after the outage, when states were forgotten
        if not (status := Confirmation(outcome.order, outcome.before, dict(now)).settled()):
            return None
        return replace(outcome, status=status if status is Status.UNDERWAY else Status.DONE, after=now, reported=now)


def will_be_seen(outcome: Outcome) -> bool:
    """Whether it is in doubt, and the device's state would show that it had happened."""
    return outcome.status is Status.IN_DOUBT and not Confirmation(outcome.order, outcome.before).was_so_already
