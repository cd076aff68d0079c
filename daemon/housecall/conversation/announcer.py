"""What Housecall says unasked: a ring, an alert, a "tell me when"."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from housecall.conversation.loudspeaker import Loudspeaker
from housecall.conversation.turn import Turn
from housecall.functions.device_function import plain

_ONLINE_WITHIN_S = 20  # of the start; the broker may be away
Sounding = Callable[[Loudspeaker], Awaitable[bool]]


@dataclass(frozen=True, slots=True)
class Audience:
    area: str | None = None  # the room that asked, if one did
    is_everyone: bool = False  # it is for every room
    is_urgent: bool = False  # smoke, gas, a leak or a cry for help, which passes "don't disturb"


class Announcer:
    """Whatever is said unasked is published once, and then said, or rung as often as it takes."""

    def __init__(self, watchers: list[Callable[[Turn], None]], online: asyncio.Event, area: str | None) -> None:
        """`area` is the daemon's own room."""
        self._watchers, self._online, self._area = watchers, online, area
        self.loudspeakers: list[Loudspeaker] = []  # in a room, the first that works is used
        self._waits_until = time.monotonic() + _ONLINE_WITHIN_S

    async def publish(self, turn: Turn) -> None:
        """To whoever watches the replies. Just after the start, that waits until they are published."""
        if not self._online.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(self._waits_until - time.monotonic()):
                    await self._online.wait()
        for watcher in self._watchers:
            watcher(turn)

    def speaker_of(self, conversation: str | None, area: str | None) -> Loudspeaker | None:
        """The one that was spoken to, or else the nearest to whoever typed."""
        spoken_to = [one for one in self.loudspeakers if one.conversation == conversation]
        return next(iter(spoken_to or self._in(area) or self._in(self._area) or self.loudspeakers), None)

    async def say(self, text: str, audience: Audience) -> bool:
        """Whether any room heard it."""
        return await self._reach(audience, lambda speaker: speaker.say(text))

    async def ring(self, text: str, audience: Audience) -> bool:
        """One round. False if there is no loudspeaker."""
        await self._reach(audience, lambda speaker: speaker.ring(text))
        return bool(self.loudspeakers)

    async def _reach(self, audience: Audience, sound: Sounding) -> bool:
        """If its own room cannot be reached, the daemon's is tried, and then all."""
        left = {_key(speaker.room): speaker.room for speaker in self.loudspeakers}
        for key in () if audience.is_everyone else map(_key, (audience.area or self._area, self._area)):
            if key in left and await self._sound_in(left.pop(key), sound):
                return True
        return any(await asyncio.gather(*(self._sound_in(room, sound) for room in left.values())))

    async def _sound_in(self, room: str | None, sound: Sounding) -> bool:
        for speaker in self._in(room):
            if await sound(speaker):
                return True
        return False

    def _in(self, room: str | None) -> list[Loudspeaker]:
        return [speaker for speaker in self.loudspeakers if _key(speaker.room) == _key(room)]


def _key(room: str | None) -> str:
    return plain(room or "")
