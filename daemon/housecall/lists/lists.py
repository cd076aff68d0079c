"""The lists of all sources as one set, and changes to them that can be taken back."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from housecall.calls.refusal import Refusal
from housecall.errors import HousecallError
from housecall.lists.items import item_key, meant_by
from housecall.lists.names import name_in, name_key
from housecall.lists.sources import ListSource, StoredLists
from housecall.store.lists import ItemList, ListItem

log = logging.getLogger(__name__)
MOST_LISTS = 50
MOST_ITEMS = 300  # of one list
LONGEST_ITEM, LONGEST_NAME = 200, 60  # characters
_MOST_TICKED = 30  # that stay in view, struck through


@dataclass(frozen=True, slots=True)
class ListChange:
    """Enough to take one change back, and to leave later ones as they are."""

    name: str
    old: tuple[ListItem, ...] = ()  # those that were changed or dropped, as they were
    new: tuple[ListItem, ...] = ()
    was_created: bool = False


class Lists:
    """Whoever changes one holds `writing`. Changes raise `Refusal`."""

    def __init__(self, own: StoredLists, others: Sequence[ListSource] = ()) -> None:
        self.own = own
        self.others = [*others]  # such as a hub's
        self.writing = asyncio.Lock()

    @property
    def all(self) -> list[ItemList]:
        return [each for each, _ in self._by_key().values()]

    def find(self, name: str) -> ItemList | None:
        return self._by_key().get(name_key(name), (None,))[0]

    def holding(self, text: str) -> list[ItemList]:
        return [each for each in self.all if meant_by(text, each.open_items)]

    async def add(self, name: str, texts: Sequence[str]) -> ListChange:
        """The list is made if need be. What was ticked off is wanted again."""
        found = self.find(name)
        target = found or ItemList(name_in(name) or name)
        present = {item_key(item.text): item for item in target.items}
        wanted = [text for text in texts if (same := present.get(item_key(text))) is None or same.done]
        if any(len(text) > LONGEST_ITEM for text in wanted) or len(target.name) > LONGEST_NAME:
            raise Refusal("list_text", item=LONGEST_ITEM, name=LONGEST_NAME)
        if len(target.open_items) + len(wanted) > MOST_ITEMS or (not found and len(self.all) >= MOST_LISTS):
            raise Refusal("list_full", items=MOST_ITEMS, lists=MOST_LISTS)
        first = max((item.order for item in target.items), default=0) + 1
        new = tuple(ListItem(text, order=order) for order, text in enumerate(wanted, first))
        old = tuple(present[key] for key in map(item_key, wanted) if key in present)
        if new or not found:
            await self._change(target.name, new, old)
        return ListChange(target.name, old, new, was_created=not found)

    async def tick(self, target: ItemList, items: Sequence[ListItem], done: bool = True) -> ListChange:
        earlier = [item for item in target.items if item.done and item not in items]
        stale = earlier[: max(len(earlier) + len(items) - _MOST_TICKED, 0)] if done else []
        await self._change(target.name, [replace(item, done=done) for item in items], stale)
        return ListChange(target.name, (*items, *stale))

    async def remove(self, target: ItemList, items: Sequence[ListItem]) -> ListChange:
        await self._change(target.name, (), items)
        return ListChange(target.name, tuple(items))

    async def delete(self, target: ItemList) -> ListChange:
        try:
            await self._source(target.name).delete(target.name)
        except HousecallError as error:
            raise _not_kept(error) from None
        return ListChange(target.name, target.items)

    async def take_back(self, change: ListChange) -> None:
        now = self.find(change.name)
        if now and change.was_created and {item.text for item in now.items} <= {item.text for item in change.new}:
            await self.delete(now)
        elif now or not change.new:
            await self._change(now.name if now else change.name, change.old, change.new)

    async def _change(self, name: str, put: Sequence[ListItem], drop: Sequence[ListItem]) -> None:
        staying = {item.text for item in put}
        try:
            await self._source(name).change(name, put, [item for item in drop if item.text not in staying])
        except HousecallError as error:
            raise _not_kept(error) from None

    def _source(self, name: str) -> ListSource:
        return self._by_key().get(name_key(name), (None, self.own))[1]

    def _by_key(self) -> dict[str, tuple[ItemList, ListSource]]:
        """Of two with one name, another source's counts only once Housecall's own is empty: nothing gets hidden."""
        found: dict[str, tuple[ItemList, ListSource]] = {}
        for source in (self.own, *self.others):
            for each in source.lists:
                if (key := name_key(each.name)) not in found or not found[key][0].open_items:
                    found[key] = each, source
        return found


def _not_kept(error: HousecallError) -> Refusal:
    log.warning("A list was not changed: %s", error)
    return Refusal("list_not_kept")
