"""Writes history in batches, on a thread: a turn never waits for the disk, and an SD card is seldom written to."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from housecall.errors import HousecallError
from housecall.schedules.clock import Clock
from housecall.settings.history import HistorySettings
from housecall.store.history import HistoryStore, Moment, Row
from housecall.worker import Worker

log = logging.getLogger(__name__)
WRITES_EVERY_S = 30.0
EXPIRES_EVERY_S = 600.0
BATCH = 50
_MOST_UNWRITTEN = 500  # behind a disk that has stalled
_LAST_WRITE_WITHIN_S = 3
_Unwritten = tuple[Row, Callable[[], bytes] | None]


def moment_of(clock: Clock) -> Moment:
    return Moment(clock.now(), clock.boot, clock.uptime())


class HistoryWriter:
    """Outside `writing`, it only reads and clears."""

    def __init__(self, store: HistoryStore, settings: HistorySettings, clock: Clock) -> None:
        self.fault: str | None = None
        self.last_id = 0  # of the runs before
        self._store, self._settings, self._clock = store, settings, clock
        self._logged: str | None = None
        self._started = clock.uptime()
        self._is_readable, self._is_writing = True, False
        self._unwritten = deque[_Unwritten](maxlen=_MOST_UNWRITTEN)
        self._has_batch = asyncio.Event()
        self._worker = Worker("history")  # its work is done in order, so a read sees every batch before it

    @property
    def keeps_audio(self) -> bool:
        return self._is_writing and self._settings.audio

    def add(self, row: Row, wav: Callable[[], bytes] | None) -> None:
        if self._is_writing:
            self._unwritten.append((row, wav))
            if len(self._unwritten) >= BATCH:
                self._has_batch.set()

    async def rows(self, most: int, only_id: int | None, only_missed: bool) -> list[Row]:
        rows = [row for row, _ in self._unwritten if row.matches(only_id, only_missed)]
        try:
            if self._is_readable:
                rows += await self._worker.run(partial(self._store.rows, most, only_id, only_missed))
        except HousecallError as error:
            self.fault = str(error)
        return rows

    async def wav(self, number: int) -> bytes | None:
        unwritten = next((wav for row, wav in self._unwritten if row.id == number), None)
        return await self._worker.run(unwritten or partial(self._store.wav, number))

    async def clear(self) -> None:
        self._unwritten.clear()
        await asyncio.shield(asyncio.wrap_future(self._worker.submit(self._store.clear)))

    def close(self) -> None:
        self._worker.close(_LAST_WRITE_WITHIN_S)

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """With `days` at 0, it removes what was kept instead."""
        try:
            if self._settings.days:
                self.last_id = await self._worker.run(self._store.claim)
                self._is_writing = True
            else:
                await self.clear()
        except HousecallError as error:
            self._note(error)
            self._is_readable = False  # its ids are not those of this run
        keeping = asyncio.create_task(self._keep())
        try:
            yield
        finally:
            keeping.cancel()
            self._worker.submit(partial(self._write, self._take_batch(), expire=self._is_writing))
            self._worker.submit(self._store.release)
            self._is_writing = False

    async def _keep(self) -> None:
        next_expiry = 0.0
        while self._is_writing:
            if expire := self._clock.uptime() >= next_expiry:
                next_expiry = self._clock.uptime() + EXPIRES_EVERY_S
            if expire or self._unwritten or self.fault:
                written = self._worker.submit(partial(self._write, self._take_batch(), expire))
                await asyncio.shield(asyncio.wrap_future(written))  # a batch that was taken must be written
            with suppress(TimeoutError):
                async with asyncio.timeout(WRITES_EVERY_S):
                    await self._has_batch.wait()

    def _take_batch(self) -> list[_Unwritten]:
        batch = list(self._unwritten)
        self._unwritten.clear()
        self._has_batch.clear()
        return batch

    def _write(self, batch: list[_Unwritten], expire: bool) -> None:
        """A batch that cannot be written is lost, but old turns still go."""
        try:
            try:
                if batch:
                    self._store.add(batch)
                    self.fault = self._logged = None
                elif self.fault and self._is_writing:  # or health would tell of it until the next turn
                    self._store.add([])
                    self.fault = None
            finally:
                if expire:
                    now, settings = moment_of(self._clock), self._settings
                    self._store.expire(now, settings.seconds, now.uptime - self._started, settings.audio)
        except Exception as error:
            self._note(error)

    def _note(self, error: Exception) -> None:
        self.fault = str(error)
        if self._logged != self.fault:
            self._logged = self.fault
            log.warning("History is kept only in memory: %s", error, exc_info=not isinstance(error, HousecallError))
