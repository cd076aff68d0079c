"""Mends what a recogniser got nearly right. A near name counts only where one candidate stands clear."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

from housecall.languages.lexicon import LANGUAGES, entries, nouns
from housecall.languages.sounds import readings_of, sound_of
from housecall.languages.text import is_han, singular
from housecall.understanding.rules.home.index import HomeIndex
from housecall.understanding.rules.words.parts import HEADS, NOMINAL, Part, at

Key = TypeVar("Key")
_MOST_SUSPECTS = 4  # with more strange words than this, the sentence is about something else
_MOST_PARTS_IN_A_NAME = 5
# Never taken for a mishearing: a "deck lamp" that is not there is not the desk lamp.
_MEANT = NOMINAL - {"word"} | {
    "number",
    "negation",
    "action",
    "verb",
    "step",
    "later",
    "condition",
    "topic",
    "color",
    "asks",
}
_NEVER_MISHEARD = ("negation", "number", "thing", "modifier")


class Mender:
    def __init__(self, index: HomeIndex, code: str) -> None:
        self._index = index
        self._code = code

    def mended(self, parts: list[Part]) -> list[str] | None:
        """The sentence's tokens with sound-alikes replaced, if there were any."""
        suspects = [position for position in range(len(parts)) if _is_suspect(parts, position)]
        if not suspects or len(suspects) > _MOST_SUSPECTS:
            return None
        words, done = [list(part.words) for part in parts], 0
        for position in suspects:
            if position >= done and (found := self._around(parts, position, done)):
                start, done, spelling = found
                words[start:done] = [spelling, *([] for _ in range(done - start - 1))]
        return [word for group in words for word in group] if done else None

    def _around(self, parts: list[Part], position: int, earliest: int) -> tuple[int, int, list[str]] | None:
        if meant := self._sound_alikes.get(parts[position].text):
            return position, position + 1, meant.split()
        for size in range(_MOST_PARTS_IN_A_NAME, 0, -1):
            for start in range(max(earliest, position - size + 1), min(position, len(parts) - size) + 1):
                window = parts[start : start + size]
                if size > 1 and window[-1].any(("joiner", "relation")):  # a name does not end in "and" or "to"
                    continue
                kept = ["".join(part.words) for part in window if part.any(_MEANT) and "doubtful" not in part]
                heard = "".join(word for part in window for word in part.words)
                if is_han(heard) and len(heard) > 2:  # in so long a name, a single character means nothing of its own
                    kept = [p.text for p in window if p.text in kept and (len(p.text) > 1 or p.any(_NEVER_MISHEARD))]
                near = self._near_in_chinese(heard) if any(map(is_han, heard)) else self._near_in_letters(heard, window)
                near = {key for key in near if key != heard and all(piece in key for piece in kept)}
                if size == 1 and not _stands_like_a_noun(parts, start):  # "stop calling" is not about the cooling
                    near = {key for key in near if key in self._index.spellings or singular(key) not in nouns().tags}
                if len(near := near & self._index.spellings.keys() or near) == 1:
                    return start, start + size, self._spellings[near.pop()]
        return None

    def _near_in_letters(self, heard: str, window: list[Part]) -> set[str]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        sound = sound_of(heard)
        if len(sound) >= 3 and len(heard) >= 5:
            alike = {key for key in self._by_sound.get(sound, ()) if OSA.distance(key, heard) <= max(2, len(key) // 3)}
            if alike:
                return alike
        shortest = 7 if len(window) > 1 else 9  # a single short word is too often one letter from another
        if len(heard) < shortest or not all(part.any({"unknown", "word"} | NOMINAL) for part in window):
            return set()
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
        everyday = (
            words for code in LANGUAGES for words, role, _ in entries(code, "nouns") if role in ("thing", "room")
        )
        spellings = {"".join(words): words for words in everyday}
        spellings |= {
            f"{key}s": [*words[:-1], f"{words[-1]}s"]
            for key, words in spellings.items()
            if key.isascii() and len(key) > 4
        }
        spellings |= {"".join(words): words for words, role, _ in entries(self._code, "sounds") if role == "mendable"}
        return spellings | self._index.spellings

    @cached_property
    def _sound_alikes(self) -> dict[str, str]:
        return {"".join(words): meant for words, role, meant in entries(self._code, "sounds") if role == "meant"}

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


def _stands_like_a_noun(parts: list[Part], position: int) -> bool:
    return at(parts, position - 1).any(NOMINAL | {"article"}) or at(parts, position + 1).any(NOMINAL)


def _is_suspect(parts: list[Part], position: int) -> bool:
    part, before = parts[position], at(parts, position - 1)
    joins_nothing = "joiner" in part and not before.any(NOMINAL) and at(parts, position + 1).any(HEADS)
    return (
        "unknown" in part
        or ("doubtful" in part and before.any(NOMINAL | {"action"}))
        or (joins_nothing and position > 0)
    )


def _grouped(pairs: Iterable[tuple[Key, str]]) -> dict[Key, list[str]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
