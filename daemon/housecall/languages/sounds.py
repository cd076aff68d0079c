"""How words sound, for telling what a recogniser misheard: metaphone for English and pinyin for Chinese."""

import os
import re
from functools import lru_cache

_MERGED_CONSONANTS = str.maketrans("0B", "TP")  # metaphone writes "th" as 0
_MERGED_IN_ACCENTS = re.compile(r"(?<=[zcs])h|(?<=n)g$")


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
