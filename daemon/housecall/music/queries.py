"""The ways to read what is to be played: "country music" is a genre, or else a title."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from housecall.languages.lexicon import lexicon

Words = tuple[str, ...]
MOST_WORDS = 30


@dataclass(frozen=True, slots=True)
class Query:
    words: Words  # the name. With none, anything of the type will do
    type: str = "any"  # a key of the table `before` in music.toml


def queries(words: Sequence[str], said_type: str = "any") -> list[Query]:
    """The words as they stand, and then less each run of those that only frame a name."""
    found = [whole := Query(tuple(words), said_type)]
    for query in found if len(whole.words) <= MOST_WORDS else ():
        found += (shorter for shorter in _unframed(query) if shorter not in found)
    return found


def names_nothing(words: Sequence[str]) -> bool:
    """ "Some music"."""
    return not words or any(
        has_role(query.words, "anything") for query in queries(words) if query.type not in ("artist", "song", "album")
    )


def has_role(words: Sequence[str], role: str) -> bool:
    return role in lexicon("music").tags.get(" ".join(words), ())


def _unframed(query: Query) -> Iterator[Query]:
    words, tags = query.words, lexicon("music").tags
    for cut in range(len(words) + 1):
        for side, frame, rest in (("before", words[:cut], words[cut:]), ("after", words[cut:], words[:cut])):
            if told := tags.get(" ".join(frame), {}).get(side):
                is_vaguer = told == "any" or (told == "several" and query.type != "any")
                if is_vaguer or query.type in ("any", "several", told):
                    yield Query(rest, query.type if is_vaguer else told)
