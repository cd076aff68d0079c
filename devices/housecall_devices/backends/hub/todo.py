"""The items of the to-do lists that are exposed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic import BaseModel, ValidationError

from housecall_devices.backends.hub.connection import HubConnection


class TodoItem(BaseModel):
    uid: str
    summary: str
    status: str | None = None
    due: str | None = None
    description: str | None = None

    @property
    def is_done(self) -> bool:
        return self.status == "completed"


class TodoItems:
    def __init__(self) -> None:
        self.by_list: dict[str, list[TodoItem]] = {}  # by entity id, as last known
        self._unsubscribers: dict[str, Callable[[], None]] = {}

    def follow(self, connection: HubConnection, entity_id: str, is_wanted: bool) -> None:
        if is_wanted and entity_id not in self._unsubscribers:
            command = {"type": "todo/item/subscribe", "entity_id": entity_id}
            self._unsubscribers[entity_id] = connection.subscribe(command, partial(self.take, entity_id))
        elif not is_wanted and entity_id in self._unsubscribers:
            self._unsubscribers.pop(entity_id)()

    def lose_subscriptions(self) -> None:
        self._unsubscribers.clear()

    def take(self, entity_id: str, listed: dict[str, Any]) -> None:
        items = self.by_list[entity_id] = []
        for item in listed["items"]:
            with suppress(ValidationError):
                items.append(TodoItem.model_validate(item))
