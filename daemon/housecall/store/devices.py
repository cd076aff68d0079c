"""What is remembered of devices: the names by which they were hidden or guarded, and thermostats' last modes."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from housecall.errors import HousecallError
from housecall.store.json_file import read_json
from housecall.store.whole_file import write_whole

_ADVICE = (
    "So a hidden device that was renamed is not hidden now. Move the file away, and check that the overrides match "
    "today's names."
)


class Remembered(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: Literal[1]
    matched_names: dict[str, tuple[str, ...]] = {}  # by id
    modes: dict[str, str] = {}


class DeviceStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.remembered = Remembered(version=1)
        self.fault: str | None = None
        self._is_unreadable = False
        try:
            self.remembered = read_json(path, Remembered, _ADVICE) or self.remembered
        except HousecallError as error:
            self._is_unreadable, self.fault = True, str(error)

    def save(self, remembered: Remembered) -> None:
        """A failure is left in `fault`."""
        if self._is_unreadable or remembered == self.remembered:
            return
        try:
            write_whole(self._path, remembered.model_dump_json(indent=1))
        except HousecallError as error:
            self.fault = str(error)
        else:
            self.remembered, self.fault = remembered, None
