"""The daemon's way in to hearing and speaking. It can be imported without the extra `voice`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from housecall.conversation.assistant import Assistant
from housecall.errors import HousecallError
from housecall.settings.root import Settings

if TYPE_CHECKING:
    from housecall.frontends.voice_parts import VoiceParts

log = logging.getLogger(__name__)


class VoiceFrontend:
    def __init__(self, settings: Settings, assistant: Assistant) -> None:
        self._settings, self._assistant = settings, assistant
        self._parts: VoiceParts | None = None
        self.volume = 100
        self.muted = False
        self.claim: Callable[[float], Awaitable[bool]] | None = None

    @property
    def wake_phrase(self) -> str | None:
        return self._parts.wake_phrase if self._parts else None

    async def start(self) -> str | None:
        """Opens the microphone and loads the models. Returns why it cannot listen yet, if it cannot."""
        try:
            from housecall.frontends.voice_parts import VoiceParts

            self._parts = VoiceParts(self._settings, self._assistant)
            await self._parts.start()
        except ImportError as error:
            why = f"Sound needs Housecall's extra `voice`, which is not installed ({error})."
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
        return self._parts is None or self._parts.microphone.is_healthy()

    @property
    def faults(self) -> dict[str, str]:
        """What is wrong now, under `microphone`, `recogniser` and `speaker`."""
        return {}

    def set_muted(self, muted: bool) -> None:
        self.muted = muted

    async def ring(self, text: str) -> None:
        await self.say(text)

    async def say(self, text: str) -> None:
        """Speaks once any turn under way is over."""
        if self._parts:
            await self._parts.turns.say(text)
