"""What the network sees of each token. Names, numbers and known words are marked, so any home will do."""

import re
from collections.abc import Iterator
from functools import lru_cache

from housecall.languages.lexicon import lexicon, nouns
from housecall.languages.numbers import number_at
from housecall.languages.text import Sentence, sentence_of, singular
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.home.things import thing

SPELLING = "w"  # features that begin with this tell which word it is. All others are marks
_WITH_THEIR_VALUE = frozenset({"action", "step", "more", "feel", "trait", "unit", "relation", "implied"})
_OF_A_NOUN = frozenset({"thing", "room", "modifier", "plural", "product", "brand"})
_SIZES = (1, 12, 24, 60, 100, 999)


def read_sentence(text: str) -> Sentence:
    """Without its ums and ers."""
    whole, known = sentence_of(text), lexicon("words").tags
    kept = [at for at, word in enumerate(whole.words) if "hesitation" not in known.get(word, ())]
    if len(kept) in (0, len(whole.words)):
        return whole
    return Sentence(text, tuple(whole.words[at] for at in kept), tuple(whole.places[at] for at in kept))


def features(sentence: Sentence, index: HomeIndex) -> list[list[str]]:
    words = sentence.words
    shapes = [re.sub(r"\d", "0", word) if word[-1].isdigit() else word for word in words]
    rows = [[*_spelling(shape), f"w2:{before} {shape}"] for before, shape in zip(["", *shapes], shapes, strict=False)]
    for at, row in enumerate(rows):
        if mark := sentence.mark_after(at):
            row.append(f"pause:{mark}")
        if not {"'", "’"}.isdisjoint(sentence.quote(at, at + 1)):
            row.append("apostrophe")
        if index.having("word", singular(words[at])):
            row.append("in_a_name")
    for start, end, marks in _marks(words, index):
        rows[start] += marks
        for row in rows[start + 1 : end]:
            row += [f"{mark}+" for mark in marks]
    return rows


@lru_cache(maxsize=4096)
def _spelling(word: str) -> tuple[str, ...]:
    affixes = (f"w<:{word[:4]}", f"w>:{word[-3:]}") if len(word) > 4 else ()
    return f"w:{word}", *affixes


def _marks(words: tuple[str, ...], index: HomeIndex) -> Iterator[tuple[int, int, list[str]]]:
    """The longest phrases of each source, from left to right."""
    for source in (_name, _noun, _word, _option, _number):
        start = 0
        while start < len(words):
            end, marks = source(words, start, index) or (start + 1, [])
            if marks:
                yield start, end, marks
            start = end


Marked = tuple[int, list[str]] | None


def _name(words: tuple[str, ...], start: int, index: HomeIndex) -> Marked:
    if not (found := index.names_at(words, start)):
        return None
    end, tags = max(found, key=lambda match: match[0])
    kinds = [f"kind:{kind}" for kind, _ in index.by_kind(tags.get("name", 0))[:1]]
    return end, [*tags, *kinds]


def _noun(words: tuple[str, ...], start: int, index: HomeIndex) -> Marked:
    if not (found := nouns().matches(words, start, plurals=True)):
        return None
    end, tags = found[-1]
    kinds = [f"kind:{thing(tags['thing']).kinds[0]}"] if "thing" in tags else []
    return end, [*(f"noun:{role}" for role in tags if role in _OF_A_NOUN), *kinds]


def _word(words: tuple[str, ...], start: int, index: HomeIndex) -> Marked:
    if not (found := lexicon("words").matches(words, start)):
        return None
    end, tags = found[-1]
    return end, [f"is:{role}:{value}" if role in _WITH_THEIR_VALUE else f"is:{role}" for role, value in tags.items()]


def _option(words: tuple[str, ...], start: int, index: HomeIndex) -> Marked:
    found = index.options.matches(words, start)
    return (found[-1][0], ["option"]) if found else None


def _number(words: tuple[str, ...], start: int, index: HomeIndex) -> Marked:
    if not (found := number_at(words, start)):
        return None
    return found[1], ["number", f"number:{sum(found[0] > size for size in _SIZES)}"]
