"""Tells a device's news from what it only repeats, and remembers when each last changed."""

import time
from collections.abc import Callable

from housecall.functions.states import ACTIVE, condition
from housecall.schedules.clock import Clock
from housecall.store.changes import LastChanges
from housecall_devices.device import Device, Kind
from housecall_devices.home import Home

SETTLES_WITHIN_S = 10  # of a device's return, or of the start: what comes first in that time may be old
_KEPT_FOR_S = 400 * 86400  # of a device that has gone
_ALIKE = {"opening": "open", "closing": None, "wet": "detected", "dry": "clear", "playing": "on"}


def state_of(device: Device, home: Home) -> str | None:
    """One word, or None while it is unknown or on its way."""
    word = condition(device, home.state(device))
    return _ALIKE.get(word or "", word)


class ChangeLog:
    def __init__(self, home: Home, clock: Clock, known: dict[str, LastChanges]) -> None:
        self.known = known
        self.is_unsaved = False
        self.watchers: list[Callable[[Device, bool], None]] = []  # get each device that reported, and if that is news
        self._home, self._clock = home, clock
        self._away: set[str] = set()
        self._returned: dict[str, float] = {}
        for device in home.devices:
            self.note(device.id, is_fresh=False)

    def note(self, device_id: str, is_fresh: bool) -> None:
        """For the switchboard's watchers."""
        if (device := self._home.get(device_id)) is None:
            return
        is_news = self._is_news(device, is_fresh)
        if device.kind is not Kind.SENSOR and (state := state_of(device, self._home)):
            self._record(device, state, is_news)
        for watcher in self.watchers:
            watcher(device, is_news)

    def to_be_saved(self) -> dict[str, LastChanges]:
        self.is_unsaved, oldest = False, self._clock.now() - _KEPT_FOR_S
        return {
            key: last
            for key, last in self.known.items()
            if self._home.get(key) or max(last.times.values(), default=0) > oldest
        }

    def _is_news(self, device: Device, is_fresh: bool) -> bool:
        if not self._home.is_available(device):
            self._away.add(device.id)
            return False
        if device.id in self._away:
            self._away.remove(device.id)
            self._returned[device.id] = time.monotonic()
        if not is_fresh:
            return False
        returned = self._returned.pop(device.id, None)
        return returned is None or time.monotonic() - returned > SETTLES_WITHIN_S

    def _record(self, device: Device, state: str, is_news: bool) -> None:
        last = self.known.get(device.id)
        if last and last.state == state:
            return
        times = {word: at for word, at in last.times.items() if word != state} if last else {}
        # A sensor that sleeps says nothing until something happens.
        if is_news and (last or (device.kind is Kind.BINARY_SENSOR and state in ACTIVE)):
            times[state] = round(self._clock.now())
        self.known[device.id] = LastChanges(state=state, times=times)
        self.is_unsaved = True
