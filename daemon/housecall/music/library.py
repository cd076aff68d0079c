"""Chooses from a player's library what some words ask for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal, Protocol

from housecall.languages.text import tokens
from housecall.music.matching import EXACT, Match, NameIndex
from housecall.music.queries import MOST_WORDS, Query, Words, has_role, queries

TagName = Literal["playlist", "genre", "artist", "composer", "title", "album", "file"]
# Where each type of thing is looked for. Of names that fit equally well, the earlier is meant.
_FIELDS: dict[str, tuple[TagName, ...]] = {
    "any": ("playlist", "genre", "artist", "composer", "title", "album", "file"),
    "several": ("playlist", "genre", "artist", "composer", "album", "file"),
    "playlist": ("playlist",),
    "genre": ("genre",),
    "artist": ("artist", "composer", "file"),
    "song": ("title", "file"),
    "album": ("album",),
    "station": ("playlist",),  # many keep their streams in one
}
_PEOPLE: tuple[TagName, ...] = ("artist", "composer")
_WORKS: tuple[TagName, ...] = ("title", "album")
_FOR_A_FRAME = 1  # "something by the Beatles" is not their song "Something"
_MOST_PEOPLE_TRIED = 2
_TRACK_NUMBER = re.compile(r"^\d{1,3}\s*[-. ]\s*")


@dataclass(frozen=True, slots=True)
class Selection:
    field: TagName
    values: tuple[str, ...]  # as the library spells them
    score: float
    by: tuple[TagName, str] | None = None  # the artist or composer whose title or album it is


class TagReader(Protocol):
    def __call__(self, field: TagName, by: tuple[TagName, str] | None = None) -> Sequence[str]:
        """The values that a field has in the library. Those of "file" are the paths of tracks that have no title."""


class Library:
    def __init__(self, tags: TagReader) -> None:
        """Reads and indexes every name but the playlists', which change too often."""
        self._indexes: dict[TagName, NameIndex] = {"file": _by_file_name(tags("file"))}
        for field in ("genre", *_PEOPLE, *_WORKS):
            self._indexes[field] = NameIndex(tags(field), by_any_word=field not in _WORKS)

    @property
    def artists(self) -> Sequence[str]:
        return self._indexes["artist"].values

    def choose(self, text: str, media_type: str, tags: TagReader) -> Selection | None:
        if len(words := tokens(text)) > MOST_WORDS:
            return None
        indexes: dict[TagName, NameIndex] = {**self._indexes, "playlist": NameIndex(tags("playlist"))}
        readings = queries(words, media_type)
        found = [_best(readings, indexes)]
        if not (found[0] and found[0].score >= EXACT):
            found += self._by_someone(readings, tags)
        return max(filter(None, found), key=lambda one: one.score, default=None)

    def _by_someone(self, readings: list[Query], tags: TagReader) -> Iterator[Selection]:
        """ "Yesterday by the Beatles", "Queen Bohemian Rhapsody", 周杰伦的晴天."""
        rests: dict[Words, list[Query]] = {}
        for query in (query for query in readings if query.type in ("any", "song", "album")):
            for person, rest in _divided(query.words):
                rests.setdefault(person, []).extend(queries(rest, query.type))
        people: list[tuple[Match, TagName, Words]] = [
            (match, field, said) for said in rests for field in _PEOPLE if (match := self._indexes[field].find(said))
        ]
        people.sort(key=lambda one: (-one[0].score, -len(one[2])))
        for match, field, said in people[:_MOST_PEOPLE_TRIED]:
            by = field, match.values[0]
            if work := _best(rests[said], {work: NameIndex(tags(work, by)) for work in _WORKS}):
                yield replace(work, score=(work.score + match.score) / 2, by=by)


def _best(readings: list[Query], indexes: Mapping[TagName, NameIndex]) -> Selection | None:
    found = []
    for field in (field for field in _FIELDS["any"] if field in indexes):
        index, asking = indexes[field], [query for query in readings if field in _FIELDS[query.type]]
        for words in dict.fromkeys(query.words for query in asking):
            is_framed = any(query.words == words and query.type != "any" for query in asking)
            if match := index.find(words):
                found.append(Selection(field, match.values, match.score + _FOR_A_FRAME * is_framed))
        if field == "playlist" and Query((), field) in asking and len(index.values) == 1:  # "my playlist"
            found.append(Selection(field, tuple(index.values), EXACT))
    return max(found, key=lambda one: one.score, default=None)


def _divided(words: Words) -> Iterator[tuple[Words, Words]]:
    """Who it may be by, and the rest."""
    for cut in range(1, len(words)):
        yield from ((words[:cut], words[cut:]), (words[cut:], words[:cut]))
        for end in range(cut + 1, min(cut + 4, len(words))):
            if has_role(words[cut:end], "by"):
                yield words[end:], words[:cut]
            elif has_role(words[cut:end], "of"):
                yield words[:cut], words[end:]


def _by_file_name(paths: Sequence[str]) -> NameIndex:
    """ "03 Artist - Title.mp3" goes by either name, and by both in either order."""
    names, values = list[str](), list[str]()
    for path in paths:
        stem = PurePosixPath(path).stem
        parts = [part for part in (_TRACK_NUMBER.sub("", stem) or stem).split("-") if part.strip()]
        own = dict.fromkeys(name.strip() for name in (*parts, " ".join(parts), " ".join(parts[::-1])))
        names += own
        values += [path] * len(own)
    return NameIndex(names, values)
