"""What can be said to the assistant at any moment: how loud to be, and to stop."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall import paths
from housecall.app.features.parts import Parts
from housecall.functions.volume import SetVolume
from housecall.settings.satellites import station_id
from housecall.store.volume import VolumeStore

log = logging.getLogger(__name__)


@asynccontextmanager
async def offer_volume_and_stop(parts: Parts) -> AsyncIterator[None]:
    assistant, motion = parts.assistant, parts.surroundings.motion

    def store_of(station: str) -> VolumeStore:
        return VolumeStore(paths.volume_file(paths.station_folder(parts.settings.state_folder, station)))

    for station in (paths.LOCAL_STATION, *(station_id(satellite.label) for satellite in parts.settings.satellites)):
        if fault := store_of(station).fault:
            log.warning("%s", fault)
    parts.offer(
        SetVolume(
            lambda asker: assistant.announcer.speaker_of(asker.conversation, asker.area),
            lambda station, percent: store_of(station).save(percent),
        )
    )
    assistant.watchers.append(lambda turn: motion.note(turn.calls, turn.request.area or assistant.area))
    yield
