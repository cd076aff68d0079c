"""Phrases that a user has confirmed a guess for, so that they are understood at once next time."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from housecall.errors import HousecallError
from housecall.store.json_file import JsonStore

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


class PhraseStore(JsonStore[_File]):
    def __init__(self, path: Path) -> None:
        super().__init__(path, _File, "Move it away to start afresh.")
        self.phrases = self._found.phrases if self._found else []

    def save(self, phrases: list[Learned]) -> None:
        if len(phrases) > MOST_PHRASES:
            raise HousecallError(f"{MOST_PHRASES} phrases are stored already. Forget some with `housecall phrases`.")
        self._write(_File(version=1, phrases=phrases), indent=1)
        self.phrases = phrases
