"""Shopping, to-do and other lists, in one file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from housecall.store.json_file import read_json
from housecall.store.whole_file import write_whole


@dataclass(frozen=True, slots=True)
class ListItem:
    text: str  # as it was said. No two of one list have the same
    done: bool = False
    order: int = 0  # so that undo can put it back where it stood


@dataclass(frozen=True, slots=True)
class ItemList:
    name: str
    items: tuple[ListItem, ...] = ()

    @property
    def open_items(self) -> list[ListItem]:
        return [item for item in self.items if not item.done]


class _File(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: Literal[1]
    lists: list[ItemList]


class ListStore:
    """Every method blocks, and raises `HousecallError`."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load(self) -> list[ItemList]:
        found = read_json(self._path, _File, "Move it away to start new lists.")
        return found.lists if found else []

    def save(self, lists: Sequence[ItemList]) -> None:
        write_whole(self._path, _File(version=1, lists=list(lists)).model_dump_json(indent=1, exclude_defaults=True))
