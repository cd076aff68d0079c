"""When each device last changed."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, FiniteFloat, ValidationError

from housecall.errors import HousecallError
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
        try:
            return _File.model_validate_json(self._path.read_bytes()).devices
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValidationError):
            raise HousecallError(
                f"{self._path} is unreadable, damaged or from a later release. Move it away to start afresh."
            ) from None

    def save(self, devices: dict[str, LastChanges]) -> None:
        write_whole(self._path, _File(version=1, devices=devices).model_dump_json(exclude_defaults=True))
