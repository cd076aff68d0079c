"""The daemon's way in to hearing and speaking. It can be imported without the extra `voice`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from housecall.conversation.assistant import Assistant
from housecall.errors import HousecallError
from housecall.settings.root import Settings

if TYPE_CHECKING:
    from housecall.frontends.voice.parts import LocalStation, VoiceParts

log = logging.getLogger(__name__)


class VoiceFrontend:
    def __init__(self, settings: Settings, assistant: Assistant) -> None:
        self._settings, self._assistant = settings, assistant
        self._parts: VoiceParts | None = None
        self._not_installed: str | None = None
        self.muted = False
        self.claim: Callable[[float], Awaitable[bool]] | None = None

    @property
    def local(self) -> "LocalStation | None":
        return self._parts.local if self._parts else None

    @property
    def wake_phrase(self) -> str | None:
        return hearing.wake.phrase if (hearing := self._parts and self._parts.engines.loaded) else None

    @property
    def level(self) -> float:
        """How loud this machine's microphone is now, from 0 to 1."""
        return self.local.microphone.level if self.local else 0.0

    async def start(self) -> str | None:
        """Opens the microphone and loads the models. Returns why it cannot listen yet, if it cannot."""
        try:
            from housecall.frontends.voice.parts import VoiceParts

            self._parts = VoiceParts(self._settings, self._assistant, self._claim)
            self.set_muted(self.muted)
            await self._parts.start()
        except ImportError as error:
            self._not_installed = why = f"Sound needs Housecall's extra `voice`, which is not installed ({error})."
        except HousecallError as error:
            why = str(error)
        except asyncio.CancelledError:
            if self._parts:
                self._parts.close()
            raise
        else:
            return None
        log.warning("Not listening: %s", why)
        return why

    async def run(self) -> None:
        """Listens and answers until cancelled. A microphone or model that comes late is taken up then."""
        if self._parts is None:
            await asyncio.Event().wait()
            return
        try:
            await self._parts.run()
        finally:
            self._parts.close()

    def is_healthy(self) -> bool:
        """For the watchdog, whose restart would cost the other rooms their turns."""
        return self.local is None or bool(self._settings.satellites) or self.local.microphone.is_healthy()

    @property
    def faults(self) -> dict[str, str]:
        """What is wrong now, under `microphone`, `recogniser`, `speaker` and `satellites`."""
        return {"microphone": self._not_installed} if self._not_installed else self._parts.faults if self._parts else {}

    def set_muted(self, muted: bool) -> None:
        self.muted = muted
        for station in self._parts.stations if self._parts else ():
            station.microphone.set_muted(muted)

    async def _claim(self, loudness_db: float) -> bool:
        return self.claim is None or await self.claim(loudness_db)
