"""Finding a phrase in a transcript by how it sounds, however the recogniser spelt and spaced it."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

_HAN = "\u3400-\u9fff"
_UNIT = re.compile(rf"[{_HAN}]|(?:(?![{_HAN}])[^\W_]|['’])+")  # a Chinese character, or a word
_PINYIN_BLUR = re.compile(r"(?<=^[zcs])h|(?<=n)g$")  # what many accents leave out
_SPELLINGS = [(r"ph", "f"), (r"c(?=[eiy])|z", "s"), (r"ck|c|q", "k"), (r"y", "i"), (r"^ok$", "okai"), (r"(.)\1", r"\1")]
_LEADING_MARKS = re.compile(r"^(?:[\s,.!?;:…—，。！？；：、]|-(?!\d))+")

_SURE, _ROUGH = 0.88, 0.6


def after_phrase(text: str, phrase: str, *, anywhere: bool = True) -> str | None:
    """What follows `phrase` in `text`; None if it is not plainly there."""
    return _after(text, [phrase], _SURE, latest_start=len(text) if anywhere else 0)


def after_remains(text: str, phrase: str) -> str | None:
    """The same where `phrase` is known to have been said first, so that a part or a garbling of it will do."""
    rest = _after(text, [phrase, phrase.split()[-1]], _ROUGH, latest_start=1)
    return after_phrase(text, phrase) if rest is None else rest


def may_hold(text: str, phrase: str) -> bool:
    """Whether something like the phrase's last word is anywhere in `text`. A "hey" is too common to count."""
    return _after(text, [phrase.split()[-1]], _ROUGH, latest_start=len(text)) is not None


def likeness_to_ending(text: str, whole: str) -> tuple[float, float]:
    """How like the end of `whole` `text` sounds, and how like all of it, each from 0 to 1."""
    part, said = ("".join(_sounds(unit)[0] for unit in _UNIT.findall(words)) for words in (text, whole))
    return Levenshtein.normalized_similarity(part, said[-len(part) :]), Levenshtein.normalized_similarity(part, said)


def _after(text: str, phrases: list[str], least: float, latest_start: int) -> str | None:
    matches = [match for phrase in phrases for match in _matches(text, phrase, latest_start) if match[0] >= least]
    if not matches:
        return None
    _, end = max(matches, key=lambda match: (match[0], -match[1]))
    return _LEADING_MARKS.sub("", text[end:])


def _matches(text: str, phrase: str, latest_start: int) -> Iterator[tuple[float, int]]:
    """The likeness to `phrase` of each run of units in `text`, and where the run ends."""
    wanted = [_sounds(unit) for unit in _UNIT.findall(phrase)]
    target = "".join(readings[0] for readings in wanted)
    # A character with several readings is read in the way that fits the phrase.
    fitting = {reading: readings[0] for readings in wanted for reading in reversed(readings)}
    units = [(_sounds(unit[0]), unit.end()) for unit in _UNIT.finditer(text)]
    for start in range(min(len(units), latest_start + 1)):
        heard = ""
        for readings, end in units[start : start + len(wanted) + 2]:
            heard += next((fitting[reading] for reading in readings if reading in fitting), readings[0])
            yield Levenshtein.normalized_similarity(heard, target), end


@lru_cache(maxsize=4096)
def _sounds(unit: str) -> tuple[str, ...]:
    """The ways in which a word or character may be read, the usual one first."""
    if re.match(f"[{_HAN}]", unit):
        os.environ.setdefault("PYPINYIN_NO_PHRASES", "1")  # together, these save 45 MiB
        os.environ.setdefault("PYPINYIN_NO_DICT_COPY", "1")
        from pypinyin import Style, pinyin

        readings = pinyin(unit, style=Style.NORMAL, heteronym=True)[0]
        return tuple(re.sub("^n", "l", _PINYIN_BLUR.sub("", reading)) for reading in readings)
    word = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", unit).casefold()))
    for spelling, sound in _SPELLINGS:
        word = re.sub(spelling, sound, word)
    return (word,)
