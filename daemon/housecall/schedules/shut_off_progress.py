"""What is known of one device that a shut-off is to lock, close or switch off."""

from dataclasses import dataclass
from typing import Literal

from housecall.schedules.shut_offs import is_shut, shut_traits
from housecall.store.schedules import Step
from housecall_devices.device import State, Trait
from housecall_devices.orders import Outcome, Status

_BOUNCE_S = 1  # shut for less than this, a device has only repeated an old state
_FIRST_WAIT_S = 2
_LONGEST_WAIT_S = 60
_LONGEST_WAIT_IF_STUCK_S = 900  # spares the motor of a jammed lock
_TRAVEL_S = 60
_STATE_BELIEVED_AFTER_S = 60


@dataclass(slots=True)
class ShutOffProgress:
    """Times are the clock's uptime."""

    step: Step
    result: Literal["confirmed", "worked"] | None = None
    was_open: bool = False
    shut_since: float | None = None  # by its own report, after it was open
    is_or_was_shut: bool = False
    tries: int = 0
    next_try: float = 0
    has_failed: bool = False
    _is_moving: bool = False
    _silently_shut_since: float | None = None

    @property
    def traits(self) -> set[Trait]:
        return shut_traits(self.step.arguments)

    def hear(self, state: State, now: float) -> None:
        """After a fresh report of one of its `traits`."""
        if (shut := is_shut(self.traits, state)) is None or self.result:
            return
        if not shut:
            self.result = "worked" if self.shut_since is not None and now - self.shut_since >= _BOUNCE_S else None
            self.was_open, self.shut_since, self._silently_shut_since = True, None, None
        elif self.tries:
            self.result = "confirmed"
        elif self.was_open and self.shut_since is None:
            self.shut_since, self.is_or_was_shut = now, True

    def lose_touch(self) -> None:
        """It is tried as soon as it is back. Off and on again across a power cut is nobody's doing."""
        self.shut_since, self.next_try, self._silently_shut_since = None, 0, None

    def note(self, outcome: Outcome | None, now: float) -> None:
        """Of the latest try. There is none if the guard refused it."""
        status, was_moving = outcome.status if outcome else Status.NOT_SENT, self._is_moving
        self._is_moving, is_believed_shut = status is Status.UNDERWAY, False
        if outcome and status in (Status.DONE, Status.UNCONFIRMED):
            abilities = outcome.order.device.abilities
            can_confirm = any(abilities[trait].reported for trait in self.traits & abilities.keys())
            is_believed_shut = bool(is_shut(self.traits, outcome.after))
            if status is Status.DONE or not can_confirm or (is_believed_shut and self._has_stayed_shut(now)):
                self.result = self.result or "confirmed"
        self.tries -= status is Status.OFFLINE  # nothing went out
        is_on_its_way = self._is_moving and not (was_moving or self.has_failed)
        self.has_failed = not (self.result or is_believed_shut or is_on_its_way)
        longest = _LONGEST_WAIT_IF_STUCK_S if status in (Status.DIFFERENT, Status.UNDERWAY) else _LONGEST_WAIT_S
        wait = min(_FIRST_WAIT_S * 2 ** min(self.tries - 1, 10), longest)
        self.next_try = now + max(wait, _TRAVEL_S * self._is_moving) if status is not Status.OFFLINE else 0

    def _has_stayed_shut(self, now: float) -> bool:
        """Many devices report only a change. But what the broker retains may be stale, so that is given time."""
        if self._silently_shut_since is None:
            self._silently_shut_since = now
        return now - self._silently_shut_since >= _STATE_BELIEVED_AFTER_S
