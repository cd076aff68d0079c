"""The tables `[[satellites]]`."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from housecall.paths import LOCAL_STATION
from housecall.settings.addresses import address_with_port, host_and_port
from housecall.settings.functions import Text
from housecall.settings.mcp import Variable
from housecall.settings.section import Section

WYOMING_PORT, ESPHOME_PORT = 10700, 6053
MOST_SATELLITES = 32
PAGE_STATION = "page"


class SatelliteSettings(Section):
    room: Text
    name: Text | None = None
    wyoming: Annotated[str, address_with_port(WYOMING_PORT)] | None = None
    esphome: Annotated[str, address_with_port(ESPHOME_PORT)] | None = None
    key_variable: Variable | None = None
    speaker: Text | None = None

    @model_validator(mode="after")
    def _one_way_to_reach_it(self) -> Self:
        if bool(self.wyoming) == bool(self.esphome):
            raise ValueError('give either wyoming = "HOST:PORT" or esphome = "HOST:PORT"')
        if self.wyoming and self.key_variable:
            raise ValueError("key_variable is for esphome. Wyoming has no encryption")
        return self

    @property
    def label(self) -> str:
        return self.name or self.room

    @property
    def kind(self) -> Literal["wyoming", "esphome"]:
        return "wyoming" if self.wyoming else "esphome"

    @property
    def address(self) -> str:
        return self.wyoming or self.esphome or ""

    @property
    def host_and_port(self) -> tuple[str, int]:
        return host_and_port(self.address)


def station_id(name: str) -> str:
    """Fit for a folder's name."""
    return "-".join("".join(letter if letter.isalnum() else " " for letter in name.casefold()).split())[:60] or "_"


def _told_apart(satellites: tuple[SatelliteSettings, ...]) -> tuple[SatelliteSettings, ...]:
    """A second one in a room is "Kitchen 2", unless it has a name."""
    if len(satellites) > MOST_SATELLITES:
        raise ValueError(f"one daemon serves up to {MOST_SATELLITES} satellites")
    given = [LOCAL_STATION, PAGE_STATION, *(station_id(one.name) for one in satellites if one.name)]
    for what, values in (("name", given), ("address", [one.address for one in satellites])):
        if twice := next((value for value in values if values.count(value) > 1), None):
            raise ValueError(f'the {what} "{twice}" is taken: each satellite needs its own')
    taken, named = set(given), []
    for one in satellites:
        free = (f"{one.room} {number}" if number > 1 else one.room for number in range(1, MOST_SATELLITES + 2))
        name = one.name or next(name for name in free if station_id(name) not in taken)
        taken.add(station_id(name))
        named.append(one.model_copy(update={"name": name}))
    _check_speakers(named)
    return tuple(named)


def _check_speakers(satellites: Sequence[SatelliteSettings]) -> None:
    speakers = {LOCAL_STATION: LOCAL_STATION} | {
        station_id(one.label): one.label for one in satellites if not one.speaker
    }
    for one in satellites:
        if one.speaker and station_id(one.speaker) not in speakers:
            raise ValueError(f'the speaker "{one.speaker}" must be one of: {", ".join(speakers.values())}')


Satellites = Annotated[tuple[SatelliteSettings, ...], AfterValidator(_told_apart)]
