"""The weather at home, from Home Assistant."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from housecall.calls.tool import Asker, Result, Source
from housecall.languages.language import Language
from housecall.lookups.service import LookupFault, WebService
from housecall.lookups.weather.forecast import Conditions, Forecast, Sky, Town
from housecall.lookups.weather.tool import GetWeather
from housecall.settings.lookups import WeatherSettings
from housecall.settings.place import PlaceSettings
from housecall_devices import units
from housecall_devices.backends.hub import CommandRefused, HubBackend, HubFault
from housecall_devices.backends.hub.entity import HubEntity
from housecall_devices.units import to_celsius

_SKIES: dict[str, Sky] = {
    **dict.fromkeys(("sunny", "clear-night"), "clear"),
    **dict.fromkeys(("partlycloudy", "windy"), "partly_cloudy"),
    **dict.fromkeys(("rainy", "pouring"), "rain"),
    **dict.fromkeys(("snowy-rainy", "hail"), "ice"),
    **dict.fromkeys(("lightning", "lightning-rainy"), "thunder"),
    "snowy": "snow",
    "fog": "fog",
}
_KMH = {"m/s": 3.6, "mph": 1.609, "kn": 1.852, "ft/s": 1.097}
_TYPES = (("hourly", 2, 1), ("twice_daily", 4, 12), ("daily", 1, 24))  # its feature, and the hours that one covers
_DAYTIME = range(9, 21)  # of a day for which only the high and the low are known


class HubWeather:
    service = WebService("Home Assistant", is_own=True)

    def __init__(self, hub: HubBackend) -> None:
        self._hub = hub
        self.source = Source("Home Assistant", hub.link.url)

    async def towns(self, name: str, language: str) -> list[Town]:
        raise LookupFault("homeassistant.weather_at_home")

    async def forecast(self, latitude: float, longitude: float) -> Forecast:
        hub = self._hub
        if not hub.connected:
            raise LookupFault(f"homeassistant.{hub.problem or 'unreachable'}")
        if not (entities := sorted(hub.exposed("weather"), key=lambda each: (not each.is_available, each.id))):
            raise LookupFault("homeassistant.weather_withheld")
        try:
            return await self._forecast_of(entities[0], ZoneInfo(hub.registries.time_zone))
        except HubFault as fault:
            raise LookupFault(f"homeassistant.{fault.problem}") from None
        except (CommandRefused, LookupError, TypeError, ValueError):
            raise LookupFault("homeassistant.no_forecast") from None

    async def _forecast_of(self, entity: HubEntity, zone: ZoneInfo) -> Forecast:
        now = datetime.now(zone)
        current = _conditions(entity, entity.attributes | {"condition": entity.state}, now.replace(tzinfo=None), None)
        hours: dict[datetime, Conditions] = {}
        for name, feature, length in _TYPES:  # the finest first
            if entity.has(feature):
                answer = await self._hub.call(entity.id, "get_forecasts", {"type": name}, responds=True)
                reach = max(hours, default=datetime.min)
                for told in answer[entity.id]["forecast"]:
                    with suppress(LookupError, TypeError, ValueError, AttributeError):
                        hours |= {
                            one.time: one for one in _hours(entity, told, length, zone, current) if one.time > reach
                        }
        offset = now.utcoffset() or timedelta()
        return Forecast(int(offset.total_seconds()), current, [hours[at] for at in sorted(hours)])


class GetWeatherAtHome(GetWeather):
    def __init__(self, hub: HubBackend, settings: WeatherSettings, home: PlaceSettings, language: Language) -> None:
        anywhere = home.model_copy(update={"latitude": 0, "longitude": 0})  # Home Assistant knows where it is
        super().__init__(HubWeather(hub), settings, anywhere, language)
        self._registries, self._has_own_units = hub.registries, "units" in settings.model_fields_set

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        if not self._has_own_units:
            shown = "fahrenheit" if self._registries.temperature_unit == "°F" else "celsius"
            self._settings = self._settings.model_copy(update={"units": shown})
        return await super().run(arguments, asker)


def _hours(
    entity: HubEntity, told: dict[str, Any], length: int, zone: ZoneInfo, now: Conditions
) -> Iterator[Conditions]:
    start = datetime.fromisoformat(told["datetime"])
    start = (start.astimezone(zone) if start.tzinfo else start).replace(tzinfo=None)
    high = _conditions(entity, told, datetime.combine(start, time()) if length == 24 else start, now)
    low = high
    if length == 24 and told.get("templow") is not None:
        low = _conditions(entity, told | {"temperature": told["templow"], "apparent_temperature": None}, start, now)
    for at in (high.time + timedelta(hours=hour) for hour in range(length)):
        yield replace(high if at.hour in _DAYTIME else low, time=at)


def _conditions(entity: HubEntity, told: Mapping[str, Any], at: datetime, now: Conditions | None) -> Conditions:
    """Raises `ValueError` without a temperature."""

    def number(name: str) -> float | None:
        return None if told.get(name) is None else units.number(told[name])

    def celsius(degrees: float) -> float:
        return to_celsius(degrees) if entity.text("temperature_unit") == "°F" else degrees

    temperature, felt, wind = (
        units.number(told.get("temperature")),
        number("apparent_temperature"),
        number("wind_speed"),
    )
    return Conditions(
        at,
        _SKIES.get(str(told.get("condition")), "cloudy"),
        celsius(temperature),
        celsius(temperature if felt is None else felt),
        number("humidity"),
        (now.wind if now else 0) if wind is None else wind * _KMH.get(entity.text("wind_speed_unit") or "", 1),
        number("precipitation_probability") or 0,
    )
