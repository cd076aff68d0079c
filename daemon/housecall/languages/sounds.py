"""How words sound, for telling what a recogniser misheard: metaphone for English and pinyin for Chinese."""

import os
import re
from functools import cache, lru_cache

from housecall.languages.language import LANGUAGES, load_language
from housecall.languages.text import is_han, tokens

_MERGED_CONSONANTS = str.maketrans("0B", "TP")  # metaphone writes "th" as 0
_MERGED_IN_ACCENTS = re.compile(r"(?<=[zcs])h|(?<=n)g$")
_CLASSES = {"V": "aeiouyI", "P": "ptkbdg", "F": "fvszhjTSC", "M": "mnN", "L": "lrw"}
_CLASS = {sound: name for name, sounds in _CLASSES.items() for sound in sounds}


@lru_cache(maxsize=4096)
def sound_of(letters: str) -> str:
    from jellyfish import metaphone

    return metaphone(letters).translate(_MERGED_CONSONANTS)


@lru_cache(maxsize=8192)
def readings_of(character: str) -> frozenset[str]:
    """A character's syllables without tones. Anything else reads as itself."""
    os.environ.setdefault("PYPINYIN_NO_PHRASES", "1")  # its phrases would take 45 MiB
    os.environ.setdefault("PYPINYIN_NO_DICT_COPY", "1")
    from pypinyin import Style, pinyin

    readings = pinyin(character, style=Style.NORMAL, heteronym=True)[0][:2]  # further ones are archaic
    return frozenset(_MERGED_IN_ACCENTS.sub("", reading) for reading in readings)


def phonemes_of(text: str) -> str:
    """Two letters for each sound: its class, and itself. So an edit distance counts half for "b" in place of "p"."""
    return "".join(map(word_phonemes, tokens(text)))


@lru_cache(maxsize=8192)
def word_phonemes(word: str) -> str:
    spelt = min(readings_of(word)) if is_han(word) else word
    for script, rules in _spelling_rules():
        for pattern, sound in rules if script.match(word) else ():
            spelt = pattern.sub(sound, spelt)
    return "".join(_CLASS.get(sound, sound) + sound for sound in spelt)


@cache
def _spelling_rules() -> list[tuple[re.Pattern[str], list[tuple[re.Pattern[str], str]]]]:
    return [
        (language.script, [(re.compile(pattern), sound) for pattern, sound in language.data("commands")["spelling"]])
        for language in map(load_language, LANGUAGES)
    ]
