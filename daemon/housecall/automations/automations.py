"""The automations that stand, in memory and on the disk."""

import asyncio
import logging
from collections.abc import Callable, Iterable

from housecall.calls.refusal import Refusal
from housecall.errors import HousecallError
from housecall.store.automations import Automation, AutomationStore

log = logging.getLogger(__name__)
MOST_AUTOMATIONS = 2000


class Automations:
    def __init__(self, store: AutomationStore | None, by_id: dict[int, Automation]) -> None:
        """`by_id` is kept current, oldest first. With no store, as in the demo, all is forgotten at the end."""
        self.by_id = by_id
        self.revision = 0
        self.watchers: list[Callable[[], None]] = []
        self.read_fault: str | None = None
        self.write_fault: str | None = None
        self._store = store
        self._writing = asyncio.Lock()
        try:
            by_id.update((one.id, one) for one in (store.load() if store else ()))
        except HousecallError as error:
            self.read_fault = str(error)
        self._last_id = max(by_id, default=0)

    def numbered(self, new: Automation) -> Automation:
        """What is asked for twice should not run twice, so it takes its twin's place. Raises `Refusal`."""
        key = (new.trigger, new.steps, new.text, new.area if new.tells else None)
        for old in self.by_id.values():
            if old.title == new.title and (old.trigger, old.steps, old.text, old.area if old.tells else None) == key:
                return new.but(id=old.id)
        if len(self.by_id) >= MOST_AUTOMATIONS:
            raise Refusal("too_many_automations", limit=MOST_AUTOMATIONS)
        self._last_id += 1
        return new.but(id=self._last_id)

    async def change(self, put: Iterable[Automation] = (), drop: Iterable[int] = ()) -> None:
        """For what a person asks. Raises `Refusal`, and then nothing has changed."""
        if self.read_fault:
            raise Refusal("automations_unreadable")
        changes: dict[int, Automation | None] = {**dict.fromkeys(drop), **{one.id: one for one in put}}
        # A thread cannot be stopped, and memory must not differ from the disk.
        if not await asyncio.shield(self._save_and_apply(changes)):
            raise Refusal("not_stored")

    async def record(self, key: int, now: Automation | None) -> None:
        """For what the house brings about, which counts at once and even on a full disk."""
        self._apply({key: now})
        await asyncio.shield(self._save_and_apply({}))

    async def _save_and_apply(self, changes: dict[int, Automation | None]) -> bool:
        async with self._writing:
            try:
                if self._store:
                    await asyncio.to_thread(self._store.save, [*filter(None, {**self.by_id, **changes}.values())])
            except HousecallError as error:
                if str(error) != self.write_fault:
                    log.error("%s", error)
                self.write_fault = str(error)
                return False
            self.write_fault = None
            if changes:
                self._apply(changes)
            return True

    def _apply(self, changes: dict[int, Automation | None]) -> None:
        now = {**self.by_id, **changes}
        self.by_id.clear()
        self.by_id.update((key, one) for key in sorted(now) if (one := now[key]))
        self.revision += 1
        for watcher in self.watchers:
            watcher()
