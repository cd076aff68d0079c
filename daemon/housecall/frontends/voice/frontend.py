"""The daemon's way in to hearing and speaking. It can be imported without the extra `voice`."""

import asyncio
import logging
from typing import TYPE_CHECKING

from housecall.conversation.assistant import Assistant
from housecall.errors import HousecallError
from housecall.settings.root import Settings

if TYPE_CHECKING:
    from housecall.frontends.voice.local import LocalStation
    from housecall.frontends.voice.parts import VoiceParts
    from housecall.frontends.voice.station import Station
    from housecall.stations.arbiter import Claim
    from housecall.stations.browser import BrowserLink

log = logging.getLogger(__name__)


class VoiceFrontend:
    def __init__(self, settings: Settings, assistant: Assistant, claim: "Claim | None" = None) -> None:
        """Without `claim`, no other daemon is asked who answers."""
        self._settings, self._assistant, self._other_daemons = settings, assistant, claim
        self._parts: VoiceParts | None = None
        self._not_installed: str | None = None
        self.listens = settings.audio or bool(settings.satellites)  # if not, only the page is ever talked to
        self.muted = False

    @property
    def local(self) -> "LocalStation | None":
        return self._parts.local if self._parts else None

    @property
    def stations(self) -> list["Station"]:
        """Without a sound card that is not there and was not asked for."""
        is_absent = self.local and self.local.is_absent
        return [one for one in self._parts.stations if not (is_absent and one is self.local)] if self._parts else []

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
            await self._made().start()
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
        try:
            await (self._parts.run() if self._parts else asyncio.Event().wait())
        finally:
            if self._parts:
                self._parts.close()

    async def serve_a_page(self, link: "BrowserLink", room: str | None, conversation: str) -> None:
        """Until cancelled. Raises `HousecallError` or `ImportError`."""
        await self._made().serve_a_page(link, room, conversation)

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
            station.set_all_muted(muted)

    def _made(self) -> "VoiceParts":
        from housecall.frontends.voice.parts import VoiceParts

        if self._parts is None:
            self._parts = VoiceParts(self._settings, self._assistant, self._claim)
            self.set_muted(self.muted)
        return self._parts

    async def _claim(self, loudness_db: float) -> bool:
        return not (self.listens and self._other_daemons) or await self._other_daemons(loudness_db)
