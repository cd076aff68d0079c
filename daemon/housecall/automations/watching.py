"""Notices when an automation's trigger comes about. Only a device's news counts."""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from housecall.automations.automations import Automations
from housecall.automations.triggers import AVAILABILITY, groups_of, holds
from housecall.functions.states import ACTIVE
from housecall.monitoring.changes import SETTLES_WITHIN_S, ChangeLog, state_of
from housecall.store.automations import Trigger
from housecall_devices.device import Device, Kind
from housecall_devices.switchboard import Switchboard

Chain = frozenset[int]  # the automations that led to a change
Fire = Callable[[int, str, Chain], None]  # gets the ids of the automation and of the device
_FOLLOWS_WITHIN_S = 120  # a garage door takes its time


@dataclass(slots=True, eq=False)
class _Watch:
    automation: int
    trigger: Trigger
    devices: tuple[str, ...]
    was: bool | None = None
    presumed: bool | None = None  # of a sleeping sensor that has not spoken yet
    settled_at: float = 0
    countdown: asyncio.TimerHandle | None = None

    def stop_counting(self) -> None:
        if self.countdown:
            self.countdown.cancel()
        self.countdown = None


@dataclass(slots=True)
class _Cause:
    chain: Chain
    until: float
    state: str | None
    changes_left: int


class TriggerWatcher:
    def __init__(
        self, automations: Automations, switchboard: Switchboard, changes: ChangeLog, idle_watts: float, fire: Fire
    ) -> None:
        self._automations, self._switchboard, self._home, self._changes = (
            automations,
            switchboard,
            switchboard.home,
            changes,
        )
        self._idle_watts, self._fire = idle_watts, fire
        self._by_automation: dict[int, list[_Watch]] = {}
        self._by_device: dict[str, list[_Watch]] = {}
        self._causes: dict[str, _Cause] = {}
        self._update_watches(were_stored=True)
        automations.watchers.append(self._update_watches)
        changes.watchers.append(self._note)

    def close(self) -> None:
        self._automations.watchers.remove(self._update_watches)
        self._changes.watchers.remove(self._note)
        for key in [*self._by_automation]:
            self._drop(key)

    def expect(self, devices: Iterable[Device], chain: Chain, within_s: float, changes: int) -> None:
        """The next `changes` of these devices are the work of `chain`, and so set none of it off again."""
        until = time.monotonic() + within_s + _FOLLOWS_WITHIN_S
        for device in devices:
            self._causes[device.id] = _Cause(chain, until, state_of(device, self._home), changes)

    def _update_watches(self, were_stored: bool = False) -> None:
        standing = {key: one.trigger for key, one in self._automations.by_id.items() if not one.paused}
        for key in [key for key, (first, *_) in self._by_automation.items() if standing.get(key) is not first.trigger]:
            self._drop(key)
        for key in standing.keys() - self._by_automation.keys():
            self._by_automation[key] = [_Watch(key, standing[key], group) for group in groups_of(standing[key])]
            for watch in self._by_automation[key]:
                self._begin(watch, were_stored)

    def _begin(self, watch: _Watch, was_stored: bool) -> None:
        for device_id in watch.devices:
            self._by_device.setdefault(device_id, []).append(watch)
        trigger, watch.was = watch.trigger, self._holds(watch)
        if watch.was is None and trigger.event in ACTIVE:
            last = self._changes.known.get(watch.devices[0])
            watch.presumed = bool(last and last.state in ACTIVE)
            watch.settled_at = time.monotonic() + SETTLES_WITHIN_S * was_stored
        elif watch.was and trigger.seconds and trigger.event != "done" and not was_stored:
            self._count_down(watch, watch.devices[0], frozenset())  # the garage is open now

    def _drop(self, key: int) -> None:
        for watch in self._by_automation.pop(key):
            watch.stop_counting()
            for device_id in watch.devices:
                self._by_device[device_id].remove(watch)

    def _note(self, device: Device, is_news: bool) -> None:
        chain = self._cause_of(device) if self._causes else frozenset()
        for watch in self._by_device.get(device.id, ()):
            if (now := self._holds(watch)) == watch.was or (now is None and is_news):  # a lock that is turning
                continue
            if watch.trigger.event in AVAILABILITY:
                self._note_availability(watch, device, now)
                continue
            before = watch.was
            if before is None and device.kind is Kind.BINARY_SENSOR and time.monotonic() >= watch.settled_at:
                before = watch.presumed
            watch.was, watch.presumed = now, None
            watch.stop_counting()
            if now and before is False and is_news and watch.automation not in chain:
                self._count_down(watch, device.id, chain)

    def _note_availability(self, watch: _Watch, device: Device, now: bool | None) -> None:
        """While its backend is away a device counts as there, and what is retained comes just after."""
        if watch.was is None:
            watch.settled_at = time.monotonic() + SETTLES_WITHIN_S
        watch.was = None if self._switchboard.outages([device]) else now
        watch.stop_counting()
        if watch.was and time.monotonic() >= watch.settled_at and self._switchboard.is_ready(device.id):
            self._count_down(watch, device.id, frozenset())

    def _holds(self, watch: _Watch) -> bool | None:
        has_held = bool(watch.was) and watch.countdown is None
        return holds(watch.trigger, watch.devices, self._home, self._idle_watts, has_held)

    def _count_down(self, watch: _Watch, device_id: str, chain: Chain) -> None:
        def fire() -> None:
            watch.countdown = None
            if not watch.trigger.seconds or (self._holds(watch) and self._switchboard.is_ready(device_id)):
                self._fire(watch.automation, device_id, chain)

        if watch.trigger.seconds:
            watch.countdown = asyncio.get_running_loop().call_later(watch.trigger.seconds, fire)
        else:
            fire()

    def _cause_of(self, device: Device) -> Chain:
        if (cause := self._causes.get(device.id)) is None:
            return frozenset()
        if (state := state_of(device, self._home)) and state != cause.state:
            cause.state, cause.changes_left = state, cause.changes_left - 1
        has_lapsed = time.monotonic() > cause.until
        if has_lapsed or not cause.changes_left:
            del self._causes[device.id]
        return frozenset() if has_lapsed else cause.chain
