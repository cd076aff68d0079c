"""The names, rooms and aliases that were given to devices on the page or in `housecall init`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from housecall.store.json_file import read_json
from housecall.store.whole_file import write_whole
from housecall_devices.naming import GivenNames


class _File(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: Literal[1, 2]  # 2 added `light`
    devices: dict[str, GivenNames]  # by id


class NameStore:
    """Every method blocks, and raises `HousecallError`."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load(self) -> dict[str, GivenNames]:
        found = read_json(self._path, _File, "Move it away to name devices afresh.")
        return found.devices if found else {}

    def save(self, given: Mapping[str, GivenNames]) -> None:
        self.load()  # raises for a file that must be left alone
        write_whole(self._path, _File(version=2, devices=dict(given)).model_dump_json(indent=1, exclude_defaults=True))
