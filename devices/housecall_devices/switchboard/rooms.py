"""One name for each room, however it is spelt, and also where one maker's app says 客厅 and another's "Living Room"."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from housecall_devices.naming import is_chinese


def _key(room: str) -> str:
    return "".join(filter(str.isalnum, room.casefold())) or room


class Rooms:
    def __init__(self, own: Sequence[str], sorts: Mapping[str, str], area: str | None) -> None:
        """`sorts` gives the sort of room that a word names. Of two names, the first in `area`, `own` and it stays."""
        self._sorts = {_key(word): sort for word, sort in sorts.items()}
        self._order = [*map(_key, [area or "", *own]), *self._sorts]
        self._spellings: dict[str, str] = {}
        self.twins: dict[str, str] = {}  # the name that gives way, and the one that stays
        for room in own:
            self.name_of(room)

    def name_of(self, room: str) -> str:
        if (key := _key(room)) not in self._spellings:
            self._spellings[key] = room
            if key in self._sorts:
                self.twins = self._pairs()
        return self.twins.get(spelling := self._spellings[key], spelling)

    def _pairs(self) -> dict[str, str]:
        """With an Office, a Study and a 书房, none is known to be another."""
        alike = defaultdict(list)
        for key in sorted(self._spellings.keys() & self._sorts, key=self._order.index, reverse=True):
            alike[self._sorts[key]].append(self._spellings[key])
        return {pair[0]: pair[1] for pair in alike.values() if sorted(map(is_chinese, pair)) == [False, True]}
