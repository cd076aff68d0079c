"""Everything that is scheduled: in memory to be read, and on the disk before any change counts."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field, replace

from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from housecall.errors import HousecallError
from housecall.languages.language import Phrase
from housecall.schedules.clock import Clock
from housecall.schedules.shut_offs import shutting_steps
from housecall.schedules.steps import effect_of
from housecall.store.schedules import Entry, EntryKind, ScheduleStore, Step

log = logging.getLogger(__name__)
MOST_ENTRIES = 5000
FURTHEST_S = 367 * 86400
SHORTEST_REPEAT_S = 10
JUMP_S = 1  # a clock that differs by more has been set


@dataclass(slots=True)
class ScheduleChange:
    """What one turn did, which the next can refer to or take back."""

    before: dict[int, Entry | None] = field(default_factory=dict)  # None for one that it added
    dropped: set[int] = field(default_factory=set)


class Schedules:
    def __init__(self, clock: Clock, store: ScheduleStore | None) -> None:
        """With no store, as in the demo, it is all forgotten at the end."""
        self.clock = clock
        self.entries: dict[int, Entry] = {}
        self.notices: dict[int, str] = {}  # of what was missed or failed, until a person has been told
        self.under_way: set[int] = set()  # notices that count only if we are killed
        self.fault: Phrase | None = None  # why nothing can be scheduled
        self.write_fault: str | None = None  # of the latest write
        self.unconfirmed: dict[int, str] = {}  # what is wrong, by the id of a shut-off that is overdue
        self.changed = asyncio.Event()
        self.watchers: list[Callable[[], None]] = []  # of entries and notices
        self.changes: dict[str | None, ScheduleChange] = {}  # by conversation, until its turn ends
        self.writing = asyncio.Lock()  # to be held from reading an entry to replacing it
        self._store = store
        self._last_id = 0
        self._unsaved: tuple[dict[int, Entry | None], dict[int, str | None]] = ({}, {})

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        """Raises `HousecallError` if the store is unusable, or another process has it."""
        with self._store.claimed() if self._store else nullcontext():
            if self._store:
                entries, self.notices = await asyncio.to_thread(self._store.load)
                self.entries = {entry.id: entry for entry in entries}
                over = await asyncio.to_thread(self._store.marked_as_over)
                self._last_id = max(map(abs, [0, *self.entries, *self.notices, *over]))
                rest = {entry.id: self._after(entry, over[entry.id]) for entry in entries if entry.id in over}
                self._unsaved = (rest, {})
                self._apply(rest, {})
            yield

    def soonest_first(self) -> list[Entry]:
        return sorted(self.entries.values(), key=lambda entry: (entry.paused_with is not None, entry.due, entry.id))

    def _after(self, entry: Entry, over: float) -> Entry | None:
        return entry if entry.when.repeats and entry.due > over + JUMP_S else self.following(entry, over + JUMP_S)

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def awaits_realigning(self, entry: Entry) -> bool:
        """Whether it is a span of time, and the clock has been set since its `due` was."""
        clock = self.clock
        return entry.boot == clock.boot and abs(clock.now() - clock.uptime() - entry.booted_at) > JUMP_S

    def untold(self) -> dict[int, str]:
        return {key: text for key, text in self.notices.items() if key not in self.under_way}

    def draft(
        self, kind: EntryKind, label: str, when: When, area: str | None, said: str = "", steps: Sequence[Step] = ()
    ) -> Entry:
        """A new entry, not yet kept. Raises `Refusal`."""
        if len(self.entries) >= MOST_ENTRIES:
            raise Refusal("too_many_schedules", limit=MOST_ENTRIES)
        entry = Entry(id=self.new_id(), kind=kind, label=label, rule="", due=0, area=area, said=said, steps=(*steps,))
        return self.timed(entry, when)

    def due(self, when: When) -> float:
        """Raises `Refusal` for a time that cannot be kept."""
        now = self.clock.now()
        if when.seconds is not None and when.again and when.seconds < SHORTEST_REPEAT_S:
            raise Refusal("too_often", seconds=SHORTEST_REPEAT_S)
        due = self.clock.next(when, now)
        if due <= now or self.clock.has_ended(when, due):
            raise Refusal("in_the_past")
        if due > now + FURTHEST_S:
            raise Refusal("too_far_off")
        return due

    def timed(self, entry: Entry, when: When) -> Entry:
        """The entry at another time. Raises `Refusal`."""
        due, clock = self.due(when), self.clock
        if when.seconds is None and not when.repeats and not when.day:
            when = replace(when, day=clock.local(due).date())
        anchor = {"boot": clock.boot, "booted_at": clock.now() - clock.uptime()} if when.seconds else {"boot": None}
        return entry.but(rule=str(when), due=due, paused_with=None, last=0, **anchor)

    def replacing_its_duplicate(self, new: Entry) -> Entry:
        """What is asked for twice should not run twice. Two timers for ten minutes are two, though."""

        def key(entry: Entry) -> tuple[object, ...]:
            # A command's label is in the language in which it was asked for. Each room has its own alarms.
            return entry.rule, entry.kind, [*map(effect_of, entry.steps)] or (entry.label, entry.area)

        twins = (old for old in self.entries.values() if key(old) == key(new))
        twin = next(twins, None) if new.when.seconds is None or new.when.again else None
        return new.but(id=twin.id) if twin else new

    def following(self, entry: Entry, after: float) -> Entry | None:
        """What is left of an entry once its next time, and any other before `after`, is over."""
        if (when := entry.when).seconds and when.again:
            steps = max(after - entry.due, 0) // when.seconds + 1
            return entry.but(due=entry.due + steps * when.seconds, last=entry.due)
        if not when.repeats:
            return None
        try:
            due = self.clock.next(when, max(after, entry.due))
        except Refusal:  # the place was taken out of the settings
            log.error("Schedule %d ends here: sunrise and sunset need latitude and longitude under [place]", entry.id)
            return None
        return None if self.clock.has_ended(when, due) else entry.but(due=due, last=entry.due)

    def after_cancelling(self, entries: Iterable[Entry], once: bool) -> tuple[list[Entry], list[Entry]]:
        """What would go, and what is left of those that would only be skipped `once`."""
        rest = [(entry, self.following(entry, 0) if once else None) for entry in entries]
        return [entry for entry, left in rest if not left], [left for _, left in rest if left]

    def revived(self, old: Entry) -> Entry | None:
        """An entry that is brought back, or None if its only time has passed. A shut-off is never too late."""
        now = self.clock.now()
        return old if old.due > now or old.paused_with is not None or shutting_steps(old) else self.following(old, now)

    async def change(self, conversation: str | None, put: Iterable[Entry] = (), drop: Iterable[Entry] = ()) -> None:
        """For what a person asks. Raises `Refusal`, and then nothing has changed."""
        entries: dict[int, Entry | None] = {entry.id: None for entry in drop} | {entry.id: entry for entry in put}
        before = {key: self.entries.get(key) for key in entries}
        await self._keep(entries)
        change = self.changes.setdefault(conversation, ScheduleChange())
        change.before = before | change.before
        change.dropped |= {key for key, entry in entries.items() if entry is None}

    async def take_back(
        self, change: ScheduleChange, still_open: Collection[str] = ()
    ) -> tuple[list[Entry], list[Entry]]:
        """Returns what went, and what is as it was. What has run since stays as it is. Raises `Refusal`.

        The shut-off of a device that is `still_open` is due at once instead.
        """
        async with self.writing:
            added = [self.entries[key] for key, old in change.before.items() if old is None and key in self.entries]
            needed = [entry for entry in added if shutting_steps(entry).keys() & still_open]
            went = [entry for entry in added if entry not in needed]
            earlier = (
                old for key, old in change.before.items() if old and (key in self.entries or key in change.dropped)
            )
            back = list(filter(None, map(self.revived, earlier)))
            put = [*back, *(entry.but(due=self.clock.now()) for entry in needed)]
            await self._keep({entry.id: None for entry in went} | {entry.id: entry for entry in put})
        return went, back

    async def record(
        self, entries: Mapping[int, Entry | None], notices: Mapping[int, str | None], over: Sequence[Entry] = ()
    ) -> bool:
        """For what time brings. It counts even on a full disk, and is then saved with the next change.

        Returns whether a restart would know that the times of those in `over` are.
        """
        is_known = await self._save(entries, notices)
        if not is_known:
            self._unsaved = ({**self._unsaved[0], **entries}, {**self._unsaved[1], **notices})
            is_known = await self._mark(over)
        self._apply(entries, notices)
        return is_known

    async def save_what_is_left(self) -> None:
        """Once there is room on the disk again."""
        async with self.writing:
            await self._save({}, {})

    async def _mark(self, over: Sequence[Entry]) -> bool:
        assert self._store
        try:
            await asyncio.to_thread(self._store.mark_as_over, over)
        except HousecallError as error:
            log.error("%s", error)
            return False
        return True

    async def _keep(self, entries: Mapping[int, Entry | None]) -> None:
        if not await self._save(entries, {}):
            raise Refusal("not_stored")
        self._apply(entries, {})

    async def _save(self, entries: Mapping[int, Entry | None], notices: Mapping[int, str | None]) -> bool:
        if self._store is None:
            return True
        saving = asyncio.ensure_future(
            asyncio.to_thread(self._store.save, {**self._unsaved[0], **entries}, {**self._unsaved[1], **notices})
        )
        try:
            await asyncio.shield(saving)
        except HousecallError as error:
            if str(error) != self.write_fault:
                log.error("%s", error)
            self.write_fault = str(error)
            return False
        except asyncio.CancelledError:  # a thread cannot be stopped, and memory must not differ from the disk
            await asyncio.wait([saving])
            if not saving.exception():
                self._apply(entries, notices)
            raise
        self._unsaved, self.write_fault = ({}, {}), None
        return True

    def _apply(self, entries: Mapping[int, Entry | None], notices: Mapping[int, str | None]) -> None:
        self.entries = {key: entry for key, entry in {**self.entries, **entries}.items() if entry}
        self.notices = {key: text for key, text in {**self.notices, **notices}.items() if text}
        self.changed.set()
        for watcher in self.watchers:
            watcher()
