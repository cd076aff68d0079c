"""Keeps what the switchboard remembers of devices for the next start."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall.app.features.parts import Parts
from housecall.store.devices import DeviceStore, Remembered

log = logging.getLogger(__name__)


@asynccontextmanager
async def offer_device_memory(parts: Parts) -> AsyncIterator[None]:
    memory, changed, is_ending = parts.house.switchboard.home.memory, asyncio.Event(), False

    async def keep(store: DeviceStore) -> None:
        while changed.is_set() or not is_ending:
            await changed.wait()
            changed.clear()
            known_fault = store.fault
            now = Remembered(version=1, matched_names=memory.matched_names, modes=memory.modes)
            await asyncio.to_thread(store.save, now)
            if store.fault and store.fault != known_fault:
                log.warning("%s", store.fault)

    if not parts.house.store:
        yield
        return
    memory.on_change = changed.set
    changed.set()
    keeping = asyncio.create_task(keep(parts.house.store))
    try:
        yield
    finally:
        is_ending = True  # it is not cancelled, so that the last change is written too
        changed.set()
        await keeping
