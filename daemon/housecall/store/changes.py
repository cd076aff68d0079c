"""When each device last changed."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, FiniteFloat

from housecall.store.json_file import read_json
from housecall.store.whole_file import write_whole


class LastChanges(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    state: str  # one word
    times: dict[str, FiniteFloat] = {}  # when it last came to each state, in seconds since the epoch


class _File(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: Literal[1]
    devices: dict[str, LastChanges]  # by id


class ChangeStore:
    """Every method blocks, and raises `HousecallError`."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load(self) -> dict[str, LastChanges]:
        found = read_json(self._path, _File, "Move it away to start afresh.")
        return found.devices if found else {}

    def save(self, devices: dict[str, LastChanges]) -> None:
        write_whole(self._path, _File(version=1, devices=devices).model_dump_json(exclude_defaults=True))
