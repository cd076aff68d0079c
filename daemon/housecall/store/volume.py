"""The volume that was last set by voice."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from housecall.errors import HousecallError
from housecall.store.whole_file import write_whole


class _File(BaseModel):
    version: Literal[1]
    percent: int = Field(ge=1, le=100)


class VolumeStore:
    """A file that cannot be read, such as a later release's, is left as it is, and the volume starts at 100."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.percent = 100
        self.fault: str | None = None
        try:
            self.percent = _File.model_validate_json(path.read_bytes()).percent
        except FileNotFoundError:
            pass
        except (OSError, ValidationError):
            self.fault = f"{path} is unreadable, damaged or from a later release. Move it away to keep the volume."

    def save(self, percent: int) -> None:
        if self.fault and os.path.lexists(self._path):
            raise HousecallError(self.fault)
        write_whole(self._path, _File(version=1, percent=percent).model_dump_json())
        self.percent, self.fault = percent, None
