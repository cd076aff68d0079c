"""The rooms that are not to be disturbed, and until when."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, FiniteFloat, ValidationError

from housecall.errors import HousecallError
from housecall.store.whole_file import write_whole


class _File(BaseModel):
    version: Literal[1]
    until: dict[str, FiniteFloat]  # seconds since the epoch, by room


class QuietRoomStore:
    """A file that cannot be read, such as a later release's, is left as it is."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.until: dict[str, float] = {}  # as it was found
        self.fault: str | None = None
        try:
            self.until = _File.model_validate_json(path.read_bytes()).until
        except FileNotFoundError:
            pass
        except (OSError, ValidationError):
            self.fault = f"{path} is unreadable, damaged or from a later release. Move it away."

    def save(self, until: Mapping[str, float]) -> None:
        if self.fault and os.path.lexists(self._path):
            raise HousecallError(self.fault)
        write_whole(self._path, _File(version=1, until=dict(until)).model_dump_json())
        self.fault = None
