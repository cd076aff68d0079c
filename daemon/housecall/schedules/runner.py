"""Runs each entry when its time comes, once."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from housecall.calls.refusal import Refusal
from housecall.languages.language import Language, phrase
from housecall.schedules.book import Book
from housecall.schedules.wording import Wording
from housecall.store.schedules import Entry

log = logging.getLogger(__name__)
_LOOKS_EVERY_S = 0.5  # sleeping does not notice that the clock was set
_JUMP_S = 1
_FURTHEST_SKIP_S = 31 * 86400


@dataclass(frozen=True, slots=True)
class Outlets:
    is_ready: Callable[[Entry], bool]  # if not, it waits for as long as its grace lasts
    carry_out: Callable[[Entry], Awaitable[str | None]]  # returns what went wrong
    announce: Callable[[Entry, str], None]


class Runner:
    def __init__(self, book: Book, outlets: Outlets, wording: Wording, language: Language, grace_s: float) -> None:
        self._book, self._clock = book, book.clock
        self._outlets = outlets
        self._wording = wording
        self._language = language
        self._grace_s = grace_s
        self._booted_at = -math.inf  # by the wall clock

    async def run(self) -> None:
        book, clock = self._book, self._clock
        from_before = set() if clock.is_settled() else {e.id for e in book.entries.values() if e.boot != clock.boot}
        soonest = -math.inf
        async with asyncio.TaskGroup() as group:
            while True:
                if self._has_jumped(clock.now()):
                    self._booted_at = clock.now() - clock.uptime()
                    await self._realign(self._booted_at)
                from_before = set() if from_before and clock.is_settled() else from_before
                if soonest <= clock.now() or book.changed.is_set():
                    for entry in await self._claim(from_before):
                        group.create_task(self._carry_out(entry))
                    book.changed.clear()
                    soonest = min((e.due for e in book.entries.values() if e.paused_with is None), default=math.inf)
                wait = soonest - clock.now()
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(wait, _LOOKS_EVERY_S) if wait > 0 else _LOOKS_EVERY_S / 5):
                        await book.changed.wait()

    async def note(self, entry: Entry, key: str, why: str = "") -> None:
        """Keeps it to be told at the next turn."""
        async with self._book.writing:
            await self._book.record({}, {entry.id: self._notice(entry, key, why)})

    def _has_jumped(self, now: float) -> bool:
        return abs(now - self._clock.uptime() - self._booted_at) > _JUMP_S

    async def _realign(self, booted_at: float) -> None:
        """After the clock was set, ten minutes are still ten minutes, and seven o'clock is still seven."""
        async with self._book.writing:
            moved = (self._realigned(entry, booted_at) for entry in self._book.entries.values())
            if entries := {entry.id: entry for entry in moved if entry}:
                await self._book.record(entries, {})

    def _realigned(self, entry: Entry, booted_at: float) -> Entry | None:
        now, jump = self._clock.now(), booted_at - entry.booted_at
        if entry.boot == self._clock.boot:
            return entry.but(due=entry.due + jump, booted_at=booted_at) if abs(jump) > _JUMP_S else None
        if entry.when.repeats and not entry.when.again:  # a clock that was far ahead must not put it off for years
            with suppress(Refusal):
                due = self._clock.next(entry.when, max(now, entry.last if entry.last < now + _FURTHEST_SKIP_S else now))
                return entry.but(due=due) if due < entry.due else None
        return None

    async def _claim(self, waiting: set[int]) -> list[Entry]:
        """Each is struck off before it runs. If we are killed in between, its notice is what remains."""
        book = self._book
        async with book.writing:
            now = self._clock.now()
            due = [e for e in book.entries.values() if e.due <= now and e.paused_with is None and e.id not in waiting]
            missed = [entry for entry in due if entry.due < now - self._grace_s]
            ready = [entry for entry in due if entry.due >= now - self._grace_s and self._outlets.is_ready(entry)]
            if not (missed or ready) or self._has_jumped(now):
                return []
            # Of one that repeats, an earlier time may be lost while this one is still in its grace.
            later = ((entry, book.following(entry, now - self._grace_s)) for entry in missed)
            entries = {entry.id: following and following.but(last=entry.last) for entry, following in later}
            entries |= {entry.id: book.following(entry, now) for entry in ready}
            notices = {entry.id: self._notice(entry, "missed") for entry in missed}
            book.under_way |= {-entry.id for entry in ready}
            await book.record(entries, notices | {-entry.id: self._notice(entry, "unsure") for entry in ready})
        for entry in missed:
            log.warning("%s", notices[entry.id])
            self._outlets.announce(entry, notices[entry.id])
        return sorted(ready, key=lambda entry: (entry.due, entry.id))

    async def _carry_out(self, entry: Entry) -> None:
        fault = await self._outlets.carry_out(entry)
        async with self._book.writing:
            failure = {entry.id: self._notice(entry, "failed", fault)} if fault else {}
            await self._book.record({}, {-entry.id: None, **failure})
            self._book.under_way.discard(-entry.id)

    def _notice(self, entry: Entry, key: str, why: str = "") -> str:
        return self._language.say(phrase(f"schedule.{key}", entry=self._wording.past(entry), why=why))
