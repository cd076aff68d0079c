"""What was set moving from each room, so that a bare "stop" can halt it, whatever has been said since."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.functions.catalog import Catalog
from housecall.functions.device_function import DeviceFunction
from housecall.functions.kinds import Stops, kinds_that
from housecall.guard.guard import Cleared, Guard
from housecall_devices.device import Kind, State, Trait
from housecall_devices.home import Home
from housecall_devices.orders import Order

LONGEST_TRAVEL_S = 60  # for a device that does not report that it is moving
_MOVING = ("opening", "closing", "cleaning", "returning")
_HALTED = kinds_that(lambda kind: kind.stops is Stops.WHILE_MOVING)
_ENDS = {"open": 100, "close": 0}


@dataclass(frozen=True, slots=True)
class _Journey:
    call: Call
    order: Order
    began: float
    was_reported: bool  # as under way or done, so that a later report of rest can be believed


class MotionTracker:
    def __init__(self, home: Home, catalog: Catalog, clock: Callable[[], float] = time.monotonic) -> None:
        self._home, self._catalog, self._clock = home, catalog, clock
        self._guard = Guard(home, catalog)
        self._journeys: dict[str, tuple[str | None, _Journey]] = {}  # by device, with the room that asked

    def note(self, calls: Sequence[Call], area: str | None) -> None:
        """Takes in the calls that a turn has run."""
        for call in (call for call in calls if _sets_moving(self._catalog.get(call.name))):
            [cleared] = self._guard.check([Call(call.name, call.arguments)], area, Evidence())
            for order in cleared.orders if isinstance(cleared, Cleared) else ():
                state = self._home.state(order.device)
                journey = _Journey(call, order, self._clock(), _is_moving(state) or _has_arrived(order, state))
                self._journeys[order.device.id] = area, journey

    def halts(self, area: str | None, last_calls: Sequence[Call], only_the_latest: bool) -> dict[str, Call]:
        """The calls that would halt what may still be moving, by device."""
        ours = [journey for asker, journey in self._journeys.values() if asker == area]
        latest = [journey for journey in ours if journey.call in last_calls]
        going = (one for one in (latest if only_the_latest else ours) if self._may_be_going(one, one in latest))
        return {journey.order.device.id: _halt(journey.order) for journey in going}

    def _may_be_going(self, journey: _Journey, is_latest: bool) -> bool:
        """Some motors report their destination as they set off, so the latest command is halted whatever they say."""
        order = journey.order
        if journey.call.name.startswith(("stop_", "pause_")) or not self._home.get(order.device.id):
            return False
        state = self._home.state(order.device)
        is_recent = self._clock() - journey.began < LONGEST_TRAVEL_S
        return _is_moving(state) or (
            is_recent and (is_latest or not (journey.was_reported or _has_arrived(order, state)))
        )


def _is_moving(state: State) -> bool:
    return state.get(Trait.MOTION, state.get(Trait.ACTIVITY)) in _MOVING


def _has_arrived(order: Order, state: State) -> bool:
    goal = order.change.get(Trait.POSITION, _ENDS.get(str(order.change.get(Trait.MOTION))))
    told = {"open": 100, "closed": 0}.get(str(state.get(Trait.MOTION)))
    return goal is not None and state.get(Trait.POSITION, told) == goal


def _halt(order: Order) -> Call:
    """A valve that is only ever open or shut is halted by shutting it."""
    device = order.device
    motion = device.abilities.get(Trait.MOTION)
    can_stop = motion and (not motion.choices or "stop" in motion.choices)
    verb = "close" if device.kind is Kind.VALVE and not can_stop else "stop"
    return Call(f"{verb}_{device.kind}", {"device": device.id})


def _sets_moving(function: object) -> bool:
    return isinstance(function, DeviceFunction) and all(kind in _HALTED for kind in function.kinds)
