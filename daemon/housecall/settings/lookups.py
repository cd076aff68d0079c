"""The tables `[weather]`, `[search]` and `[documents]`. Each is off until its first key is given."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from housecall.settings.functions import WebAddress
from housecall.settings.section import AnyCase, Section, UserPath


def _base(address: str) -> str:
    if "?" in address or "#" in address:
        raise ValueError("leave out the ? or # and all that follows it")
    return address.rstrip("/")


BaseAddress = Annotated[WebAddress, AfterValidator(_base)]
Seconds = Annotated[float, Field(gt=0, le=60)]  # for a whole look-up


class WeatherSettings(Section):
    service: AnyCase[Literal["open-meteo", "openweather"]] | None = None
    units: AnyCase[Literal["celsius", "fahrenheit"]] = "celsius"
    url: BaseAddress | None = None  # in place of the service's own
    geocoding_url: BaseAddress | None = None
    timeout: Seconds = 8


class SearchSettings(Section):
    url: BaseAddress | None = None  # of a SearXNG
    timeout: Seconds = 10


class DocumentSettings(Section):
    folder: UserPath | None = None
