"""`[[players]]` and `[radio]`."""

from collections import Counter
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, SecretStr, field_validator, model_validator

from housecall.settings.addresses import host_and_port
from housecall.settings.section import Section
from housecall_devices.settings.discovery import Name, Names

_USUAL_PORT = 6600


def _endpoint(address: str) -> tuple[str, int]:
    if not address.isprintable():
        raise ValueError("the address holds a line break or a control character")
    return (
        (address, _USUAL_PORT)
        if address.startswith("/")
        else host_and_port(address.removeprefix("mpd://"), _USUAL_PORT)
    )


class PlayerSettings(Section):
    model_config = ConfigDict(hide_input_in_errors=True, coerce_numbers_to_str=True)

    name: Name
    mpd: str
    room: Name | None = None
    aliases: Names = ()
    password: SecretStr | None = None

    @model_validator(mode="before")
    @classmethod
    def _take_password_from_address(cls, given: Any) -> Any:
        """PASSWORD@HOST is how MPD's own clients take it."""
        if not (isinstance(given, dict) and isinstance(address := given.get("mpd"), str) and "@" in address):
            return given
        password, _, address = address.strip().removeprefix("mpd://").rpartition("@")
        return given | {"mpd": address, "password": password}

    @field_validator("mpd")
    @classmethod
    def _check_address(cls, address: str) -> str:
        _endpoint(address)
        return address

    @field_validator("password")
    @classmethod
    def _check_password(cls, password: SecretStr | None) -> SecretStr | None:
        if password and not password.get_secret_value().isprintable():
            raise ValueError("the password holds a line break or a control character")
        return password

    @property
    def endpoint(self) -> tuple[str, int]:
        return _endpoint(self.mpd)

    @property
    def id(self) -> str:
        words = ("".join(filter(str.isalnum, text.casefold())) or text for text in (self.room, self.name) if text)
        return ":".join(("mpd", *words))


def _all_different(players: tuple[PlayerSettings, ...]) -> tuple[PlayerSettings, ...]:
    counts = Counter(player.id for player in players)
    for player in players:
        if counts[player.id] > 1:
            raise ValueError(f'duplicate player "{player.name}": give one of them another name or room')
    return players


def _stream(address: str) -> str:
    scheme, _, rest = address.partition("://")
    if scheme.lower() not in ("http", "https") or not rest or not address.isprintable() or " " in address:
        raise ValueError("give the stream's address, which begins with http:// or https:// and has no spaces")
    return f"{scheme.lower()}://{rest}"


Players = Annotated[tuple[PlayerSettings, ...], AfterValidator(_all_different)]
RadioStations = dict[Name, Annotated[str, AfterValidator(_stream)]]
