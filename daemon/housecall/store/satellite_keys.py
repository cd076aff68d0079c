"""The encryption keys of ESPHome satellites."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from housecall.store.json_file import read_json
from housecall.store.whole_file import write_whole


class _File(BaseModel):
    version: Literal[1]
    keys: dict[str, str]  # by HOST:PORT


class KeyStore:
    """Every method blocks, and raises `HousecallError`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def load(self) -> dict[str, str]:
        return found.keys if (found := read_json(self.path, _File)) else {}

    def save(self, address: str, key: str | None) -> None:
        keys = {one: its_key for one, its_key in (self.load() | {address: key}).items() if its_key}
        write_whole(self.path, _File(version=1, keys=keys).model_dump_json())
