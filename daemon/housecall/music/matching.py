"""Finds a name among many, as a recogniser may have spelled it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from housecall.languages.language import LANGUAGES, load_language
from housecall.languages.numbers import number_at, tidy
from housecall.languages.sounds import readings_of, sound_of
from housecall.languages.text import is_han, tokens
from housecall.music.queries import has_role

EXACT = 100
GOOD_ENOUGH = 82
_A_PART = 85  # the score of words that are only a part of a name
_WORTH_A_LOOK = 70
_CANDIDATES = 12
_SHORTEST_PART = 8  # letters. A Chinese character counts as three
_VERSION = re.compile(r"\s+-\s.*|(?<=\S)\s*[(\[（【].*|\s(feat|ft)\b.*", re.IGNORECASE)  # "(Live)", "- 2011 Remaster"
_NUMBERS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Match:
    score: float
    values: tuple[str, ...]  # of all the names that fit as well, the plainest name first


@dataclass(frozen=True, slots=True)
class _Form:
    """A name as it is compared."""

    words: list[str]
    spelling: str
    sound: str


class NameIndex:
    def __init__(self, names: Iterable[str], values: Sequence[str] = (), by_any_word: bool = False) -> None:
        """`values` are what the names stand for, if not themselves. With `by_any_word`, a surname is enough."""
        self._names = list(names)
        self._values = values or self._names
        self._by_any_word = by_any_word
        self._spellings: list[str] = []
        self._sounds: list[str] = []
        for name in self._names:
            form = _form(tokens(_VERSION.sub("", name)))
            self._spellings.append(form.spelling)
            self._sounds.append(form.sound)
        longer = [at for at, name in enumerate(self._names) if " " in name.strip()] if by_any_word else []
        surnames = (self._names[at].split()[-1] for at in longer)
        self._surnames = NameIndex(surnames, [self._values[at] for at in longer]) if longer else None

    @property
    def values(self) -> Sequence[str]:
        return self._values

    def find(self, words: Sequence[str]) -> Match | None:
        said = _form(words)
        if not said.spelling:
            return None
        scores = {at: self._score(said, self._names[at]) for at in self._candidates(said)}
        if (best := max(scores.values(), default=0)) < GOOD_ENOUGH:
            near = self._surnames.find(words) if self._surnames and len(said.spelling) > 4 else None
            return Match(min(near.score, _A_PART), near.values[:1]) if near else None
        equals = sorted((at for at in scores if scores[at] == best), key=lambda at: (len(self._names[at]), at))
        same = (at for at in equals if self._spellings[at] == self._spellings[equals[0]])
        return Match(best, tuple(dict.fromkeys(self._values[at] for at in same)))

    def _candidates(self, said: _Form) -> set[int]:
        from rapidfuzz import fuzz, process

        holding = [at for at, spelling in enumerate(self._spellings) if said.spelling in spelling]
        if exact := {at for at in holding if self._spellings[at] == said.spelling}:
            return exact
        found = set(sorted(holding, key=lambda at: len(self._spellings[at]))[: 4 * _CANDIDATES])
        for text, texts in ((said.spelling, self._spellings), (said.sound, self._sounds)):
            near = process.extract(text, texts, scorer=fuzz.ratio, score_cutoff=_WORTH_A_LOOK, limit=_CANDIDATES)
            found |= {at for _, _, at in near}
        # "Yesterday live" is nearer to its title than to any other, but not near.
        heads = {_form(said.words[:end]).spelling for end in range(1, len(said.words))}
        return found | {at for at, spelling in enumerate(self._spellings) if spelling in heads} if heads else found

    def _score(self, said: _Form, name: str) -> float:
        whole = _form(tokens(name))
        score = max(_likeness(said, whole), _likeness(said, _form(tokens(_VERSION.sub("", name)))))
        size = sum(3 if is_han(letter) else 1 for letter in said.spelling)
        may_be_a_part = self._by_any_word or (len(said.words) > 1 and size >= _SHORTEST_PART)
        if score < _A_PART and may_be_a_part and size > 3 and said.spelling in _runs(whole.words):
            return _A_PART
        return score


def _runs(words: list[str]) -> Iterator[str]:
    for start in range(len(words)):
        yield from (_spelling(words[start:end]) for end in range(start + 1, len(words) + 1))


def _form(words: Sequence[str]) -> _Form:
    kept = list(words[1:] if len(words) > 1 and has_role(words[:1], "article") else words)
    spoken = "".join(_number_words().get(word, word) for word in kept)
    sound = sound_of(spoken) if spoken.isascii() else "".join(map(_sound_of_one, kept))
    return _Form(kept, _spelling(kept), sound or spoken)


def _spelling(words: Sequence[str]) -> str:
    """With no spaces, which recognisers misplace, and with numbers in digits."""
    pieces, at = [], 0
    while at < len(words):
        number = number_at(words, at)
        pieces.append(str(tidy(number[0])) if number else words[at])
        at = number[1] if number else at + 1
    return "".join(pieces)


@lru_cache(maxsize=8192)
def _sound_of_one(word: str) -> str:
    return min(readings_of(word)) if is_han(word) else sound_of(word) or word


@cache
def _number_words() -> dict[str, str]:
    """So that "Radio 4" sounds like "radio for"."""
    small = (pair for code in LANGUAGES for pair in load_language(code).data("numbers")["small"].items())
    return {str(value): word for word, value in reversed(list(small)) if word.isascii()}


def _likeness(said: _Form, name: _Form) -> float:
    from rapidfuzz import fuzz

    if said.spelling == name.spelling:
        return EXACT
    spelling = fuzz.ratio(said.spelling, name.spelling)
    if any(map(is_han, said.words)):
        return max(spelling, _syllables_alike(said.words, name.words))
    mine, its = _NUMBERS.findall(said.spelling), _NUMBERS.findall(name.spelling)
    if mine != its:  # another number is another piece, unless it only sounds like a word
        return _A_PART if said.sound == name.sound and not (mine and its) and spelling >= _WORTH_A_LOOK else 0
    return (spelling + fuzz.ratio(said.sound, name.sound)) / 2


def _syllables_alike(said: list[str], name: list[str]) -> float:
    """The same characters count for more than the same sounds, so that the nearer of two homophones wins."""
    if len(said) != len(name):
        return 0
    pairs = zip(said, name, strict=True)
    alike = (1 if one == other else 0.9 * bool(readings_of(one) & readings_of(other)) for one, other in pairs)
    return EXACT * sum(alike) / len(said)
