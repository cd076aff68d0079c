"""From the name of a place to its forecast, with few requests."""

import time
from dataclasses import dataclass

from housecall.languages.language import Phrase, phrase
from housecall.languages.text import tokens
from housecall.lookups.service import LookupFault
from housecall.lookups.weather.forecast import Forecast, Provider, Town
from housecall.settings.place import PlaceSettings

_FRESH_FOR_S = 600
_MOST_KEPT = 16
_DECIMALS = 2  # about a kilometre, so that the house itself is not pointed at
_RIVAL_SHARE = 0.1  # a namesake with this share of the population could have been meant


@dataclass(frozen=True, slots=True)
class Location:
    where: Phrase
    latitude: float
    longitude: float


class ForecastCache:
    def __init__(self, provider: Provider, home: PlaceSettings, language: str) -> None:
        self._provider = provider
        self._home = home
        self._language = language
        self._places: dict[str, Location] = {}
        self._forecasts: dict[tuple[float, float], tuple[float, Forecast]] = {}

    def is_home(self, name: str) -> bool:
        return any(tokens(name) == tokens(own) for own in (self._home.name or "", _town_of(self._home.name or "")))

    async def locate(self, name: str | None) -> Location:
        """With no name, the home."""
        home = self._home
        if name is None or self.is_home(name):
            if home.latitude is not None and home.longitude is not None:
                where = phrase("weather.in", place=_town_of(home.name)) if home.name else phrase("weather.here")
                return Location(where, home.latitude, home.longitude)
            name = home.name
        if name is None:
            raise LookupFault("weather.no_home")
        location = self._places.get(name) or await self._search(name)
        self._places = dict([*self._places.items(), (name, location)][-_MOST_KEPT:])
        return location

    async def forecast(self, location: Location) -> Forecast:
        point = round(location.latitude, _DECIMALS), round(location.longitude, _DECIMALS)
        if not (kept := self._forecasts.get(point)) or time.monotonic() - kept[0] > _FRESH_FOR_S:
            kept = time.monotonic(), await self._provider.forecast(*point)
            self._forecasts = dict([*self._forecasts.items(), (point, kept)][-_MOST_KEPT:])
        return kept[1]

    async def _search(self, said: str) -> Location:
        for name, region in _readings(said):
            towns = await self._provider.towns(name, self._language)
            if fitting := [town for town in towns if not region or _lies_in(town, region)]:
                town, *others = fitting
                is_ambiguous = any(
                    other.name == town.name and other.population > town.population * _RIVAL_SHARE for other in others
                )
                spoken: object = town.name
                if town.regions and town.regions[0] != town.name and (region or is_ambiguous):
                    spoken = phrase("weather.region", place=town.name, region=region or town.regions[0])
                return Location(phrase("weather.in", place=spoken), town.latitude, town.longitude)
        raise LookupFault("weather.unknown_place", place=said)


def _town_of(name: str) -> str:
    return name.replace("，", ",").partition(",")[0].strip()


def _readings(said: str) -> list[tuple[str, str]]:
    """As a town and its region. Speech has no comma in "Paris Texas", so the last words are tried as the region."""
    town, *regions = (part.strip() for part in said.replace("，", ",").split(","))
    if regions:
        return [(town, regions[0])] * bool(town)
    words = town.split()
    return [(" ".join(words[:end]), " ".join(words[end:])) for end in range(len(words), 0, -1)][:3]


def _lies_in(town: Town, region: str) -> bool:
    """By a region's name, the start of it (浙江 for 浙江省), or its initials."""
    wanted = "".join(tokens(region))
    names = [tokens(each) for each in town.regions]
    return any("".join(words).startswith(wanted) or "".join(word[0] for word in words) == wanted for words in names)
