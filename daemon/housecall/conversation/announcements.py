"""The tools that speak to other rooms, and that keep a room quiet."""

import asyncio
import logging
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from housecall.calls.call import WHOLE_HOME
from housecall.calls.function import Fields
from housecall.calls.refusal import Refusal
from housecall.calls.tool import Asker, Result, Tool
from housecall.calls.when import When
from housecall.conversation.announcer import Announcer, room_key
from housecall.errors import HousecallError
from housecall.languages.language import Language, Phrase, phrase
from housecall.schedules.clock import Clock
from housecall.schedules.wording import Wording
from housecall.store.quiet_rooms import QuietRoomStore

log = logging.getLogger(__name__)

_Room = Annotated[str | None, Field(description="A room or floor, if one was named")]
_TURN_ENDS_WITHIN_S = 15  # in the other room
_SLOWEST_LETTER_S = 0.3  # a Chinese character
_BY_DAY, _BY_NIGHT = When(3600), When(minute=7 * 60)  # how long it stays quiet if that was not said
_DAY = range(6, 20)


class Announce(Tool):
    time_limit_s = 180

    def __init__(self, announcer: Announcer, language: Language) -> None:
        super().__init__("announce", "Say something aloud in the other rooms of the home, or in one of them.")
        self._announcer, self._language = announcer, language

    def fields(self) -> Fields:
        return {"text": (Annotated[str, Field(description="What to say")], ...), "room": (_Room, None)}

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        is_named = arguments["room"] not in (None, WHOLE_HOME)
        return phrase("announce.action_in" if is_named else "announce.action", **arguments)

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        announcer, place = self._announcer, arguments["room"] or WHOLE_HOME
        asking = announcer.spoken_to(asker.conversation)
        if not (rooms := announcer.rooms_of(place)) and place != WHOLE_HOME:
            return Result(phrase("announce.no_speaker", room=place), failed=True)
        elsewhere = [room for room in rooms if not (asking and room_key(room) == room_key(asking.room))]
        text = self._language.join([arguments["text"]])
        if not elsewhere:  # its own speaker is busy with this very turn
            return Result(phrase("announce.no_others"), failed=True) if place == WHOLE_HOME else Result(text)
        quiet = [room for room in elsewhere if announcer.is_quiet(room)]
        tried = [room for room in elsewhere if room not in quiet]
        results = await asyncio.gather(*(self._say_in(room, text) for room in tried))
        heard = [room for room, was_said in zip(tried, results, strict=True) if was_said]
        parts = {"heard": heard, "quiet": quiet, "unreached": [room for room in tried if room not in heard]}
        told = [phrase(f"announce.{key}", rooms=_named(these)) for key, these in parts.items() if these]
        return Result(self._language.say_all(told), failed=not heard)

    async def _say_in(self, room: str | None, text: str) -> bool:
        try:
            async with asyncio.timeout(_TURN_ENDS_WITHIN_S + len(text) * _SLOWEST_LETTER_S):
                return await self._announcer.sound_in(room, lambda speaker: speaker.say(text, chimes=True))
        except TimeoutError:
            return False


class _QuietTool(Tool):
    def __init__(self, name: str, description: str, announcer: Announcer, store: QuietRoomStore) -> None:
        super().__init__(name, description)
        self._announcer, self._store = announcer, store

    def _rooms(self, place: str | None, asker: Asker) -> list[str | None]:
        if place:
            return self._announcer.rooms_of(place)
        speaker = self._announcer.speaker_of(asker.conversation, asker.area)
        return [speaker.room] if speaker else []

    async def _kept(self, reply: Phrase) -> Result:
        try:
            await asyncio.to_thread(self._store.save, dict(self._announcer.quiet_until))
        except HousecallError as error:
            log.warning("Do not disturb was not stored: %s", error)
            return Result(phrase("volume.not_kept", reply=reply))
        return Result(reply)


class DoNotDisturb(_QuietTool):
    def __init__(self, announcer: Announcer, store: QuietRoomStore, clock: Clock, wording: Wording) -> None:
        description = "Say nothing unasked in a room for a while, except its own alarms and emergencies."
        super().__init__("do_not_disturb", description, announcer, store)
        self._clock, self._wording = clock, wording

    def fields(self) -> Fields:
        until = Annotated[str | None, Field(description='When it ends, such as "07:30" or "in 3600s"')]
        return {"room": (_Room, None), "until": (until, None)}

    def settled(self, arguments: Mapping[str, Any], here: str | None) -> Mapping[str, Any]:
        usual = _BY_DAY if self._clock.local().hour in _DAY else _BY_NIGHT
        try:
            until = When.parse(arguments["until"]) if arguments["until"] else usual
        except ValueError:
            raise Refusal("no_time") from None
        if self._clock.next(until, now := self._clock.now()) <= now:
            raise Refusal("no_time")
        return {**arguments, "until": str(until)}

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        rooms = _named(self._announcer.rooms_of(arguments["room"]) if arguments["room"] else [])
        return phrase("quiet.action", rooms=rooms, end=self._wording.lasting(When.parse(arguments["until"])))

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        if not (rooms := self._rooms(arguments["room"], asker)):
            return _no_speaker(arguments["room"])
        until, before = When.parse(arguments["until"]), dict(self._announcer.quiet_until)
        self._announcer.quiet_until |= dict.fromkeys(map(room_key, rooms), self._clock.next(until, self._clock.now()))

        async def undo() -> Result:
            for key in map(room_key, rooms):
                self._announcer.quiet_until[key] = before.get(key, 0)
            return await self._kept(phrase("turn.okay"))

        result = await self._kept(phrase("quiet.begun", rooms=_named(rooms), end=self._wording.lasting(until)))
        return Result(result.reply, undo=undo)


class EndDoNotDisturb(_QuietTool):
    def __init__(self, announcer: Announcer, store: QuietRoomStore) -> None:
        super().__init__("end_do_not_disturb", "Let a room that was kept quiet be spoken to again.", announcer, store)

    def fields(self) -> Fields:
        return {"room": (_Room, None)}

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return phrase("quiet.end_action")

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        if not (rooms := self._rooms(arguments["room"], asker)):
            return _no_speaker(arguments["room"])
        if not (quiet := [room for room in rooms if self._announcer.is_quiet(room)]):
            return Result(phrase("quiet.was_off", rooms=_named(rooms)))
        for room in quiet:
            del self._announcer.quiet_until[room_key(room)]
        return await self._kept(phrase("quiet.ended", rooms=_named(quiet)))


def _named(rooms: list[str | None]) -> list[Phrase]:
    return [phrase("announce.room", room=room) if room else phrase("announce.own_room") for room in rooms or [None]]


def _no_speaker(place: str | None) -> Result:
    is_named = place not in (None, WHOLE_HOME)
    return Result(phrase("announce.no_speaker", room=place) if is_named else phrase("quiet.no_speaker"), failed=True)
