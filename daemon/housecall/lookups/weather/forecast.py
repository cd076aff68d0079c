"""What all weather services come to. Temperatures are in Celsius, and speeds in km/h."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal, Protocol

from housecall.calls.tool import Source
from housecall.lookups.service import WebService

Sky = Literal["clear", "partly_cloudy", "cloudy", "fog", "drizzle", "rain", "ice", "snow", "thunder"]
WET: tuple[Sky, ...] = ("drizzle", "rain", "ice", "snow", "thunder")  # the worst last


@dataclass(frozen=True, slots=True)
class Town:
    name: str
    latitude: float
    longitude: float
    regions: tuple[str, ...] = ()  # the smallest first
    population: int = 0


@dataclass(frozen=True, slots=True)
class Conditions:
    time: datetime  # by the place's own clock
    sky: Sky
    temperature: float
    feels_like: float
    humidity: float | None
    wind: float
    chance: float = 0  # of rain or snow, in percent


@dataclass(frozen=True, slots=True)
class Forecast:
    offset_s: int  # of the place's clock from UTC
    current: Conditions
    coming: list[Conditions]

    @property
    def now(self) -> datetime:
        return local_time(datetime.now(UTC).timestamp(), self.offset_s)


class Provider(Protocol):
    service: WebService
    source: Source

    async def towns(self, name: str, language: str) -> list[Town]:
        """The likeliest first."""

    async def forecast(self, latitude: float, longitude: float) -> Forecast: ...


def local_time(timestamp: float, offset_s: int) -> datetime:
    return datetime(1970, 1, 1) + timedelta(seconds=timestamp + offset_s)
