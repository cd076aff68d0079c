"""One open page's button to talk. The sound itself comes and goes as binary messages."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from housecall.errors import HousecallError
from housecall.frontends.daemon_view import DaemonView
from housecall.languages.language import phrase

if TYPE_CHECKING:
    from housecall.stations.browser import BrowserLink

log = logging.getLogger(__name__)

_LONGEST_ROOM = 60
_RATES = range(8000, 192_001)


class PushToTalk:
    def __init__(
        self, view: DaemonView, conversation: str, send: Callable[[dict[str, Any] | bytes], Awaitable[None]]
    ) -> None:
        self._view, self._conversation, self._send = view, conversation, send
        self._link: BrowserLink | None = None
        self._room: str | None = None
        self._serving: asyncio.Task[None] | None = None

    async def take(self, message: object, is_late: bool) -> None:
        match message:
            case {"press": str(room), "rate": int(rate)} if rate in _RATES:
                try:
                    self._link_as(room.strip()[:_LONGEST_ROOM] or self._view.assistant.area).press(rate)
                except ImportError as error:
                    await self._refuse(f"Sound needs Housecall's extra `voice`, which is not installed ({error}).")
            case bytes(pcm) if self._link:
                self._link.take(pcm)
            case {"release": True} if self._link:
                self._link.release(is_late)

    def end(self) -> None:
        if self._serving:
            self._serving.cancel()

    def _link_as(self, room: str | None) -> "BrowserLink":
        from housecall.stations.browser import BrowserLink

        if not (self._link and self._serving and not self._serving.done() and room == self._room):
            self.end()
            self._link, self._room = BrowserLink(self._send), room
            self._serving = asyncio.create_task(self._serve(self._link, room))
        return self._link

    async def _serve(self, link: "BrowserLink", room: str | None) -> None:
        try:
            assert self._view.voice
            await self._view.voice.serve_a_page(link, room, self._conversation)
        except (HousecallError, ImportError) as error:
            await self._refuse(str(error))
        except Exception:
            log.exception("Talking to the page failed")
            await self._refuse(self._view.assistant.language.say(phrase("turn.failed")))

    async def _refuse(self, why: str) -> None:
        await self._send({"talk": {"error": why}})
