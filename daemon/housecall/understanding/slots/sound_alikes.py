"""Mends a name that a recogniser got nearly right. A near name counts only where one candidate stands clear."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from housecall.languages.lexicon import lexicon, noun_entries, nouns
from housecall.languages.sounds import readings_of, sound_of
from housecall.languages.text import is_han, singular
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.slots.mentions import mentions_in

Key = TypeVar("Key")
_MOST_SUSPECTS = 4  # with more strange words than this, it is about something else
_MOST_WORDS_IN_A_NAME = 8


class SoundAlikeMatcher:
    def __init__(self, index: HomeIndex) -> None:
        self._index = index

    def mended(self, words: Sequence[str], is_plainly_an_order: bool) -> list[str]:
        """A word that means something else is never mended: a "deck lamp" that is not there is not the desk lamp."""
        terms = [term for mention in mentions_in(words, self._index) for term in mention.terms]
        strange = {word for term in terms if term.unknown and not term.brand for word in term.words}
        meant = [term.words for term in terms if not term.unknown and term.words and self._is_meant(term.words)]
        if not 0 < len(strange) <= _MOST_SUSPECTS:
            return list(words)
        result, start = [], 0
        while start < len(words):
            found = self._from(words, start, strange, meant, is_plainly_an_order or bool(meant))
            spelling, start = found or ([words[start]], start + 1)
            result += spelling
        return result

    def _is_meant(self, words: tuple[str, ...]) -> bool:
        key = "".join(words)
        return singular(key) in nouns().tags or key in self._index.names.tags or key.isdigit()

    def _from(
        self, words: Sequence[str], start: int, strange: set[str], meant: list[tuple[str, ...]], by_table: bool
    ) -> tuple[list[str], int] | None:
        for end, tags in reversed(lexicon("sounds").matches(words, start) if by_table else []):
            spelling = tags["meant"].split()
            is_a_name = "".join(spelling) in self._spellings or singular(spelling[-1]) in nouns().tags
            if is_a_name and not strange.isdisjoint(words[start:end]):
                return spelling, end
        for end in range(min(start + _MOST_WORDS_IN_A_NAME, len(words)), start, -1):
            window = words[start:end]
            if not strange.isdisjoint(window):
                heard = "".join(window)
                near = self._near_in_chinese(heard) if any(map(is_han, heard)) else self._near_in_letters(heard, window)
                kept = ["".join(piece) for piece in meant if "".join(piece) in heard]
                near = {key for key in near if all(piece in key for piece in kept)}
                if len(near := near & self._index.spellings.keys() or near) == 1:
                    return self._spellings[near.pop()], end
        return None

    def _near_in_letters(self, heard: str, window: Sequence[str]) -> set[str]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        sound = sound_of(heard)
        alike = {key for key in self._by_sound.get(sound, ()) if OSA.distance(key, heard) <= max(2, len(key) // 4)}
        if len(sound) < 3 or len(heard) < 5:  # too many words sound like that, unless it is a name such as "Wemo"
            alike = alike & self._index.proper_names if len(heard) >= 4 else set()
        if alike or len(heard) < (7 if len(window) > 1 else 9):  # a short word is too often one letter from another
            return alike
        # A slip in a word's first letter makes another word ("flight", "fright"), so that is not forgiven.
        keys = self._by_initial.get(heard[0], ())
        return {key for key, _, _ in process.extract(heard, keys, scorer=OSA.distance, score_cutoff=1)}

    def _near_in_chinese(self, heard: str) -> set[str]:
        if len(heard) < 2:
            return set()
        keys = {key for reading in readings_of(heard[0]) for key in self._by_syllable.get((reading, len(heard)), ())}
        return {key for key in keys if all(readings_of(a) & readings_of(b) for a, b in zip(key, heard, strict=True))}

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        known = {"".join(words): words for words, role, _ in noun_entries() if role in ("thing", "room")}
        plurals = {
            f"{key}s": [*one[:-1], f"{one[-1]}s"] for key, one in known.items() if key.isascii() and len(key) > 4
        }
        return {name: [name] for name in self._index.proper_names} | known | plurals | self._index.spellings

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        return _grouped((sound_of(key), key) for key in self._spellings if key.isascii())

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        return _grouped((key[0], key) for key in self._spellings)

    @cached_property
    def _by_syllable(self) -> dict[tuple[str, int], list[str]]:
        keys = (key for key in self._spellings if any(map(is_han, key)))
        return _grouped(((reading, len(key)), key) for key in keys for reading in readings_of(key[0]))


def _grouped(pairs: Iterable[tuple[Key, str]]) -> dict[Key, list[str]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
