"""Sends each shut-off until its devices confirm it, however late, unless somebody has worked them since."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import product

from housecall.languages.language import Language, phrase
from housecall.schedules.schedules import Schedules
from housecall.schedules.shut_off_progress import ShutOffProgress
from housecall.schedules.shut_offs import is_shut, opens, shut_offs, shutting_steps
from housecall.schedules.wording import Wording
from housecall.store.schedules import Entry, Step
from housecall_devices.announcement import Report
from housecall_devices.orders import UNSENT, Outcome
from housecall_devices.switchboard import Switchboard

log = logging.getLogger(__name__)
_LOOKS_EVERY_S = 0.25  # only while there are shut-offs


@dataclass(frozen=True, slots=True)
class ShutOffCallbacks:
    send: Callable[[Entry, Sequence[Step], bool], Awaitable[Sequence[Outcome]]]  # with True, as a turn
    label_of: Callable[[Sequence[Step]], str | None]
    announce: Callable[[Entry, str], None]


@dataclass(slots=True)
class _Followed:
    entry: Entry
    devices: dict[str, ShutOffProgress]
    listeners: ExitStack = field(default_factory=ExitStack)
    since: float = field(default_factory=time.monotonic)
    due_since: float = math.inf  # as `since`
    was_sent: bool = False
    is_sending: bool = False
    is_late: bool = False


class ShutOffRunner:
    def __init__(
        self,
        schedules: Schedules,
        switchboard: Switchboard,
        callbacks: ShutOffCallbacks,
        wording: Wording,
        language: Language,
        grace_s: float,
    ) -> None:
        self._schedules, self._clock = schedules, schedules.clock
        self._switchboard, self._home = switchboard, switchboard.home
        self._callbacks = callbacks
        self._wording = wording
        self._language = language
        self._grace_s = grace_s
        self._followed: dict[int, _Followed] = {}
        self._news = asyncio.Event()

    async def run(self) -> None:
        self._schedules.watchers.append(self._update_followed)
        try:
            self._update_followed()
            async with asyncio.TaskGroup() as group:
                while True:
                    self._news.clear()
                    for key in list(self._followed):
                        if (one := self._followed.get(key)) and (devices := await self._look_at(one)):
                            one.is_sending = True
                            group.create_task(self._send(one, devices))
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_LOOKS_EVERY_S if self._followed else None):
                            await self._news.wait()
        finally:
            self._schedules.watchers.remove(self._update_followed)
            for one in self._followed.values():
                one.listeners.close()

    def note_orders(self, outcomes: Sequence[Outcome], asked_at: float) -> None:
        """Of a turn that is no end itself. It was asked for at that `time.monotonic`."""
        sent = [outcome.order for outcome in outcomes if outcome.status not in UNSENT]
        for order, one in product(sent, self._followed.values()):
            if not (progress := one.devices.get(order.device.id)) or not opens(progress.traits, order.change):
                continue
            if asked_at > (one.since if progress.is_or_was_shut else one.due_since):
                progress.result = progress.result or "worked"
                self._news.set()

    def _update_followed(self) -> None:
        """At once, since the command that a shut-off ends goes out as soon as that is stored."""
        entries = {entry.id: entry for entry in shut_offs(self._schedules.entries.values())}
        for key, one in list(self._followed.items()):
            if key in entries and entries[key].due == one.entry.due and len(entries[key].steps) <= len(one.entry.steps):
                one.entry = entries[key]
            else:
                self._followed.pop(key).listeners.close()
                self._schedules.unconfirmed.pop(key, None)
        for key in entries.keys() - self._followed.keys():
            devices = {device: ShutOffProgress(step) for device, step in shutting_steps(entries[key]).items()}
            one = self._followed[key] = _Followed(entries[key], devices)
            for device in devices:
                one.listeners.enter_context(self._switchboard.listening(device, partial(self._hear, one, device)))
        self._news.set()

    def _hear(self, one: _Followed, device_id: str, report: Report) -> None:
        progress, device = one.devices.get(device_id), self._home.get(device_id)
        if progress and not report:
            progress.lose_touch()
        elif progress and device and progress.traits & report.keys():
            progress.hear(self._home.state(device), self._clock.uptime())
            if not progress.tries and self._is_only_paused(device_id):
                progress.is_or_was_shut, progress.shut_since = False, None
        self._news.set()

    def _is_only_paused(self, device_id: str) -> bool:
        """After "off for a minute" it is we who switch it on again."""
        ends = (
            entry for entry in self._schedules.entries.values() if entry.ends and device_id not in shutting_steps(entry)
        )
        return any(device_id in step.devices for entry in ends for step in entry.steps)

    async def _look_at(self, one: _Followed) -> list[str]:
        """Returns the devices that are to be tried now."""
        is_due = one.entry.due <= self._clock.now() and not self._schedules.awaits_realigning(one.entry)
        reachable = []
        if is_due:
            one.due_since = min(one.due_since, time.monotonic())
        for device_id, progress in one.devices.items():
            device, is_ready = self._home.get(device_id), self._switchboard.is_ready(device_id)
            if is_ready and device and self._home.is_available(device):
                reachable.append(device_id)
                progress.was_open |= is_shut(progress.traits, self._home.state(device)) is False
                if is_due and progress.shut_since is not None:
                    progress.result = progress.result or "confirmed"
            else:
                progress.lose_touch()
                progress.has_failed |= is_due and (is_ready or self._switchboard.is_cut_off(device_id))
        if one.is_sending:
            return []
        async with self._schedules.writing:
            if self._followed.get(one.entry.id) is one:
                await self._keep_the_rest(one, is_due)
        is_any_ready = any(map(self._switchboard.is_ready, one.devices))
        if self._followed.get(one.entry.id) is not one or not (is_due and is_any_ready):
            return []
        waiting = [key for key, progress in one.devices.items() if not progress.result]
        now = self._clock.uptime()
        return [key for key in waiting if not one.was_sent or (key in reachable and one.devices[key].next_try <= now)]

    async def _keep_the_rest(self, one: _Followed, is_due: bool) -> None:
        """Strikes off the devices that are settled. Steps that shut nothing go on as an entry of their own."""
        schedules, entry = self._schedules, one.entry
        settled = {key: progress.result for key, progress in one.devices.items() if progress.result}
        steps = [step for step in entry.steps if not step.devices.keys() & settled]
        others = [step for step in steps if is_due and not step.devices.keys() & one.devices]
        one.is_late |= is_due and entry.due < self._clock.now() - self._grace_s
        if settled or others:
            notices = self._results(one, settled)
            one.devices = {key: progress for key, progress in one.devices.items() if key not in settled}
            entries = {entry.id: self._part(entry, [step for step in steps if step not in others])}
            if rest := self._part(entry, others):
                rest = rest.but(id=schedules.new_id())
                entries[rest.id] = rest
            await schedules.record(entries, notices, over=[] if entries[entry.id] else [entry])
        failed = [key for key, progress in one.devices.items() if progress.has_failed]
        if not failed:
            schedules.unconfirmed.pop(entry.id, None)
            return
        is_news, one.is_late = entry.id not in schedules.unconfirmed, True
        schedules.unconfirmed[entry.id] = text = self._text("unconfirmed", one.entry, failed)
        if is_news:
            log.warning("%s", text)
            await schedules.record({}, {entry.id: self._text("not_in_time", one.entry, failed)})

    def _results(self, one: _Followed, settled: Mapping[str, str]) -> dict[int, str | None]:
        """The notices. That all went as planned needs none."""
        entry, notices = one.entry, dict[int, str | None]()
        for result in ("worked", "confirmed") if one.is_late else ("worked",):
            if devices := [key for key in settled if settled[key] == result]:
                part = self._part(entry, [step for step in entry.steps if step.devices.keys() & devices]) or entry
                notices[self._schedules.new_id()] = text = self._text(result, part, devices)
                log.info("%s", text)
                self._callbacks.announce(entry, text)
        return notices | ({entry.id: None} if notices and len(settled) == len(one.devices) else {})

    async def _send(self, one: _Followed, devices: list[str]) -> None:
        if self._followed.get(one.entry.id) is not one:
            return
        is_first, one.was_sent = not one.was_sent, True
        tried = {key: one.devices[key] for key in devices}
        for progress in tried.values():
            progress.tries += 1
        # Giving a lamp its old level back switches it on, which is only for an end that comes on time.
        steps = one.entry.steps if is_first and not one.is_late else [progress.step for progress in tried.values()]
        outcomes = {each.order.device.id: each for each in await self._callbacks.send(one.entry, steps, is_first)}
        for key, progress in tried.items():
            progress.note(outcomes.get(key), self._clock.uptime())
        one.is_sending = False
        self._news.set()

    def _part(self, entry: Entry, steps: list[Step]) -> Entry | None:
        return entry.but(steps=steps, label=self._callbacks.label_of(steps) or entry.label) if steps else None

    def _text(self, key: str, entry: Entry, devices: list[str]) -> str:
        names = {device: name for step in entry.steps for device, name in step.devices.items()}
        names |= {device.id: device.spoken_name for device in filter(None, map(self._home.get, devices))}
        told = phrase(f"shut_off.{key}", entry=self._wording.past(entry), devices=[names[each] for each in devices])
        return self._language.say_all([told])
