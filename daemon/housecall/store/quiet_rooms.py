"""The rooms that are not to be disturbed, and until when."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, FiniteFloat

from housecall.store.json_file import JsonStore


class _File(BaseModel):
    version: Literal[1]
    until: dict[str, FiniteFloat]  # seconds since the epoch, by room


class QuietRoomStore(JsonStore[_File]):
    def __init__(self, path: Path) -> None:
        super().__init__(path, _File)
        self.until = self._found.until if self._found else {}  # as it was found

    def save(self, until: Mapping[str, float]) -> None:
        self._write(_File(version=1, until=dict(until)))
