"""Players in a daemon: their libraries are read ahead, and they are turned down while it listens or speaks."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from housecall import paths
from housecall.app.features.ducker import Ducker
from housecall.app.features.parts import Parts
from housecall.conversation.activity import Doing
from housecall.music.backend import PlayerBackend
from housecall.store.ducking import DuckingStore

_LAST_TRY_S = 3


@asynccontextmanager
async def offer_music(parts: Parts) -> AsyncIterator[None]:
    if not parts.is_daemon:
        yield
        return
    switchboard, assistant = parts.house.switchboard, parts.assistant
    for backend in switchboard.backends:
        if isinstance(backend, PlayerBackend):
            backend.read_ahead()
    ducker = Ducker(switchboard, DuckingStore(paths.ducking_file(parts.settings.state_folder)))
    speaking_in = parts.surroundings.speaking_in

    def note_speech(room: str | None, doing: Doing) -> None:
        if doing == "speaking":
            speaking_in.add(room)
        elif doing == "idle":
            speaking_in.discard(room)

    assistant.activity.room_watchers += [ducker.note, note_speech]
    running = asyncio.create_task(ducker.run())
    try:
        yield
    finally:
        running.cancel()
        await asyncio.wait([running])
        with suppress(TimeoutError):  # the next start sees to what is left
            async with asyncio.timeout(_LAST_TRY_S):
                await switchboard.ducking.only(())
