"""Where lists are kept. The list functions know only `ListSource`."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Protocol

from housecall.errors import HousecallError
from housecall.store.lists import ItemList, ListItem, ListStore


class ListSource(Protocol):
    """Changes come one at a time, and raise `HousecallError` if they were not kept."""

    @property
    def lists(self) -> Sequence[ItemList]:
        """As last known. It never waits."""

    async def change(self, name: str, put: Sequence[ListItem], drop: Sequence[ListItem]) -> None:
        """An item of `put` replaces the one with its text, or else is added. A list that is not there is made."""

    async def delete(self, name: str) -> None: ...


class StoredLists:
    """Housecall's own lists. A change is on disk before it is told of."""

    def __init__(self, store: ListStore) -> None:
        self._store = store
        self.lists: Sequence[ItemList] = ()
        self.fault: str | None = None
        try:
            self.lists = store.load()
        except HousecallError as error:
            self.fault = str(error)

    async def change(self, name: str, put: Sequence[ListItem], drop: Sequence[ListItem]) -> None:
        def changed(lists: dict[str, ItemList]) -> None:
            items = {item.text: item for item in (*lists.get(name, ItemList(name)).items, *put)}
            dropped = {item.text for item in drop}
            kept = (item for item in items.values() if item.text not in dropped)
            lists[name] = ItemList(name, tuple(sorted(kept, key=lambda item: item.order)))

        await asyncio.to_thread(self._rewrite, changed)

    async def delete(self, name: str) -> None:
        await asyncio.to_thread(self._rewrite, lambda lists: lists.pop(name, None))

    def _rewrite(self, change: Callable[[dict[str, ItemList]], object]) -> None:
        """From the file, not from memory: a damaged one must be left alone, and a mended one taken up."""
        try:
            lists = {each.name: each for each in self._store.load()}
            change(lists)
            self._store.save(list(lists.values()))
        except HousecallError as error:
            self.fault = str(error)
            raise
        self.lists, self.fault = list(lists.values()), None
