"""What is wrong with the daemon now, shown on the broker and to systemd."""

import asyncio
import json
import logging
import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from housecall import systemd
from housecall_devices.link import Link
from housecall_devices.orders import Message

log = logging.getLogger(__name__)

Source = Callable[[], Mapping[str, str | None]]  # by part, the cause of its fault. It must be cheap

_EVERY_S = 0.5
_LEAST_FREE_BYTES = 2**20


class Health:
    def __init__(self, link: Link, topic: str, *sources: Source) -> None:
        self._link, self._topic, self._sources = link, topic, list(sources)
        self._faults: dict[str, str] | None = None

    async def run(self) -> None:
        self._link.on_connect(self._show_afresh)
        try:
            while True:
                self.show_changes()
                await asyncio.sleep(_EVERY_S)
        finally:
            self._link.publish(Message(self._topic, ""), retain=True)

    def watch(self, source: Source) -> None:
        self._sources.append(source)

    def show_changes(self) -> None:
        if self._look():
            self._show()

    def faults(self) -> dict[str, str]:
        return self._faults or {}

    def _look(self) -> bool:
        """Whether anything has changed."""
        before = self._faults
        self._faults = {part: cause for source in self._sources for part, cause in source().items() if cause}
        for part, was in (before or {}).items():
            if part not in self._faults:
                log.info("Well again: %s (after: %s)", part, was.partition(". ")[0].rstrip("."))
        for part in ("storage", "rooms"):  # the other parts log their own faults
            if (cause := self._faults.get(part)) and cause != (before or {}).get(part):
                log.warning("%s", cause)
        return self._faults != before

    def _show_afresh(self) -> None:
        self._look()
        self._show()

    def _show(self) -> None:
        health = {"ok": not self._faults, "faults": self._faults}
        self._link.publish(Message(self._topic, json.dumps(health, ensure_ascii=False)), retain=True)
        told = " ".join(f"{part}: {cause}" for part, cause in (self._faults or {}).items())
        systemd.notify(f"STATUS={' '.join(told.split()) or 'All is well.'}")  # a line break would begin another order


def privacy_fault(folder: Path) -> str | None:
    """For the state folder, once the daemon has tried to close it."""
    with suppress(OSError):
        if os.name == "posix" and folder.stat().st_mode & 0o077:
            return f"Other users can look into {folder}. Make it yours, with mode 0700."
    return None


def storage_fault(folder: Path) -> str | None:
    try:
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        if not (existing.is_dir() and os.access(existing, os.W_OK)):
            return f"Nothing can be stored: {existing} is not a folder that can be written to."
        if shutil.disk_usage(existing).free < _LEAST_FREE_BYTES:
            return f"The disk that holds {folder} is full."
    except OSError as error:
        return f"Nothing can be stored in {folder}: {error.strerror}."
    return None
