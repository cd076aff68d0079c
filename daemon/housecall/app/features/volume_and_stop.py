"""What can be said to the assistant at any moment: how loud to be, and to stop."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall import paths
from housecall.app.features.parts import Parts
from housecall.functions.volume import SetVolume
from housecall.store.volume import VolumeStore

log = logging.getLogger(__name__)


@asynccontextmanager
async def offer_volume_and_stop(parts: Parts) -> AsyncIterator[None]:
    assistant, motion = parts.assistant, parts.surroundings.motion
    store = VolumeStore(paths.volume_file(parts.settings.state_folder))
    if store.fault:
        log.warning("%s", store.fault)
    parts.offer(SetVolume(lambda: assistant.loudspeaker, store.save))
    assistant.watchers.append(lambda turn: motion.note(turn.calls, turn.request.area or assistant.area))
    yield
