"""`get_weather(place, day)`."""

import re
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any

from pydantic import Field

from housecall.calls.function import Fields
from housecall.calls.tool import Asker, Result, Tool
from housecall.languages.language import LANGUAGES, Language, Phrase, language_of, phrase
from housecall.languages.text import spelled, tokens
from housecall.lookups.service import LookupFault
from housecall.lookups.weather.cache import ForecastCache
from housecall.lookups.weather.cues import SUBJECTS, Cue, CueClause, cues_of, has, values
from housecall.lookups.weather.days import days_said, spans
from housecall.lookups.weather.forecast import Provider
from housecall.lookups.weather.report import Outlook, WeatherReport, hours_of
from housecall.settings.lookups import WeatherSettings
from housecall.settings.place import PlaceSettings

_MOST_PLACES_REMEMBERED = 32


class GetWeather(Tool):
    read_only = True

    def __init__(self, provider: Provider, settings: WeatherSettings, home: PlaceSettings, language: Language) -> None:
        super().__init__("get_weather", "Get the weather or the forecast for one place and day.")
        self.time_limit_s = settings.timeout + 1
        self._provider = provider
        self._settings = settings
        self._language = language
        self._cache = ForecastCache(provider, home, language.code)
        self._places_said: deque[str] = deque(maxlen=_MOST_PLACES_REMEMBERED)

    def fields(self) -> Fields:
        place = Field(description="The town, as the user said it. Leave it out for home")
        day = Field(description="now, today, tonight, tomorrow, a weekday, weekend, week or YYYY-MM-DD")
        return {"place": (Annotated[str | None, place], None), "day": (Annotated[str | None, day], None)}

    def could_serve(self, text: str) -> bool:
        return any(map(_could_ask, self._clauses(text)))

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return phrase("action.weather")

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        cues = [cue for clause in self._clauses(asker.text) for cue in clause]
        asked = values(cues, *SUBJECTS)
        place, day = self._place(arguments["place"], asker.text, cues), self._day(arguments["day"])
        async with self._provider.service.time_limit(self._settings.timeout):
            location = await self._cache.locate(place)
            forecast = await self._cache.forecast(location)
        is_now = day in (None, "now")
        try:
            wanted = spans("today" if day is None or is_now else day, forecast.now)
        except ValueError:
            raise LookupFault("weather.unknown_day") from None
        report = WeatherReport(location.where, self._settings.units, asked)
        reply = self._language.say_all(report.sentences(forecast, wanted, with_current=is_now or day == "today"))
        units = self._settings.units
        outlook = Outlook(reply, current=forecast.current, hours=hours_of(forecast, wanted), units=units)
        if "wear" in asked or has(cues, "compares", "judges"):
            return replace(outlook, data=f"{reply} ({units.title()})", sources=(self._provider.source,))
        return outlook

    def _clauses(self, text: str) -> list[CueClause]:
        return cues_of(language_of(tokens(text), self._language.code)).clauses(text)

    def _place(self, place: str | None, text: str, cues: list[Cue]) -> str | None:
        """A model, which is offered this only where it could serve, may not send out a place that nobody said."""
        if place is None or self._cache.is_home(place):
            return None
        if all(cue.has("here", "outside") for clause in self._clauses(place) for cue in clause):
            return None
        name = spelled(tokens(place))
        if name not in self._places_said:
            if not set(tokens(place)) <= set(tokens(text)) and self.could_serve(text):
                if has(cues, "town") or any(
                    one.has("place_at") and other.has("unknown") for one, other in pairwise(cues)
                ):
                    raise LookupFault("weather.unsaid_place")
                return None
            self._places_said.append(name)
        return place

    def _day(self, day: str | None) -> str | None:
        """Models and routines may write it as it is said."""
        if day is None or re.fullmatch(r"[\d-]+( [a-z]+)?", day):
            return day
        for code in LANGUAGES:
            if found := days_said([cue for clause in cues_of(code).clauses(day) for cue in clause]):
                return found[0]
        raise LookupFault("weather.unknown_day")


def _could_ask(clause: CueClause) -> bool:
    """For a model to judge: it asks and has a subject, though unknown words may stand between them."""
    is_located = has(clause, "outside", "ahead", "town") or any(day != "now" for day in days_said(clause))
    has_a_subject = has(clause, "weather", "sky") or (has(clause, "feel") and is_located and not has(clause, "home"))
    return (has(clause, "asks") or clause[0].has("asks_first")) and has_a_subject and not has(clause, "general")
