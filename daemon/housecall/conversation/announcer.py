"""What Housecall says unasked: a ring, an alert, a "tell me when"."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from housecall.conversation.loudspeaker import Loudspeaker
from housecall.conversation.turn import Turn

_ONLINE_WITHIN_S = 20  # of the start; the broker may be away


@dataclass(frozen=True, slots=True)
class Audience:
    area: str | None = None  # the room that asked, if one did
    is_everyone: bool = False  # it is for every room
    is_urgent: bool = False  # smoke, gas, a leak or a cry for help, which passes "don't disturb"


class Announcer:
    """Whatever is said unasked is published once, and then said, or rung as often as it takes."""

    def __init__(
        self, watchers: list[Callable[[Turn], None]], online: asyncio.Event, speaker: Callable[[], Loudspeaker | None]
    ) -> None:
        self._watchers, self._online, self._speaker = watchers, online, speaker
        self._waits_until = time.monotonic() + _ONLINE_WITHIN_S

    async def publish(self, turn: Turn) -> None:
        """To whoever watches the replies. Just after the start, that waits until they are published."""
        if not self._online.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(self._waits_until - time.monotonic()):
                    await self._online.wait()
        for watcher in self._watchers:
            watcher(turn)

    async def say(self, text: str, audience: Audience) -> None:
        if speaker := self._speaker():
            await speaker.say(text)

    async def ring(self, text: str, audience: Audience) -> bool:
        """One round. False if there is no loudspeaker."""
        if speaker := self._speaker():
            await speaker.ring(text)
        return speaker is not None
