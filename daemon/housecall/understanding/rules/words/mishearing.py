"""Mends what a recogniser got nearly right. A near name counts only where one candidate stands clear."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from housecall.languages.lexicon import Lexicon, entries, noun_entries, nouns
from housecall.languages.sounds import readings_of, sound_of
from housecall.languages.text import is_han, singular
from housecall.understanding.rules.home.index import HomeIndex
from housecall.understanding.rules.words.parts import (
    DECISIVE,
    EFFECTS,
    HEADS,
    NOMINAL,
    PLACES,
    POINTING,
    Part,
    around,
    at,
    beside,
    has,
)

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

    def doubts(self, parts: list[Part]) -> bool:
        """Whether it was probably misheard, even if it makes some sense as it stands."""
        if has(parts, "joiner", "doubtful") and any(_is_out_of_place(parts, n) for n in range(len(parts))):
            return True
        return self._rejoined(words := _words(parts)) != words

    def mended(self, heard: list[Part], tagged: Callable[[list[str]], list[Part]]) -> list[str] | None:
        """The sentence's tokens with sound-alikes replaced, if there were any."""
        said = _words(heard)
        rejoined = self._rejoined(said)
        mended = self._word_by_word(heard if rejoined == said else tagged(rejoined))
        return mended if mended != said else None

    def _rejoined(self, words: list[str]) -> list[str]:
        """With runs of real words mended: "bright and lights"."""
        pairs, known = set(map(" ".join, pairwise(words))), self._sound_alikes
        if pairs.isdisjoint(known.beginnings) and known.tags.keys().isdisjoint(pairs):
            return words
        runs = known.cut(words)
        return [word for run, tags in runs for word in (tags["meant"].split() if len(run) > 1 else run)]

    def _word_by_word(self, parts: list[Part]) -> list[str]:
        suspects = [position for position in range(len(parts)) if _is_suspect(parts, position)]
        if len(suspects) > _MOST_SUSPECTS:
            return _words(parts)
        words, done = [list(part.words) for part in parts], 0
        for position in suspects:
            if position >= done and (found := self._around(parts, position, done)):
                start, done, spelling = found
                words[start:done] = [spelling, *([] for _ in range(done - start - 1))]
        return [word for group in words for word in group]

    def _around(self, parts: list[Part], position: int, earliest: int) -> tuple[int, int, list[str]] | None:
        is_bidden = _is_plainly_a_command(around(parts, position))
        if is_bidden and (tags := self._sound_alikes.tags.get(parts[position].text)):
            meant = tags["meant"].split()
            is_the_noun = "article" in at(parts, position - 1) and not at(parts, position + 1).any(NOMINAL)
            if not is_the_noun or any(nouns().matches(meant, 0, plurals=True)):  # "turn on the gem" is no "dim"
                return position, position + 1, meant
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
                near = {key for key in near if all(piece in key for piece in kept)}
                near -= set() if size > 1 and heard in self._index.proper_names else {heard}  # "we mo"
                if heard.isascii() and not is_bidden:  # "Brighton, please"
                    near -= self._other_words.keys()
                if size == 1 and not _stands_like_a_noun(parts, start):  # "stop calling" is not about the cooling
                    near = {key for key in near if key in self._index.spellings or singular(key) not in nouns().tags}
                if len(near := near & self._index.spellings.keys() or near) == 1:
                    return start, start + size, self._spellings[near.pop()]
        return None

    def _near_in_letters(self, heard: str, window: list[Part]) -> set[str]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        sound = sound_of(heard)
        alike = {key for key in self._by_sound.get(sound, ()) if OSA.distance(key, heard) <= max(2, len(key) // 4)}
        if len(sound) < 3 or len(heard) < 5:  # too many words sound like that, unless it is a name such as "Wemo"
            alike = alike & self._index.proper_names if len(heard) >= 4 else set()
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
        spellings = {"".join(words): words for words, role, _ in noun_entries() if role in ("thing", "room")}
        spellings |= {
            f"{key}s": [*words[:-1], f"{words[-1]}s"]
            for key, words in spellings.items()
            if key.isascii() and len(key) > 4
        }
        return (
            {name: [name] for name in self._index.proper_names} | spellings | self._other_words | self._index.spellings
        )

    @cached_property
    def _other_words(self) -> dict[str, list[str]]:
        return {"".join(words): words for words, role, _ in entries(self._code, "sounds") if role == "mendable"}

    @cached_property
    def _sound_alikes(self) -> Lexicon:
        return Lexicon(" ", (entry for entry in entries(self._code, "sounds") if entry[1] == "meant"))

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


def _is_plainly_a_command(others: list[Part]) -> bool:
    """Without the word in doubt: "turn on the block" is, and "start a blog" and "make a copy" are not."""
    return has(others, *HEADS) or (has(others, *DECISIVE, "number") and has(others, *PLACES, "operates"))


def _stands_like_a_noun(parts: list[Part], position: int) -> bool:
    return at(parts, position - 1).any(NOMINAL | {"article"}) or at(parts, position + 1).any(NOMINAL)


def _words(parts: list[Part]) -> list[str]:
    return [word for part in parts for word in part.words]


def _is_suspect(parts: list[Part], position: int) -> bool:
    part, before = parts[position], at(parts, position - 1)
    is_doubtful = "doubtful" in part and is_han(part.text) and before.any(NOMINAL | {"action"})
    return "unknown" in part or is_doubtful or _is_out_of_place(parts, position)


def _is_out_of_place(parts: list[Part], position: int) -> bool:
    """A real word that leads nowhere: "turn on then lamp", "dim the like", "turn the lights of"."""
    part, before = parts[position], at(parts, position - 1)
    if "joiner" in part:
        return position > 0 and not before.any(NOMINAL) and at(parts, position + 1).any(HEADS)
    if "doubtful" not in part or is_han(part.text) or not before.any(POINTING | EFFECTS | {"article"}):
        return False
    return not beside(parts, position, 1).any(POINTING | {"article", "number", "level", "size", "unknown"})


def _grouped(pairs: Iterable[tuple[Key, str]]) -> dict[Key, list[str]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
