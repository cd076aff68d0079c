"""What is ringing now."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

from housecall.schedules.clock import Clock
from housecall.store.schedules import Entry

log = logging.getLogger(__name__)
_SHORTEST_ROUND_S = 1
_UNHEARD_FOR_S = 60  # with no loudspeaker: for this long, "stop" and "snooze" are about it
_REMEMBERED_FOR_S = 120
Round = Callable[[list[Entry]], Awaitable[bool]]  # False if there is no loudspeaker


def nearest(entries: list[Entry], room: str | None) -> list[Entry]:
    """Those that ring in this room, if any do. An alert rings in every room."""
    here = (
        entry for entry in entries if entry.kind == "alert" or (entry.area or "").casefold() == (room or "").casefold()
    )
    return (room and [*here]) or entries


class Ringer:
    def __init__(self, clock: Clock, longest_s: float) -> None:
        self._clock = clock
        self._longest_s = longest_s
        self._since: list[tuple[Entry, float]] = []
        self._stopped: tuple[list[Entry], float] = ([], 0)
        self.watchers: list[Callable[[], None]] = []
        self._wanted = asyncio.Event()
        self._silenced = asyncio.Event()

    @property
    def ringing(self) -> list[Entry]:
        return [entry for entry, _ in self._since]

    @property
    def lately(self) -> list[Entry]:
        """What rings, or else what has only just been stopped."""
        entries, at = self._stopped
        return self.ringing or (entries if self._clock.uptime() - at < _REMEMBERED_FOR_S else [])

    def start(self, entry: Entry) -> None:
        if entry.id not in {one.id for one in self.ringing}:
            self._change_to([*self._since, (entry, self._clock.uptime())])
        self._wanted.set()

    def start_first(self, entry: Entry, is_endless: bool) -> None:
        """Ahead of the others, and in place of the one with its id."""
        others = [one for one in self._since if one[0].id != entry.id]
        self._change_to([(entry, math.inf if is_endless else self._clock.uptime()), *others])
        self._wanted.set()

    def stop(self, room: str | None = None, remember: bool = True) -> None:
        """What rings in `room`, or else everything."""
        stopped = nearest(self.lately, room)
        self._stopped = (stopped if remember else [], self._clock.uptime())
        self._change_to([one for one in self._since if one[0] not in stopped])
        self._silenced.set()

    async def run(self, ring: Round, unanswered: Callable[[Entry], Awaitable[None]]) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            while self._since:
                self._silenced.clear()
                pause = asyncio.create_task(asyncio.sleep(_SHORTEST_ROUND_S))
                is_heard = await self._round(ring)
                await pause
                oldest = self._clock.uptime() - (self._longest_s if is_heard else _UNHEARD_FOR_S)
                given_up = [entry for entry, since in self._since if since < oldest]
                self._change_to([one for one in self._since if one[1] >= oldest])
                for entry in given_up if is_heard else ():
                    await unanswered(entry)

    def _change_to(self, since: list[tuple[Entry, float]]) -> None:
        if since != self._since:
            self._since = since
            for watcher in self.watchers:
                watcher()

    async def _round(self, ring: Round) -> bool:
        """A stop that was typed cuts it short."""
        ringing = asyncio.ensure_future(ring(self.ringing))
        silenced = asyncio.create_task(self._silenced.wait())
        try:
            await asyncio.wait((ringing, silenced), return_when=asyncio.FIRST_COMPLETED)
        finally:
            silenced.cancel()
            ringing.cancel()
        with suppress(asyncio.InvalidStateError):
            if fault := ringing.exception():
                log.error("It could not ring: %s", fault)
            return fault is None and ringing.result()
        return True
