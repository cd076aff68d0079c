"""Words that a recogniser can take for each other, and that turn a sentence round."""

import re
from functools import cache

from housecall.languages.language import LANGUAGES, load_language


def opposites_of(text: str) -> list[str]:
    """The sentence with each such word in turn exchanged for its other."""
    return [
        text[: found.start()] + other + text[found.end() :] for word, other in _pairs() for found in word.finditer(text)
    ]


@cache
def _pairs() -> list[tuple[re.Pattern[str], str]]:
    pairs = [pair for code in LANGUAGES for pair in load_language(code).data("voice")["opposites"]]
    return [(_as_a_word(word), other) for pair in pairs for word, other in (pair, reversed(pair))]


def _as_a_word(word: str) -> re.Pattern[str]:
    return re.compile(rf"\b{word}\b" if word.isascii() else word, re.IGNORECASE | re.ASCII)
