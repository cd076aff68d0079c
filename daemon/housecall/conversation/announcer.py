"""What Housecall says unasked: a ring, an alert, a "tell me when"."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from housecall.calls.call import WHOLE_HOME
from housecall.conversation.loudspeaker import Loudspeaker
from housecall.conversation.turn import Turn
from housecall.functions.device_function import plain
from housecall_devices.home import Home

_ONLINE_WITHIN_S = 20  # of the start; the broker may be away
Sounding = Callable[[Loudspeaker], Awaitable[bool]]


@dataclass(frozen=True, slots=True)
class Audience:
    area: str | None = None  # the room that asked, if one did
    is_everyone: bool = False  # it is for every room
    is_urgent: bool = False  # smoke, gas, a leak or a cry for help, which passes "don't disturb"


class Announcer:
    """Whatever is said unasked is published once, and then said, or rung as often as it takes."""

    def __init__(
        self, watchers: list[Callable[[Turn], None]], online: asyncio.Event, area: str | None, home: Home
    ) -> None:
        """`area` is the daemon's own room."""
        self._watchers, self._online, self._area = watchers, online, area
        self._home = home
        self.quiet_until: dict[str, float] = {}  # by `room_key`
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

    def spoken_to(self, conversation: str | None) -> Loudspeaker | None:
        return next((one for one in self.loudspeakers if one.conversation == conversation), None)

    def speaker_of(self, conversation: str | None, area: str | None) -> Loudspeaker | None:
        """The one that was spoken to, or else the nearest to whoever typed."""
        nearest = self._in(area) or self._in(self._area) or self.loudspeakers
        return self.spoken_to(conversation) or next(iter(nearest), None)

    def rooms_of(self, place: str | None) -> list[str | None]:
        """Those with a loudspeaker, for a room, a floor or `WHOLE_HOME`."""
        rooms = {room_key(speaker.room): speaker.room for speaker in reversed(self.loudspeakers)}
        floors = {room_key(floor): its_rooms for floor, its_rooms in self._home.floors.items()}
        names = (place, self._home.twin_rooms.get(place or "", place), *floors.get(room_key(place), ()))
        return [room for key, room in reversed(rooms.items()) if place == WHOLE_HOME or key in map(room_key, names)]

    def is_quiet(self, room: str | None) -> bool:
        return self.quiet_until.get(room_key(room), 0) > time.time()

    async def say(self, text: str, audience: Audience) -> bool:
        """Whether it was said anywhere."""
        return await self._reach(audience, lambda speaker: speaker.say(text), is_a_ring=False)

    async def ring(self, text: str, audience: Audience) -> bool:
        """One round. False if there is no loudspeaker."""
        await self._reach(audience, lambda speaker: speaker.ring(text), is_a_ring=True)
        return bool(self.loudspeakers)

    async def sound_in(self, room: str | None, sound: Sounding) -> bool:
        for speaker in self._in(room):
            if await sound(speaker):
                return True
        return False

    async def _reach(self, audience: Audience, sound: Sounding, *, is_a_ring: bool) -> bool:
        """If its own room cannot be reached, the daemon's is tried, and then all."""
        own = WHOLE_HOME if audience.is_everyone else audience.area or self._area
        tried: list[str | None] = []
        for place in (own, self._area, WHOLE_HOME):
            rooms = [room for room in self.rooms_of(place) if room not in tried]
            is_its_own_alarm = is_a_ring and not tried and room_key(own) in map(room_key, rooms)
            tried += rooms
            open_to_it = [room for room in rooms if audience.is_urgent or is_its_own_alarm or not self.is_quiet(room)]
            if any(await asyncio.gather(*(self.sound_in(room, sound) for room in open_to_it))):
                return True
            if rooms and not open_to_it and place == own:  # it is for nobody else
                break
        return False

    def _in(self, room: str | None) -> list[Loudspeaker]:
        return [speaker for speaker in self.loudspeakers if room_key(speaker.room) == room_key(room)]


def room_key(room: str | None) -> str:
    return plain(room or "")
