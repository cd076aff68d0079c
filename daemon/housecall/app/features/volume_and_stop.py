"""What can be said to the assistant at any moment: how loud to be, and to stop."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall import paths
from housecall.app.features.parts import Parts
from housecall.functions.volume import SetVolume
from housecall.store.volume import VolumeStore
from housecall.understanding.halting import Halting
from housecall.understanding.volume import VolumeReader

log = logging.getLogger(__name__)


@asynccontextmanager
async def offer_volume_and_stop(parts: Parts) -> AsyncIterator[None]:
    assistant, rules = parts.assistant, parts.assistant.dialogue.rules
    store = VolumeStore(paths.volume_file(parts.settings.state_folder))
    if store.fault:
        log.warning("%s", store.fault)
    tool = SetVolume(lambda: assistant.loudspeaker, store.save)
    parts.offer(tool)
    halting = Halting(parts.house.switchboard.home, rules)
    assistant.watchers.append(lambda turn: halting.note(turn.calls, turn.request.area or assistant.area))
    assistant.dialogue.readers.extend((halting, VolumeReader(rules, assistant.language, lambda: tool.percent)))
    yield
