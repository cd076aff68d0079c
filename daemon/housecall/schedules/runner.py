"""Runs each entry when its time comes, once. Shut-offs are left to `ShutOffRunner`."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from housecall.calls.refusal import Refusal
from housecall.languages.language import Language, phrase
from housecall.schedules.schedules import JUMP_S, Schedules
from housecall.schedules.shut_offs import shutting_steps
from housecall.schedules.wording import Wording
from housecall.store.schedules import Entry

log = logging.getLogger(__name__)
_LOOKS_EVERY_S = 0.5  # sleeping does not notice that the clock was set
_SAVES_AGAIN_EVERY_S = 10
_FURTHEST_SKIP_S = 31 * 86400


@dataclass(frozen=True, slots=True)
class RunnerCallbacks:
    is_ready: Callable[[Entry], bool]  # if not, it waits for as long as its grace lasts
    carry_out: Callable[[Entry], Awaitable[str | None]]  # returns what went wrong
    announce: Callable[[Entry, str], None]


class ScheduleRunner:
    def __init__(
        self, schedules: Schedules, callbacks: RunnerCallbacks, wording: Wording, language: Language, grace_s: float
    ) -> None:
        self._schedules, self._clock = schedules, schedules.clock
        self._callbacks = callbacks
        self._wording = wording
        self._language = language
        self._grace_s = grace_s
        self._booted_at = -math.inf  # by the wall clock

    async def run(self) -> None:
        schedules, clock = self._schedules, self._clock
        from_before = (
            set() if clock.is_settled() else {e.id for e in schedules.entries.values() if e.boot != clock.boot}
        )
        soonest = saved_at = -math.inf
        async with asyncio.TaskGroup() as group:
            while True:
                if self._has_jumped(clock.now()):
                    self._booted_at = clock.now() - clock.uptime()
                    await self._realign(self._booted_at)
                from_before = set() if from_before and clock.is_settled() else from_before
                if soonest <= clock.now() or schedules.changed.is_set():
                    for entry, is_noted in await self._claim(from_before):
                        group.create_task(self._carry_out(entry, is_noted))
                    schedules.changed.clear()
                    soonest = min((entry.due for entry in self._counting_down()), default=math.inf)
                if schedules.write_fault and clock.uptime() - saved_at > _SAVES_AGAIN_EVERY_S:
                    saved_at = clock.uptime()
                    await schedules.save_what_is_left()
                wait = soonest - clock.now()
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(wait, _LOOKS_EVERY_S) if wait > 0 else _LOOKS_EVERY_S / 5):
                        await schedules.changed.wait()

    async def note(self, entry: Entry, key: str, why: str = "") -> None:
        """Keeps it to be told at the next turn."""
        async with self._schedules.writing:
            await self._schedules.record({}, self._notices([entry], key, why))

    def _counting_down(self) -> list[Entry]:
        return [
            entry
            for entry in self._schedules.entries.values()
            if entry.paused_with is None and not shutting_steps(entry)
        ]

    def _has_jumped(self, now: float) -> bool:
        return abs(now - self._clock.uptime() - self._booted_at) > JUMP_S

    async def _realign(self, booted_at: float) -> None:
        """After the clock was set, ten minutes are still ten minutes, and seven o'clock is still seven."""
        async with self._schedules.writing:
            moved = (self._realigned(entry, booted_at) for entry in self._schedules.entries.values())
            if entries := {entry.id: entry for entry in moved if entry}:
                await self._schedules.record(entries, {})

    def _realigned(self, entry: Entry, booted_at: float) -> Entry | None:
        now, jump = self._clock.now(), booted_at - entry.booted_at
        if entry.boot == self._clock.boot:
            return entry.but(due=entry.due + jump, booted_at=booted_at) if abs(jump) > JUMP_S else None
        if entry.when.repeats and not entry.when.again:  # a clock that was far ahead must not put it off for years
            with suppress(Refusal):
                due = self._clock.next(entry.when, max(now, entry.last if entry.last < now + _FURTHEST_SKIP_S else now))
                return entry.but(due=due) if due < entry.due else None
        return None

    async def _claim(self, waiting: set[int]) -> list[tuple[Entry, bool]]:
        """Each is struck off before it runs. If we are killed in between, its notice is what remains.

        With each comes whether the disk has taken that in.
        """
        schedules = self._schedules
        async with schedules.writing:
            now = self._clock.now()
            due = [entry for entry in self._counting_down() if entry.due <= now and entry.id not in waiting]
            missed = [entry for entry in due if entry.due < now - self._grace_s]
            ready = [entry for entry in due if entry.due >= now - self._grace_s and self._callbacks.is_ready(entry)]
            if not (missed or ready) or self._has_jumped(now):
                return []
            # Of one that repeats, an earlier time may be lost while this one is still in its grace.
            later = ((entry, schedules.following(entry, now - self._grace_s)) for entry in missed)
            entries = {entry.id: following and following.but(last=entry.last) for entry, following in later}
            entries |= {entry.id: schedules.following(entry, now) for entry in ready}
            notices = self._notices(missed, "missed")
            untold = schedules.untold()  # an earlier "unsure" must make way, and still be told
            notices |= {schedules.new_id(): untold[-entry.id] for entry in ready if -entry.id in untold}
            notices |= {-entry.id: self._notice(entry, "unsure") for entry in ready}
            schedules.under_way |= {-entry.id for entry in ready}
            is_noted = await schedules.record(entries, notices, over=[*missed, *ready])
        for entry in missed:
            log.warning("The %s with the id %d was missed", entry.kind, entry.id)  # not its words: they are the user's
            self._callbacks.announce(entry, self._notice(entry, "missed"))
        return [(entry, is_noted) for entry in sorted(ready, key=lambda entry: (entry.due, entry.id))]

    async def _carry_out(self, entry: Entry, is_noted: bool) -> None:
        if is_noted or entry.kind != "command" or entry.when.repeats:
            fault = await self._callbacks.carry_out(entry)
        else:  # it could run again after each restart
            fault = self._language.say(phrase("schedule.not_noted"))
        async with self._schedules.writing:
            await self._schedules.record(
                {}, {-entry.id: None, **self._notices([entry] if fault else [], "failed", fault)}
            )
            self._schedules.under_way.discard(-entry.id)

    def _notices(self, entries: list[Entry], key: str, why: str | None = "") -> dict[int, str]:
        """None replaces another, but for those of what repeats every so many minutes."""
        schedules = self._schedules
        keys = [
            entry.id if entry.when.again or entry.id not in schedules.notices else schedules.new_id()
            for entry in entries
        ]
        return {new: self._notice(entry, key, why or "") for new, entry in zip(keys, entries, strict=True)}

    def _notice(self, entry: Entry, key: str, why: str = "") -> str:
        return self._language.say(phrase(f"schedule.{key}", entry=self._wording.past(entry), why=why))
