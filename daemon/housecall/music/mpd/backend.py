"""One MPD as a backend. It is connected to again whenever it comes back."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import Future
from contextlib import asynccontextmanager, closing
from functools import partial
from typing import Self

from mpd import CommandError, FailureResponseCode, MPDError

from housecall.music.backend import ABILITIES, PlayerBackend
from housecall.music.library import Library
from housecall.music.mpd.connection import MpdConnection
from housecall.music.mpd.player import MpdPlayer
from housecall.settings.music import PlayerSettings
from housecall.worker import Worker
from housecall_devices.device import Device, Kind, State
from housecall_devices.orders import Status

log = logging.getLogger(__name__)

_RETRY_S = 1
_HEARTBEAT_S = 20  # MPD drops a client that says nothing for a minute
_READING_S = 60  # for one list of a library's names
_WATCHED = ("player", "mixer", "options", "playlist", "database")
_REFUSALS = (FailureResponseCode.PASSWORD, FailureResponseCode.PERMISSION)
_FAILURES = (OSError, MPDError, ValueError, KeyError)  # the last two, from a server that is not MPD


class MpdBackend(PlayerBackend):
    """Commands, the wait for changes and the reading of the library each have a connection and a thread."""

    def __init__(self, settings: PlayerSettings, stations: Mapping[str, str]) -> None:
        name, room, aliases = settings.name, settings.room, settings.aliases
        super().__init__(Device(settings.id, name, Kind.PLAYER, ABILITIES, room, aliases, "speaker", "mpd"))
        self.connected = False
        self.settings = settings
        self._player = MpdPlayer(stations, self._library)
        self._commander, self._watcher, self._reader = (Worker(f"mpd {job}") for job in ("commands", "idle", "library"))
        self._connections: list[MpdConnection] = []  # for commands, and for watching
        self._reading: Future[Library] | None = None
        self._reads_ahead = False
        self._has_tried = asyncio.Event()

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Self]:
        running = asyncio.create_task(self._stay_connected())
        try:
            yield self
        finally:
            running.cancel()
            await asyncio.wait([running])
            for worker in (self._commander, self._watcher, self._reader):
                worker.close(patience=0)

    def read_ahead(self) -> None:
        self._reads_ahead = True
        if self.connected and not self._reading:
            self._library_changed()

    async def ready(self) -> bool:
        await self._has_tried.wait()
        return self.connected

    def carry_out(self, change: State) -> asyncio.Future[Status | None]:
        working = self._commander.submit(partial(self._work, self._connections[0], change))
        return asyncio.ensure_future(self._answer(asyncio.wrap_future(working)))

    def _work(self, mpd: MpdConnection, change: State) -> tuple[Status, State | None]:
        """It first sees that MPD answers: what is written to a frozen one would be done whenever it thaws."""
        status = Status.OFFLINE
        try:
            self._player.state(mpd)
            status = Status.NO_ANSWER
            return self._player.carry_out(mpd, change), self._player.state(mpd)
        except _FAILURES as error:
            log.warning("An order for %r failed: %r", self.device.name, error)
            self._hang_up(mpd)
            return status, None

    async def _answer(self, working: asyncio.Future[tuple[Status, State | None]]) -> Status | None:
        status, state = await working
        if state and self.connected:
            self.report(state)
        return status

    async def _stay_connected(self) -> None:
        while True:
            try:
                await self._watch()
            except _FAILURES as error:
                self._lose(error)
            finally:
                self.connected, connections, self._connections = False, self._connections, []
                for connection, worker in zip(connections, (self._commander, self._watcher), strict=False):
                    connection.interrupt()
                    worker.submit(connection.close)
            await asyncio.sleep(_RETRY_S)

    async def _watch(self) -> None:
        for worker in (self._commander, self._watcher):
            self._connections.append(await worker.run(partial(MpdConnection, self.settings)))
        commands, watching = self._connections
        read_state = partial(self._player.state, commands)
        self._gain(await self._commander.run(read_state))
        while True:
            changes = asyncio.ensure_future(self._watcher.run(partial(watching.run, "idle", *_WATCHED)))
            try:
                while not changes.done():
                    await asyncio.wait([changes], timeout=_HEARTBEAT_S)
                    if changes.done() and "database" in changes.result():
                        self._library_changed()
                    self.report(await self._commander.run(read_state))
            finally:
                _abandon(changes)

    def _gain(self, state: State) -> None:
        self.connected, self.problem, self.fault = True, None, None
        self._library_changed()
        self.report(state)
        self._has_tried.set()

    def _lose(self, error: Exception) -> None:
        address = self.settings.mpd
        if isinstance(error, CommandError) and error.errno in _REFUSALS:
            self.problem = "refused_login"
            fault = f"MPD at {address} refuses {self.device.name} for its password. Check `password` under [[players]]."
        else:
            self.problem = "unreachable"
            fault = f"{self.device.name} is offline: no MPD answers at {address}. Start it, or check its address."
        if fault != self.fault:
            log.warning("%s (%s)", fault, error)
        self.fault = fault
        self.report({})
        self._has_tried.set()

    def _hang_up(self, mpd: MpdConnection) -> None:
        """After a failure nobody knows which answer comes next. This also ends the wait for changes."""
        connections = self._connections
        for connection in connections if mpd in connections else ():
            connection.interrupt()

    def _library_changed(self) -> None:
        self._reading = self._reader.submit(self._read_library) if self._reads_ahead else None

    def _read_library(self) -> Library:
        with closing(MpdConnection(self.settings, _READING_S)) as mpd:
            return Library(mpd.tags)

    def _library(self) -> Library:
        """On the thread for commands."""
        reading = self._reading
        if reading is None or (reading.done() and reading.exception()):
            self._reading = reading = self._reader.submit(self._read_library)
        return reading.result()


def _abandon(task: "asyncio.Future[object]") -> None:
    if not task.cancel() and not task.cancelled():
        task.exception()  # so that asyncio does not log it as never seen
