"""The players that are turned down for the moment, so that they are turned up again after a crash."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from housecall.store.json_file import JsonStore
from housecall_devices.home import Ducked

_Percent = Annotated[float, Field(ge=0, le=100)]


class _Player(BaseModel):
    volume: _Percent
    lowered: _Percent


class _File(BaseModel):
    version: Literal[1]
    players: dict[str, _Player]


class DuckingStore(JsonStore[_File]):
    def __init__(self, path: Path) -> None:
        super().__init__(path, _File)
        players = self._found.players if self._found else {}
        self.ducked = {key: Ducked(one.volume, one.lowered) for key, one in players.items()}  # by id, as it was found

    def save(self, ducked: Mapping[str, Ducked]) -> None:
        players = {key: _Player(volume=one.volume, lowered=one.lowered) for key, one in ducked.items()}
        self._write(_File(version=1, players=players))
