"""What the daemon is busy with, when several things can go on at once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

Doing = Literal["speaking", "thinking", "listening", "idle"]
_FOREMOST_FIRST: tuple[Doing, ...] = ("speaking", "thinking", "listening")


class Activity:
    def __init__(self, area: str | None = None) -> None:
        """What is done in no other room is done in `area`."""
        self.now: Doing = "idle"
        self.watchers: list[Callable[[Doing], None]] = []
        self.room_watchers: list[Callable[[str | None, Doing], None]] = []
        self._area = area
        self._under_way: Counter[Doing] = Counter()
        self._by_room: defaultdict[str | None, Counter[Doing]] = defaultdict(Counter)

    @contextmanager
    def doing(self, what: Doing, room: str | None = None) -> Iterator[None]:
        self._count(what, room or self._area, +1)
        try:
            yield
        finally:
            self._count(what, room or self._area, -1)

    def _count(self, what: Doing, room: str | None, change: int) -> None:
        before = _foremost(there := self._by_room[room])
        there[what] += change
        self._under_way[what] += change
        if (foremost := _foremost(self._under_way)) != self.now:
            self.now = foremost
            for watcher in self.watchers:
                watcher(foremost)
        if (foremost := _foremost(there)) != before:
            for room_watcher in self.room_watchers:
                room_watcher(room, foremost)
        if foremost == "idle":
            del self._by_room[room]


def _foremost(under_way: Counter[Doing]) -> Doing:
    return next((doing for doing in _FOREMOST_FIRST if under_way[doing]), "idle")
