"""The other daemons on the broker, and the notes that they pass.

The broker shows every daemon the same messages in the same order. So a daemon counts a note, or its own `online`, only
once that has come back to it, and then all of them agree on what came first.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, FiniteFloat

from housecall.rooms.topics import Topics
from housecall_devices.link import Incoming, Link
from housecall_devices.orders import Message

log = logging.getLogger(__name__)


class Note(BaseModel):
    version: Literal[1]
    kind: str  # one that is not known is a later release's, and is passed over
    run: str  # tells two daemons of one name apart
    room: str  # the daemon's name, or empty
    area: str | None = None
    keys: tuple[str, ...] = ()
    score: FiniteFloat = 0


class Peers:
    def __init__(self, link: Link, topics: Topics, area: str | None) -> None:
        self.link = link
        self.room = topics.name or ""
        self.run = secrets.token_hex(6)
        self.others: set[str] = set()
        self.areas = {self.room: area}
        self.is_member = False  # whether the others know of this one
        self.on_note: list[Callable[[Note], None]] = []
        self.on_change: list[Callable[[], None]] = []
        self.must_join = asyncio.Event()
        self._topics = topics
        self._said_online = self._has_twin = self._hears_itself = False
        link.subscribe(topics.shared("status"), self._status)
        link.subscribe(topics.shared("rooms/+/status"), self._status)
        link.subscribe(topics.shared("claims"), self._note)
        link.on_connect(self.must_join.set)
        link.on_disconnect(self._forget)

    @property
    def is_alone(self) -> bool:
        return not (self.others or self._has_twin)

    @property
    def fault(self) -> str | None:
        if self._has_twin:
            return f"Another daemon also uses {self._topics.own('status')}. Give each its own `name`."
        if self.is_member and self.others and not self._hears_itself:
            return f"The broker does not pass {self._topics.shared('claims')}. Allow it in the access control list."
        return None

    def tell(self, kind: str, **fields: Any) -> bool:
        note = Note(version=1, kind=kind, run=self.run, room=self.room, **fields)
        return self.link.publish(Message(self._topics.shared("claims"), note.model_dump_json(exclude_defaults=True)))

    async def join(self) -> bool:
        self.tell("hello", area=self.areas[self.room])
        await self.link.flush(5)  # so that the others' answers are mostly in
        self._said_online = self.link.publish(self._topics.status("online"), retain=True)
        await self.link.flush(5)
        if self._said_online and not self.must_join.is_set():  # even if the broker lets nobody read the status
            self._set_member(True)
        return self.is_member

    async def leave(self) -> None:
        if self.link.publish(self._topics.status("offline"), retain=True):  # a clean goodbye discards the will
            await self.link.flush(1)

    def _status(self, incoming: Incoming) -> None:
        room = incoming.topic.removeprefix(self._topics.shared("")).removesuffix("status")[len("rooms/") : -1]
        is_online = incoming.payload == b"online"
        if room != self.room:
            if is_online != (room in self.others):
                log.info("The daemon %r is %s", room or "without a name", "online" if is_online else "offline")
            (self.others.add if is_online else self.others.discard)(room)
            self._changed()
        elif self._said_online and not incoming.retained:
            if not is_online:  # the will of this daemon's last run, which after a power cut can come late
                self._has_twin = False
                self.must_join.set()
            self._set_member(is_online)

    def _note(self, incoming: Incoming) -> None:
        if incoming.retained or not incoming.payload:
            return
        note = Note.model_validate_json(incoming.payload)
        if note.run == self.run:
            self._hears_itself = True
        elif note.room == self.room:
            self._has_twin = True
        elif note.kind in ("hello", "here"):
            self.areas[note.room] = note.area
        if note.kind == "hello" and note.run != self.run:
            self.tell("here", area=self.areas[self.room])
        for listener in self.on_note:
            listener(note)

    def _forget(self) -> None:
        self.others.clear()
        self._said_online = self._has_twin = self._hears_itself = False
        self._set_member(False)

    def _set_member(self, is_member: bool) -> None:
        self.is_member = is_member
        self._changed()

    def _changed(self) -> None:
        for listener in self.on_change:
            listener()
