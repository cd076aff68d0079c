"""What the daemon is busy with, when several things can go on at once."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

Doing = Literal["speaking", "thinking", "listening", "idle"]
_FOREMOST_FIRST: tuple[Doing, ...] = ("speaking", "thinking", "listening")


class Activity:
    def __init__(self) -> None:
        self.now: Doing = "idle"
        self.watchers: list[Callable[[Doing], None]] = []
        self._under_way: Counter[Doing] = Counter()

    @contextmanager
    def doing(self, what: Doing) -> Iterator[None]:
        self._count(what, +1)
        try:
            yield
        finally:
            self._count(what, -1)

    def _count(self, what: Doing, change: int) -> None:
        self._under_way[what] += change
        foremost: Doing = next((doing for doing in _FOREMOST_FIRST if self._under_way[doing]), "idle")
        if foremost != self.now:
            self.now = foremost
            for watcher in self.watchers:
                watcher(foremost)
