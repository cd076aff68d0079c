"""The functions for the time, the date and the sun, here or elsewhere."""

import asyncio
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from housecall.answers.dates import DateAnswers
from housecall.answers.places import Place, country_of, place_named
from housecall.calls.refusal import Refusal
from housecall.calls.tool import Result
from housecall.languages.language import Language, Phrase, phrase
from housecall.schedules.clock import Clock
from housecall.schedules.wording import Wording, length
from housecall.settings.place import PlaceSettings

HERE = "here"  # as a place
SunEvent = Literal["sunrise", "sunset", "dawn", "dusk", "both"]
_YEAR_IN_MINUTES = 366 * 1440


class TimeAndDate:
    def __init__(self, clock: Clock, wording: Wording, language: Language, home: PlaceSettings) -> None:
        self._clock, self._wording, self._language, self._home = clock, wording, language, home

    async def country(self) -> str:
        """Of the home, by its time zone, or else the one that goes with the language."""
        return await asyncio.to_thread(lambda: self._country or self._language.current.data("language")["country"])

    async def get_time(
        self,
        place: str | None = None,
        from_place: str | None = None,
        at: Annotated[str | None, Field(pattern=r"^([01]?[0-9]|2[0-3]):[0-5][0-9]$")] = None,
        minutes_ahead: Annotated[int, Field(ge=-_YEAR_IN_MINUTES, le=_YEAR_IN_MINUTES)] = 0,
        zone: bool = False,
    ) -> Result:
        """Tell the time, here or in a city, country or time zone.

        Args:
            place: Leave it out for here.
            from_place: A place to compare it with, or "here".
            at: A time in from_place to convert, as 17:30. With no place, how long it is until then.
            minutes_ahead: For the time after so many minutes.
            zone: Tell the time zone.
        """
        now = self._clock.now() + minutes_ahead * 60
        if not (place or from_place or zone):
            return Result(self._time_here(now, at, minutes_ahead))
        there, other = await self._place(place), await self._place(from_place)
        if at:
            given = datetime.combine(_in(other, now).date(), time.fromisoformat(at.zfill(5)), other.zones[0])
            first, second = (
                self._reading(other, given.timestamp(), other),
                self._reading(there, given.timestamp(), other),
            )
            return Result(phrase("time.converted", first=first, second=second))
        told = phrase("time.elsewhere", reading=self._reading(there, now, await self._place(None)))
        if zone:
            offset = _in(there, now).strftime("%z")
            hours = f"{offset[0]}{int(offset[1:3])}{f':{offset[3:5]}' * (offset[3:5] != '00')}"
            return Result(phrase("time.zone", told=told, offset=hours))
        return Result(phrase("turn.both", first=_difference(there, other, now), second=told) if from_place else told)

    async def get_date(
        self,
        day: str | None = None,
        days_ahead: Annotated[int, Field(ge=0, le=366)] = 0,
        until: str | None = None,
        place: str | None = None,
    ) -> Result:
        """Tell the date, the day of the week and how far off it is. Also holidays, and the Chinese calendar.

        Args:
            day: In words, such as Easter, next Friday, the next holiday or 1969-07-20. Leave it out for today.
            days_ahead: 0 for today, 1 for tomorrow.
            until: Another day, to count the days between the two.
            place: Where, if not here.
        """
        today = _in(await self._place(place), self._clock.now()).date()
        answers = DateAnswers(self._wording, self._language, today, await self.country() if day or until else "")
        ahead = today + timedelta(days_ahead)
        if until:
            told = await asyncio.to_thread(answers.between, day or ahead.isoformat(), until)
        else:
            told = await asyncio.to_thread(answers.about, day) if day else answers.dated(ahead)
        return Result(phrase("date.there", place=(await self._place(place)).name, told=told) if place else told)

    async def get_sun_times(self, event: SunEvent = "both", day: str | None = None, place: str | None = None) -> Result:
        """Tell when the sun rises or sets, or when it gets light or dark.

        Args:
            event: Dawn is first light, and dusk is when it is dark.
            day: In words. Leave it out for the next time.
            place: A city, if not here.
        """
        there = await self._place(place) if place else await self._home_with_its_position()
        if there.position is None:
            raise Refusal("no_city", place=there.name)
        now = _in(there, self._clock.now())
        answers = DateAnswers(self._wording, self._language, now.date(), await self.country())
        asked = await asyncio.to_thread(answers.day, day) if day else now.date()
        where = phrase("time.in_place", place=there.name) if place else ""
        if event == "both":
            rise, fall = [await asyncio.to_thread(_sun, one, there, asked) for one in ("sunrise", "sunset")]
            times = {"rise": self._wording.time(rise), "fall": self._wording.time(fall)}
            light = length((fall - rise).total_seconds() % 86400)
            return Result(phrase("sun.both", day=self._wording.day(asked), where=where, length=light, **times))
        moment = await asyncio.to_thread(_sun, event, there, asked)
        if not day and now - moment > timedelta(hours=3):
            moment = await asyncio.to_thread(_sun, event, there, asked := asked + timedelta(1))
        left = (moment - now).total_seconds()
        soon = phrase("sun.in", length=_to_the_minute(left)) if 60 <= left < 12 * 3600 else ""
        key = f"sun.{event}{'_past' * (left < 0)}"
        return Result(
            phrase(key, day=self._wording.day(asked), where=where, time=self._wording.time(moment), soon=soon)
        )

    @cached_property
    def _country(self) -> str | None:
        return country_of(self._clock.zone)

    async def _place(self, name: str | None) -> Place:
        if not name or name == HERE:
            return Place("", (self._clock.zone,))
        if found := await asyncio.to_thread(place_named, name, await self.country()):
            return found
        raise Refusal("no_such_place", place=name)

    async def _home_with_its_position(self) -> Place:
        home = self._home
        if home.latitude is not None and home.longitude is not None:
            position: tuple[float, float] | None = (home.latitude, home.longitude)
        else:
            town = await asyncio.to_thread(place_named, home.name, await self.country()) if home.name else None
            position = town.position if town else None
        if position is None:
            raise Refusal("no_place")
        return Place("", (self._clock.zone,), position=position)

    def _time_here(self, now: float, at: str | None, minutes_ahead: int) -> Phrase:
        moment = self._clock.local(now)
        if not at:
            key = "time.now" if not minutes_ahead else "time.then" if minutes_ahead > 0 else "time.then_past"
            return phrase(key, time=self._wording.time(moment))
        due = datetime.combine(moment.date(), time.fromisoformat(at.zfill(5)), self._clock.zone)
        left = (due + timedelta(days=due.timestamp() <= now)).timestamp() - now // 60 * 60
        return phrase("time.until", time=self._wording.time(moment), due=self._wording.time(due), length=length(left))

    def _reading(self, place: Place, instant: float, beside: Place) -> Phrase:
        """With the weekday, where that is another than in `beside`."""

        def clock(zone: tzinfo | None) -> Phrase:
            moment = datetime.fromtimestamp(instant, zone)
            if moment.date() == _in(beside, instant).date():
                return self._wording.time(moment)
            return phrase(
                "time.on_day", time=self._wording.time(moment), day=self._wording.dated("when.weekday", moment)
            )

        east, west = clock(place.zones[0]), clock(place.zones[-1])
        key = "time.here" if not place.name else "time.there" if east == west else "time.east_and_west"
        return phrase(key, place=place.name, time=east, west=west)


def _in(place: Place, instant: float) -> datetime:
    return datetime.fromtimestamp(instant, place.zones[0]).astimezone(place.zones[0])


def _difference(place: Place, other: Place, instant: float) -> Phrase:
    one, two = (_in(each, instant).utcoffset() or timedelta() for each in (place, other))
    ahead = (one - two).total_seconds()
    first, second = (
        phrase("time.east_of", place=each.name) if each.zones[1:] else each.name or phrase("time.home")
        for each in (place, other)
    )
    key = "time.same" if not ahead else "time.ahead" if ahead > 0 else "time.behind"
    return phrase(key, place=first, other=second, length=length(abs(ahead)))


def _to_the_minute(seconds: float) -> Phrase:
    return length(round(seconds / 60) * 60)


def _sun(event: str, place: Place, day: date) -> datetime:
    from astral import Observer, sun

    assert place.position
    zone = place.zones[0] or datetime.combine(day, time(12)).astimezone().tzinfo
    try:
        moment: datetime = getattr(sun, event)(Observer(*place.position), day, tzinfo=zone)
    except ValueError:  # it stays up, or down, all day
        raise Refusal("no_sun_event") from None
    return (moment + timedelta(seconds=30)).replace(second=0, microsecond=0)
