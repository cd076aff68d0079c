"""Open-Meteo, which needs no key."""

import asyncio

from pydantic import BaseModel

from housecall.calls.tool import Source
from housecall.languages.text import is_han
from housecall.lookups.service import WebService
from housecall.lookups.weather.forecast import Conditions, Forecast, Sky, Town, local_time
from housecall.settings.lookups import WeatherSettings

_DAYS = 16
_SKIES: dict[int, Sky] = {  # by the lowest WMO code of each
    0: "clear",
    2: "partly_cloudy",
    3: "cloudy",
    45: "fog",
    51: "drizzle",
    56: "ice",
    61: "rain",
    66: "ice",
    71: "snow",
    80: "rain",
    85: "snow",
    95: "thunder",
}


class _Town(BaseModel):
    name: str
    latitude: float = 0  # a value of zero is left out
    longitude: float = 0
    admin1: str = ""
    country: str = ""
    country_code: str = ""
    population: int = 0


class _Towns(BaseModel):
    results: list[_Town] = []


class _Hour(BaseModel):
    time: int
    weather_code: int
    temperature_2m: float
    apparent_temperature: float
    relative_humidity_2m: float
    wind_speed_10m: float


class _Reply(BaseModel):
    utc_offset_seconds: int
    current: _Hour
    hourly: dict[str, list[float | None]]


class OpenMeteo:
    source = Source("Open-Meteo", "https://open-meteo.com/")

    def __init__(self, settings: WeatherSettings) -> None:
        self.service = WebService("Open-Meteo")
        self._url = settings.url or "https://api.open-meteo.com"
        self._geocoding_url = settings.geocoding_url or "https://geocoding-api.open-meteo.com"

    async def towns(self, name: str, language: str) -> list[Town]:
        if not is_han(name) or name.endswith(("市", "县", "区")):
            return await self._towns(name, language)
        # 北京 finds two villages of that name, and 北京市 the capital.
        plain, cities = await asyncio.gather(self._towns(name, language), self._towns(f"{name}市", language))
        return sorted(dict.fromkeys(plain + cities), key=lambda town: -town.population)

    async def forecast(self, latitude: float, longitude: float) -> Forecast:
        measures = ",".join(name for name in _Hour.model_fields if name != "time")
        query: dict[str, str | float] = {
            "latitude": latitude,
            "longitude": longitude,
            "current": measures,
            "hourly": f"{measures},precipitation_probability",
            "timezone": "auto",
            "timeformat": "unixtime",
            "forecast_days": _DAYS,
        }
        reply = await self.service.get(f"{self._url}/v1/forecast", query, _Reply)
        offset, coming = reply.utc_offset_seconds, []
        for row in zip(*reply.hourly.values(), strict=False):
            hour = dict(zip(reply.hourly, row, strict=True))
            if all(hour.get(name) is not None for name in _Hour.model_fields):  # the last hours may be empty
                coming.append(_conditions(_Hour.model_validate(hour), offset, hour.get("precipitation_probability")))
        return Forecast(offset, _conditions(reply.current, offset, None), coming)

    async def _towns(self, name: str, language: str) -> list[Town]:
        query: dict[str, str | float] = {"name": name, "count": 20, "language": language}
        reply = await self.service.get(f"{self._geocoding_url}/v1/search", query, _Towns)
        return [
            Town(t.name, t.latitude, t.longitude, (*filter(None, (t.admin1, t.country, t.country_code)),), t.population)
            for t in reply.results
        ]


def _conditions(hour: _Hour, offset_s: int, chance: float | None) -> Conditions:
    return Conditions(
        local_time(hour.time, offset_s),
        _SKIES[max((code for code in _SKIES if code <= hour.weather_code), default=0)],
        hour.temperature_2m,
        hour.apparent_temperature,
        hour.relative_humidity_2m,
        hour.wind_speed_10m,
        chance or 0,
    )
