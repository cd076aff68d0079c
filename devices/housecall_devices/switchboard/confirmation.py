"""Judging from a device's fresh reports what became of an order."""

from dataclasses import dataclass, field
from enum import Enum, auto

from housecall_devices import units
from housecall_devices.announcement import Between, Reading, Report
from housecall_devices.device import Ability, State, Trait, Value
from housecall_devices.levels import is_near
from housecall_devices.orders import Order, Status

_ACTIVITIES = {
    "start": ("cleaning",),
    "pause": ("paused", "idle"),
    "stop": ("idle", "paused", "docked", "returning"),
    "dock": ("docked",),
}
_PLAYBACKS = {"play": ("playing",), "pause": ("paused", "stopped"), "stop": ("stopped", "paused")}
_ENDS = {"open": 100.0, "close": 0.0}


class _Sign(Enum):
    THERE = auto()
    MOVING = auto()
    ELSEWHERE = auto()
    UNCLEAR = auto()


@dataclass(slots=True)
class Confirmation:
    order: Order
    before: State
    fresh: dict[Trait, Reading] = field(default_factory=dict)

    @property
    def expected(self) -> list[Trait]:
        return [trait for trait in self.order.change if self._reports(trait)]

    @property
    def was_so_already(self) -> bool:
        return all(self._sign(trait, self.before) is _Sign.THERE for trait in self.expected)

    def settled(self) -> Status | None:
        """The outcome, once no later report could improve on it."""
        if not self.expected:
            return Status.UNCONFIRMED
        if self.fresh.get(Trait.LOCKED) is Between.STUCK and Trait.JAMMED not in self.before:
            return Status.DIFFERENT
        signs = self._signs()
        # A lock gets there within the wait. A blind does not, and is best reported as soon as it moves.
        if _Sign.MOVING in signs and Trait.LOCKED not in self.order.change:
            return Status.UNDERWAY
        now = {**self.before, **self.fresh}
        if _Sign.THERE in signs and all(self._sign(trait, now) is _Sign.THERE for trait in self.expected):
            return Status.DONE if len(self.expected) == len(self.order.change) else Status.UNCONFIRMED
        return None

    def accepted(self) -> Status | None:
        """As `settled`, once a server that reports every change has taken the order."""
        if self.fresh:
            return self.settled()
        return Status.DONE if len(self.expected) == len(self.order.change) and self.was_so_already else None

    def final(self) -> Status:
        """The outcome when the wait is over."""
        if status := self.settled():
            return status
        signs = self._signs()
        if _Sign.MOVING in signs:
            return Status.UNDERWAY
        if _Sign.ELSEWHERE in signs:
            return Status.DIFFERENT
        # Many devices report only a change, so silence about no change is neither a failure nor a confirmation.
        return Status.UNCONFIRMED if self.fresh or self.was_so_already else Status.NO_ANSWER

    def _reports(self, trait: Trait) -> bool:
        abilities = self.order.device.abilities
        telling = (trait, Trait.POSITION) if trait is Trait.MOTION else (trait,)
        return any(each in abilities and abilities[each].reported for each in telling)

    def _signs(self) -> list[_Sign]:
        return [self._sign(trait, self.fresh) for trait in self.expected]

    def _sign(self, trait: Trait, seen: Report) -> _Sign:
        wanted, value = self.order.change[trait], seen.get(trait)
        if trait in (Trait.MOTION, Trait.POSITION):
            return self._travel(wanted, seen)
        if trait is Trait.PLAYBACK:
            return self._playback(wanted, seen)
        if trait is Trait.ROOMS:  # no vacuum tells where it is going
            return _Sign.THERE if seen.get(Trait.ACTIVITY) == "cleaning" else _Sign.UNCLEAR
        if value is None:
            return _Sign.UNCLEAR
        if value is Between.MOVING or (trait, wanted, value) == (Trait.ACTIVITY, "dock", "returning"):
            return _Sign.MOVING
        if trait is Trait.ACTIVITY:
            return _Sign.THERE if value in _ACTIVITIES[str(wanted)] else _Sign.ELSEWHERE
        if is_near(trait, wanted, value, self.order.device.abilities[trait]):
            return _Sign.THERE
        is_slow = trait in (Trait.ANGLE, Trait.TILT)
        return _Sign.MOVING if is_slow and _is_closer(wanted, value, self.before.get(trait)) else _Sign.ELSEWHERE

    def _playback(self, wanted: Value, seen: Report) -> _Sign:
        """A skip shows only in the title."""
        if wanted not in _PLAYBACKS:
            return _Sign.THERE if seen.get(Trait.TITLE) not in (None, self.before.get(Trait.TITLE)) else _Sign.UNCLEAR
        if (playback := seen.get(Trait.PLAYBACK)) is None:
            return _Sign.UNCLEAR
        return _Sign.THERE if playback in _PLAYBACKS[str(wanted)] else _Sign.ELSEWHERE

    def _travel(self, wanted: Value, seen: Report) -> _Sign:
        motion, position = seen.get(Trait.MOTION), seen.get(Trait.POSITION)
        is_moving = motion in ("opening", "closing")
        if wanted == "stop":
            return _Sign.ELSEWHERE if is_moving else _Sign.UNCLEAR if position is motion is None else _Sign.THERE
        goal = _ENDS[wanted] if isinstance(wanted, str) else units.number(wanted)
        start = self.before.get(Trait.POSITION)
        if is_moving:
            upwards = goal > start if isinstance(start, int | float) and goal != start else goal > 0
            is_unsure = start is None and 0 < goal < 100
            return _Sign.MOVING if is_unsure or upwards == (motion == "opening") else _Sign.ELSEWHERE
        if position is not None:
            if is_near(Trait.POSITION, goal, position, self.order.device.abilities.get(Trait.POSITION, Ability())):
                return _Sign.THERE
            # A motor often answers with where it still is, before it starts.
            return _Sign.MOVING if _is_closer(goal, position, start) else _Sign.UNCLEAR
        # "Open" is said of any position but 0, so it counts only where no position is to come.
        if (motion, goal) == ("closed", 0) or (motion, wanted, start) == ("open", "open", None):
            return _Sign.THERE
        return _Sign.ELSEWHERE if motion and start is None and isinstance(wanted, str) else _Sign.UNCLEAR


def _is_closer(goal: Reading, now: Reading, start: Reading) -> bool:
    if isinstance(goal, int | float) and isinstance(now, int | float) and isinstance(start, int | float):
        return abs(goal - now) < abs(goal - start)
    return False
