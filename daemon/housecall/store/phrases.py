"""Phrases that a user has confirmed a guess for, so that the rules take them at once next time."""

import os
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from housecall.errors import HousecallError
from housecall.store.whole_file import write_whole

MOST_PHRASES = 1000


class StoredCall(BaseModel):
    name: str
    arguments: dict[str, Any]


class Learned(BaseModel):
    text: str  # as it was said, since how text is folded for matching may change between releases
    calls: list[StoredCall]


class _File(BaseModel):
    version: Literal[1]
    phrases: list[Learned]


class PhraseStore:
    """A file that cannot be read, such as a later release's, is left as it is, and nothing is learned."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.phrases: list[Learned] = []
        self.fault: str | None = None
        try:
            self.phrases = _File.model_validate_json(path.read_bytes()).phrases
        except FileNotFoundError:
            pass
        except (OSError, ValidationError):
            self.fault = f"{path} is unreadable, damaged or from a later release. Move it away to start afresh."

    def save(self, phrases: list[Learned]) -> None:
        if self.fault and os.path.lexists(self._path):
            raise HousecallError(self.fault)
        if len(phrases) > MOST_PHRASES:
            raise HousecallError(f"{MOST_PHRASES} phrases are stored already. Forget some with `housecall phrases`.")
        write_whole(self._path, _File(version=1, phrases=phrases).model_dump_json(indent=1))
        self.phrases, self.fault = phrases, None
