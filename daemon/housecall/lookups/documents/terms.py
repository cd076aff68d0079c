"""The terms by which a passage is indexed and a question is matched, in either language."""

import re
from functools import cache
from itertools import groupby, pairwise

from housecall.languages.language import LANGUAGES, load_language
from housecall.languages.lexicon import Lexicon, nouns
from housecall.languages.numbers import numbers_of
from housecall.languages.text import is_han, singular, split, tokens

_CODE = re.compile(r"[a-z]\d+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|e)$")
_BREAK = ""


def terms(words: list[str]) -> set[str]:
    """Stems, codes such as "e4" (for E-04 too), and Chinese characters alone and in pairs."""
    found: set[str] = set()
    for are_han, group in groupby(words, key=is_han):
        run = [word.lstrip("0") or word if word.isdecimal() else word for word in group]
        if are_han:
            found.update(run, map("".join, pairwise(run)))
        else:
            found.update(_stem(word) for word in run if word.isalnum())
            found.update(a + b for a, b in pairwise(run) if len(a) == 1 and is_code(a + b))
    return found


def is_code(term: str) -> bool:
    return _CODE.fullmatch(term) is not None


def terms_asked(words: list[str], code: str) -> set[str]:
    """Without the common words, and with numbers in digits, since speech has "e four"."""
    kept: list[str] = []
    at = 0
    while at < len(words):
        if common := list(_common().matches(words, at)):
            word, at = _BREAK, common[-1][0]
        elif (
            at and len(words[at - 1]) == 1 and words[at - 1].isascii() and (number := numbers_of(code).read(words, at))
        ):
            word, at = f"{number[0]:g}", number[1]
        else:
            word, at = words[at], at + 1
        kept.append(word)
    found = terms(kept)
    return found - {part for term in found if is_code(term) for part in (term[0], term[1:])}


def appliances(words: list[str]) -> dict[str, range]:
    """Those that are named, each by the one name that it has in every language, with where it stands."""
    found: dict[str, range] = {}
    at = 0
    while at < len(words):
        end, tags = max(nouns().matches(words, at, plurals=True), key=lambda match: match[0], default=(at + 1, {}))
        if "thing" in tags and "product" not in tags:
            found.setdefault(tags["thing"], range(at, end))
        at = end
    return found


def _stem(word: str) -> str:
    stem = _ENDING.sub("", singular(word[:-3] + "y" if word.endswith(("ies", "ied")) else word))
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] and stem.isalpha() else stem


@cache
def _common() -> Lexicon:
    listed = (load_language(code).data("documents")["common"].split() for code in LANGUAGES)
    return Lexicon(" ", ((split(word), "common", True) for words in listed for word in words))


def terms_of(text: str) -> set[str]:
    return terms(tokens(text))
