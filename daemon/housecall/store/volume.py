"""The volume that was last set by voice."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from housecall.store.json_file import JsonStore


class _File(BaseModel):
    version: Literal[1]
    percent: int = Field(ge=1, le=100)


class VolumeStore(JsonStore[_File]):
    def __init__(self, path: Path) -> None:
        super().__init__(path, _File, "Move it away to keep the volume.")
        self.percent = self._found.percent if self._found else 100

    def save(self, percent: int) -> None:
        self._write(_File(version=1, percent=percent))
        self.percent = percent
