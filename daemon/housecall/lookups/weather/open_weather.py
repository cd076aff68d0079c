"""OpenWeather, by the calls of its free plan."""

import asyncio
from typing import Any

from pydantic import BaseModel, Field, RootModel

from housecall.calls.tool import Source
from housecall.lookups.service import LookupFault, ReplyModel, WebService
from housecall.lookups.weather.forecast import Conditions, Forecast, Sky, Town, local_time
from housecall.settings.lookups import WeatherSettings
from housecall.settings.secrets import read_secret

_SKIES: dict[int, Sky] = {  # by the lowest condition id of each
    200: "thunder",
    300: "drizzle",
    500: "rain",
    511: "ice",
    520: "rain",
    600: "snow",
    700: "fog",
    771: "thunder",  # squalls and tornadoes
    800: "clear",
    801: "partly_cloudy",
    803: "cloudy",
}
_KMH_IN_A_METRE_A_SECOND = 3.6


class _Town(BaseModel):
    name: str
    local_names: dict[str, str] = {}
    lat: float
    lon: float
    state: str = ""
    country: str = ""


class _Main(BaseModel):
    temp: float
    feels_like: float
    humidity: float


class _Condition(BaseModel):
    id: int = Field(ge=min(_SKIES))


class _Period(BaseModel):
    dt: int
    main: _Main
    weather: list[_Condition] = Field(min_length=1)
    wind: dict[str, float] = {}
    pop: float = 0


class _Current(_Period):
    timezone: int


class _Coming(BaseModel):
    periods: list[_Period] = Field(alias="list")


class OpenWeather:
    source = Source("OpenWeather", "https://openweathermap.org/")

    def __init__(self, settings: WeatherSettings) -> None:
        self.service = WebService("OpenWeather", {401: "weather.bad_key"})
        self._url = settings.url or "https://api.openweathermap.org"
        self._geocoding_url = settings.geocoding_url or self._url
        self._key = read_secret("OPENWEATHER_API_KEY")

    async def towns(self, name: str, language: str) -> list[Town]:
        found = await self._get(f"{self._geocoding_url}/geo/1.0/direct", RootModel[list[_Town]], q=name, limit=5)
        return [
            Town(t.local_names.get(language, t.name), t.lat, t.lon, (*filter(None, (t.state, t.country)),))
            for t in found.root
        ]

    async def forecast(self, latitude: float, longitude: float) -> Forecast:
        query = {"lat": latitude, "lon": longitude, "units": "metric"}
        current, coming = await asyncio.gather(
            self._get(f"{self._url}/data/2.5/weather", _Current, **query),
            self._get(f"{self._url}/data/2.5/forecast", _Coming, **query),
        )
        offset = current.timezone
        return Forecast(offset, _conditions(current, offset), [_conditions(each, offset) for each in coming.periods])

    async def _get(self, url: str, shape: type[ReplyModel], **query: Any) -> ReplyModel:
        if self._key is None:
            raise LookupFault("weather.no_key")
        return await self.service.get(url, query | {"appid": self._key}, shape)


def _conditions(period: _Period, offset_s: int) -> Conditions:
    return Conditions(
        local_time(period.dt, offset_s),
        _SKIES[max(lowest for lowest in _SKIES if lowest <= period.weather[0].id)],
        period.main.temp,
        period.main.feels_like,
        period.main.humidity,
        period.wind.get("speed", 0) * _KMH_IN_A_METRE_A_SECOND,
        period.pop * 100,
    )
