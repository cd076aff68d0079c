"""Speaking to other rooms, and keeping one quiet."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall import paths
from housecall.app.features.parts import Parts
from housecall.conversation.announcements import Announce, DoNotDisturb, EndDoNotDisturb
from housecall.store.quiet_rooms import QuietRoomStore

log = logging.getLogger(__name__)


@asynccontextmanager
async def offer_announcements(parts: Parts) -> AsyncIterator[None]:
    announcer, operations = parts.assistant.announcer, parts.surroundings.operations
    store = QuietRoomStore(paths.quiet_rooms_file(parts.settings.state_folder))
    if store.fault:
        log.warning("%s", store.fault)
    announcer.quiet_until |= store.until
    for tool in (
        Announce(announcer, parts.assistant.language),
        DoNotDisturb(announcer, store, operations.schedules.clock, operations.wording),
        EndDoNotDisturb(announcer, store),
    ):
        parts.catalog.setdefault(tool.name, tool)  # a user's own `announce` goes on doing what it did
    yield
