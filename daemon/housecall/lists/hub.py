"""Home Assistant's to-do lists."""

import asyncio
from collections.abc import Sequence
from typing import Any

from housecall.errors import HousecallError
from housecall.store.lists import ItemList, ListItem
from housecall_devices.backends.hub import CommandRefused, HubBackend, HubFault
from housecall_devices.backends.hub.todo import TodoItem
from housecall_devices.protocols.protocol import explain
from housecall_devices.protocols.readings import short_text

_CHANGE_SECONDS = 10
_MOST_REMEMBERED = 300


class HubLists:
    def __init__(self, hub: HubBackend) -> None:
        self._hub = hub
        self._dropped: dict[tuple[str, str], TodoItem] = {}  # so that undo brings back their dates and notes

    @property
    def lists(self) -> list[ItemList]:
        return [
            ItemList(name, tuple(ListItem(text, item.is_done, at) for at, (text, item) in enumerate(items.items())))
            for name, entity_id in self._names().items()
            for items in [self._items(entity_id)]
        ]

    async def change(self, name: str, put: Sequence[ListItem], drop: Sequence[ListItem]) -> None:
        entity_id = self._names()[name]
        present = self._items(entity_id)
        if any(item.done for item in put):  # what was ticked off earlier is Home Assistant's to tidy away
            drop = [item for item in drop if not item.done]
        try:
            async with asyncio.timeout(_CHANGE_SECONDS):
                if going := {(entity_id, item.text): present[item.text] for item in drop if item.text in present}:
                    await self._hub.call(entity_id, "remove_item", {"item": [item.uid for item in going.values()]})
                    self._dropped = dict([*self._dropped.items(), *going.items()][-_MOST_REMEMBERED:])
                for item in put:
                    await self._put(entity_id, item, present.get(item.text))
                listed = await self._hub.link.send({"type": "todo/item/list", "entity_id": entity_id})
        except TimeoutError:
            raise HousecallError("Home Assistant did not answer.") from None
        except (HubFault, CommandRefused) as error:
            raise HousecallError(f"Home Assistant did not take it: {explain(error)}") from None
        self._hub.todo.take(entity_id, listed)

    async def delete(self, name: str) -> None:
        raise HousecallError(f"{name!r} is Home Assistant's, and can only be deleted there.")

    async def _put(self, entity_id: str, item: ListItem, present: TodoItem | None) -> None:
        if not present:
            await self._hub.call(entity_id, "add_item", {"item": item.text} | self._details(entity_id, item.text))
        if item.done != bool(present and present.is_done):
            status = "completed" if item.done else "needs_action"
            await self._hub.call(
                entity_id, "update_item", {"item": present.uid if present else item.text, "status": status}
            )

    def _details(self, entity_id: str, text: str) -> dict[str, Any]:
        if not (old := self._dropped.pop((entity_id, text), None)):
            return {}
        details = {"due_datetime" if "T" in (old.due or "") else "due_date": old.due, "description": old.description}
        return {key: value for key, value in details.items() if value}

    def _names(self) -> dict[str, str]:
        return {entity.name: entity.id for entity in self._hub.exposed("todo")}

    def _items(self, entity_id: str) -> dict[str, TodoItem]:
        """Of two with one text, the one that is still open."""
        items: dict[str, TodoItem] = {}
        for item in self._hub.todo.by_list.get(entity_id, ()):
            if (text := short_text(item.summary).strip()) and (text not in items or items[text].is_done):
                items[text] = item
        return items
