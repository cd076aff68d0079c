"""Turns down the players of each room in which Housecall listens or speaks."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress

from housecall.conversation.activity import Doing
from housecall.errors import HousecallError
from housecall.music.backend import SELF_DUCKING
from housecall.store.ducking import DuckingStore
from housecall_devices.device import Device, Kind
from housecall_devices.home import Ducked
from housecall_devices.switchboard import Switchboard

log = logging.getLogger(__name__)

_RETRY_S = 2  # for a player that was away when it was to be turned up again


class Ducker:
    def __init__(self, switchboard: Switchboard, store: DuckingStore) -> None:
        self._switchboard, self._store = switchboard, store
        self._home, self._ducking = switchboard.home, switchboard.ducking
        self._rooms: set[str | None] = set()  # in which it is talking with someone
        self._changed = asyncio.Event()
        self._ducking.resume(store.ducked, self._keep)

    def note(self, room: str | None, doing: Doing) -> None:
        """Thinking changes nothing: it is part of a spoken turn, or all of a typed one."""
        if doing == "idle" and room in self._rooms:
            self._rooms.remove(room)
        elif doing in ("listening", "speaking"):
            self._rooms.add(room)
        else:
            return
        self._changed.set()

    async def run(self) -> None:
        if self._home.ducked:  # by an earlier run
            await self._switchboard.ready()
        while True:
            self._changed.clear()
            await self._ducking.only(self._players())
            with suppress(TimeoutError):
                async with asyncio.timeout(_RETRY_S if self._home.ducked else None):
                    await self._changed.wait()

    def _players(self) -> list[Device]:
        """What has no room may be in any."""
        rooms = {room and self._home.twin_rooms.get(room, room).casefold() for room in self._rooms}
        players = (device for device in self._home.devices if device.kind is Kind.PLAYER) if rooms else ()
        heard = (one for one in players if None in rooms or not one.room or one.room.casefold() in rooms)
        return [one for one in heard if one.source != SELF_DUCKING]

    async def _keep(self, ducked: Mapping[str, Ducked]) -> None:
        try:
            await asyncio.to_thread(self._store.save, ducked)
        except HousecallError as error:
            log.warning("A crash now would leave the music turned down: %s", error)
