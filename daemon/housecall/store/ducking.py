"""The players that are turned down for the moment, so that they are turned up again after a crash."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from housecall.errors import HousecallError
from housecall.store.whole_file import write_whole
from housecall_devices.home import Ducked

_Percent = Annotated[float, Field(ge=0, le=100)]


class _Player(BaseModel):
    volume: _Percent
    lowered: _Percent


class _File(BaseModel):
    version: Literal[1]
    players: dict[str, _Player]


class DuckingStore:
    """A file that cannot be read, such as a later release's, is left as it is."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.ducked: dict[str, Ducked] = {}  # by device id, as it was found
        self.fault: str | None = None
        try:
            players = _File.model_validate_json(path.read_bytes()).players
            self.ducked = {key: Ducked(one.volume, one.lowered) for key, one in players.items()}
        except FileNotFoundError:
            pass
        except (OSError, ValidationError):
            self.fault = f"{path} is unreadable, damaged or from a later release. Move it away."

    def save(self, ducked: Mapping[str, Ducked]) -> None:
        if self.fault and os.path.lexists(self._path):
            raise HousecallError(self.fault)
        players = {key: _Player(volume=one.volume, lowered=one.lowered) for key, one in ducked.items()}
        write_whole(self._path, _File(version=1, players=players).model_dump_json())
        self.fault = None
