"""Which daemon serves a typed request, which all of them receive.

All rank the daemons alike. The first in rank says at once that it takes the request, and the next does if it does not.
Whoever's `take` the broker passes on first serves it, so even a daemon that was frozen cannot serve it again.
"""

import asyncio
import hashlib
import logging
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from housecall.conversation.session import MOST_CONVERSATIONS
from housecall.functions.device_function import plain
from housecall.rooms.peers import Note, Peers

log = logging.getLogger(__name__)

PATIENCE_S = 1.0
_MOST_ROUNDS = 15
_MOST_OPEN = 10_000


@dataclass(slots=True, eq=False)
class _Open:
    key: str
    area: str | None
    conversation: str | None
    serve: Callable[[], None]
    due_from: str | None = None
    timer: asyncio.TimerHandle | None = None


class TypedClaims:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._open: list[_Open] = []  # oldest first
        self._early: list[Callable[[], None]] = []  # from before this daemon was online
        self._holders: OrderedDict[str, str] = OrderedDict()  # the room of each conversation, the latest last
        self._silent: set[str] = set()  # rooms that are passed over until they are heard from
        peers.on_note.append(self._hear)
        peers.on_change.append(self._review)
        peers.link.on_disconnect(self._drop_all)

    def offer(self, payload: bytes, area: str | None, conversation: str | None, serve: Callable[[], None]) -> None:
        """Calls `serve` if the request falls to this daemon."""
        peers, conversation = self._peers, conversation and _key(conversation.encode())
        if len(self._open) + len(self._early) >= _MOST_OPEN:
            log.warning("A request was dropped: %d are waiting for the broker", _MOST_OPEN)
        elif not peers.is_member:
            if peers.is_alone:
                self._early.append(serve)
        elif peers.is_alone and not self._open:
            self._hold(conversation, peers.room)
            serve()
        else:
            self._open.append(request := _Open(_key(payload), area and plain(area), conversation, serve))
            self._assign(request)
            self._wait(request, _MOST_ROUNDS)

    def _assign(self, request: _Open) -> None:
        peers = self._peers
        if request.due_from == peers.room:
            return

        def rank(room: str) -> tuple[bool, bool, str]:
            is_holder = self._holders.get(request.conversation or "") == room
            return not is_holder, request.area != plain(peers.areas.get(room) or room), room

        request.due_from = min((peers.others - self._silent) | {peers.room}, key=rank)
        self._hold(request.conversation, request.due_from)
        if request.due_from == peers.room:
            peers.tell("take", keys=[request.key])

    def _wait(self, request: _Open, rounds: int) -> None:
        later = asyncio.get_running_loop().call_later
        request.timer = later(PATIENCE_S, self._lose_patience, request, request.due_from, rounds - 1)

    def _lose_patience(self, request: _Open, room: str | None, rounds: int) -> None:
        if not rounds:
            log.warning("A request was dropped: no daemon's claim to it came through the broker")
            self._open.remove(request)
            return
        if room is not None and room == request.due_from != self._peers.room:
            log.warning("The daemon %r does not answer, and is passed over until it does", room or "without a name")
            self._silent.add(room)
            self._review()
        self._wait(request, rounds)

    def _review(self) -> None:
        for request in self._open:
            self._assign(request)
        if not self._peers.is_alone:
            self._early.clear()  # a daemon that was online sooner has served them
        while self._early and self._peers.is_member:
            self._early.pop(0)()

    def _hear(self, note: Note) -> None:
        self._silent.discard(note.room)
        if note.kind == "take":
            # Requests that are alike have one key. Each `take` settles the oldest of them, for every daemon.
            if request := next((request for request in self._open if request.key in note.keys), None):
                self._close(request)
                self._hold(request.conversation, note.room)
                if note.run == self._peers.run:
                    request.serve()
        elif note.kind == "hello" and note.run != self._peers.run:
            self._peers.tell("hold", keys=[key for key, room in self._holders.items() if room == self._peers.room])
        elif note.kind == "hold":
            for conversation in note.keys:
                self._hold(conversation, note.room)

    def _hold(self, conversation: str | None, room: str) -> None:
        if conversation:
            self._holders[conversation] = room
            self._holders.move_to_end(conversation)
            if len(self._holders) > MOST_CONVERSATIONS:
                self._holders.popitem(last=False)

    def _close(self, request: _Open) -> None:
        self._open.remove(request)
        if request.timer:
            request.timer.cancel()

    def _drop_all(self) -> None:
        self._early.clear()
        while self._open:
            self._close(self._open[0])


def _key(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()
