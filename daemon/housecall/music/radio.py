"""The radio stations of the settings, by what people call them."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from housecall.music.matching import NameIndex
from housecall.music.queries import Query, queries

_PLAINLY = 90  # a station comes ahead of the library only if its name fits this well


class Radio:
    def __init__(self, stations: Mapping[str, str]) -> None:
        self.stations = stations  # addresses by name

    @cached_property
    def _index(self) -> NameIndex:
        return NameIndex(self.stations)

    @cached_property
    def _loose_index(self) -> NameIndex:
        return NameIndex(self.stations, by_any_word=True)

    def find(self, words: Sequence[str], must_be_one: bool) -> str | None:
        """A station's name. "Jazz" is not "Jazz FM", unless it `must_be_one`, or it is "the jazz station"."""
        readings = queries(words)
        is_loose = must_be_one or any(query.type == "station" for query in readings)
        index = self._loose_index if is_loose else self._index
        found = [match for query in readings if query.type in ("any", "station") and (match := index.find(query.words))]
        best = max(found, key=lambda match: match.score, default=None)
        return best.values[0] if best and (is_loose or best.score >= _PLAINLY) else None


def is_any_station(words: Sequence[str]) -> bool:
    """ "The radio"."""
    return Query((), "station") in queries(words)
