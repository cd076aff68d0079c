"""A forecast in words, which begin with the answer to what was asked."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

from housecall.calls.tool import Result
from housecall.languages.language import Phrase, phrase
from housecall.lookups.service import LookupFault
from housecall.lookups.weather.days import Period
from housecall.lookups.weather.forecast import WET, Conditions, Forecast, Sky
from housecall_devices.units import to_celsius, to_fahrenheit

_LIKELY, _AS_LIKELY_AS_NOT, _POSSIBLE = 60, 50, 25  # percent
_STRONG_WIND = 40  # km/h
_FEELS_DIFFERENT = 3  # degrees Celsius
_CLOTHES = ((0, "bitter"), (9, "cold"), (16, "cool"), (22, "mild"))  # for when it feels colder than this
_Stretch = tuple[Period, list[Conditions]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Outlook(Result):
    """A result that keeps the figures, for an order that depends on them."""

    current: Conditions
    hours: list[Conditions]
    units: str

    def celsius(self, degrees: float) -> float:
        return degrees if self.units == "celsius" else to_celsius(degrees)


@dataclass(frozen=True, slots=True)
class WeatherReport:
    where: Phrase
    units: str
    asked: Collection[str]  # rain, snow, wind, humidity, wear

    def sentences(self, forecast: Forecast, spans: Sequence[Period], with_current: bool) -> list[Phrase]:
        """Raises `LookupFault` if the forecast covers none of the spans."""
        stretches = _covered(forecast, spans)
        hours = [hour for _, within in stretches for hour in within]
        said = [self._will_it_fall(fall, stretches) for fall in ("rain", "snow") if fall in self.asked]
        if with_current:
            falling = (fall for fall in ("rain", "snow") if fall in self.asked and _falls(fall, forecast.current))
            said = [*(phrase("weather.falling", fall=phrase(f"weather.{fall}")) for fall in falling)] or said
            said.append(self._current(forecast.current))
        is_long = len(stretches) > 2  # a week in full is too much to listen to
        for at, (span, within) in enumerate(stretches[:1] if is_long and said else stretches):
            key = "weather.further" if at or with_current else "weather.span"
            said.append(phrase(key, when=span.name, where=self.where, outlook=self._outlook(within, is_long)))
        if "humidity" in self.asked:
            told = [one.humidity for one in ([forecast.current] if with_current else hours) if one.humidity is not None]
            said.append(
                phrase("weather.humidity", percent=round(fmean(told))) if told else phrase("weather.no_humidity")
            )
        return said + (_clothes(hours) if "wear" in self.asked else [])

    def _will_it_fall(self, fall: str, stretches: Sequence[_Stretch]) -> Phrase:
        for key, least in (("likely", _LIKELY), ("possible", _POSSIBLE)):
            if when := [span.name for span, hours in stretches if _chance_of(fall, hours) >= least]:
                return phrase(f"weather.{key}", fall=phrase(f"weather.{fall}"), when=when)
        return phrase("weather.unlikely", fall=phrase(f"weather.{fall}"))

    def _current(self, now: Conditions) -> Phrase:
        differs = abs(now.feels_like - now.temperature) >= _FEELS_DIFFERENT
        feels = phrase("weather.feels", temperature=self._degrees(now.feels_like)) if differs else ""
        temperature, sky = self._degrees(now.temperature), phrase(f"sky.{now.sky}")
        return phrase("weather.now", where=self.where, temperature=temperature, sky=sky, feels=feels)

    def _outlook(self, hours: list[Conditions], in_brief: bool) -> Phrase:
        low, high = (self._degrees(pick(hour.temperature for hour in hours)) for pick in (min, max))
        percent, wind = round(max(hour.chance for hour in hours) / 5) * 5, max(hour.wind for hour in hours)
        chance = phrase(
            "weather.chance",
            percent=phrase("weather.an" if str(percent).startswith("8") else "weather.a", percent=percent),
            fall=phrase(f"weather.{_fall_of(hours)}"),
        )
        speed = phrase(f"weather.{self.units}_speed", speed=round(wind if self.units == "celsius" else wind / 1.609))
        return phrase(
            "weather.outlook",
            sky=phrase(f"sky.{_sky_of(hours)}"),
            temperatures=phrase("weather.steady" if low == high else "weather.range", low=low, high=high),
            chance=chance if percent >= _POSSIBLE and not in_brief else "",
            wind=phrase("weather.wind", speed=speed) if wind >= _STRONG_WIND or "wind" in self.asked else "",
        )

    def _degrees(self, celsius: float) -> object:
        degrees = round(celsius if self.units == "celsius" else to_fahrenheit(celsius))
        return phrase("weather.minus", degrees=-degrees) if degrees < 0 else degrees


def hours_of(forecast: Forecast, spans: Sequence[Period]) -> list[Conditions]:
    return [hour for _, within in _covered(forecast, spans) for hour in within]


def will_fall(fall: str, hours: list[Conditions]) -> bool:
    return any(_falls(fall, hour) for hour in hours) or _chance_of(fall, hours) >= _AS_LIKELY_AS_NOT


def _covered(forecast: Forecast, spans: Sequence[Period]) -> list[_Stretch]:
    """What is still to come of each span. One that the forecast ends in the first half of is left out."""
    now, stretches = forecast.now, []
    reach = max((hour.time for hour in forecast.coming), default=now)
    if not (spans := [span for span in spans if span.end > now]):
        raise LookupFault("weather.past")
    for span in spans:
        hours = [hour for hour in forecast.coming if max(span.start, now) <= hour.time < span.end]
        hours += [forecast.current] * (span.start <= now)
        if hours and span.start + (span.end - span.start) / 2 <= reach:
            stretches.append((span, hours))
    if not stretches:
        raise LookupFault("weather.too_far", days=(reach.date() - now.date()).days - (reach.hour < 12))
    return stretches


def _sky_of(hours: list[Conditions]) -> Sky:
    """The worst that falls, or else the most usual."""
    skies = Counter(hour.sky for hour in hours)
    return next((sky for sky in reversed(WET) if sky in skies), skies.most_common(1)[0][0])


def _falls(fall: str, hour: Conditions) -> bool:
    return hour.sky in WET and (hour.sky == "snow") == (fall == "snow")


def _fall_of(hours: list[Conditions]) -> str:
    return "snow" if _sky_of(hours) == "snow" or max(hour.temperature for hour in hours) < 0 else "rain"


def _chance_of(fall: str, hours: list[Conditions]) -> float:
    """The services give one chance for rain and snow together, and for some places none."""
    chances = [max(hour.chance, _POSSIBLE) for hour in hours if _falls(fall, hour)]
    return max([0, *chances, *(hour.chance for hour in hours if _fall_of(hours) == fall)])


def _clothes(hours: list[Conditions]) -> list[Phrase]:
    coldest = min(hour.feels_like for hour in [hour for hour in hours if 8 <= hour.time.hour < 21] or hours)
    clothes = next((name for below, name in _CLOTHES if coldest < below), "hot")
    return [phrase(f"wear.{clothes}"), *[phrase("weather.umbrella")] * (_chance_of("rain", hours) >= _LIKELY)]
