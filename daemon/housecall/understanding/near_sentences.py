"""Likely commands that sound like a transcript: templates filled with the home's names, and the transcript mended."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations, product

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from housecall.languages.language import language_of, load_language
from housecall.languages.lexicon import expand, lexicon, nouns
from housecall.languages.numbers import number_at
from housecall.languages.sounds import phonemes_of, word_phonemes
from housecall.languages.text import Sentence, is_han, sentence_of, singular, tokens
from housecall.understanding.courtesy import kept_words
from housecall_devices.home import Home

_LEAST_LIKENESS = 0.5  # of a sentence; two that have nothing to do with each other come to about 0.4
_LEAST_WORD_LIKENESS = 0.55
_MOST_WORDS = 24  # in a transcript; a longer one is no plain command
_LONGEST_NAME = 60  # in characters
_RECOLORED = 3
_NAMES, _ROOMS, _COLORS = 10, 5, 2  # the nearest of each are tried
_WORDINGS = 3  # of one command
_MENDS, _PAIRED_MENDS = 10, 4
_TEMPLATE_WORDS, _MENDED_WORDS = 90, 45  # to be scored, not counting the beginnings that sentences share
_MARKS = ".?!。？！"
_SLOT = re.compile(r"\{(\w+)\}")

_likeness = Levenshtein.normalized_similarity
_phonemes = lru_cache(maxsize=8192)(phonemes_of)


@dataclass(frozen=True, slots=True)
class _Wordings:
    templates: dict[str, list[list[str]]]  # by kind: text and the names of slots, in turn
    colors: list[str]
    words: list[str]
    leads: list[str]
    small: frozenset[str]


@dataclass(frozen=True, slots=True)
class _Replacement:
    likeness: float
    start: int
    end: int
    text: str


def near_sentences(transcripts: Sequence[str], home: Home, phrases: Iterable[str], language: str) -> dict[str, bool]:
    """Each with whether it is a usual wording. `phrases` are the user's own; `language` is for words that show none."""
    heard = [one for one in map(sentence_of, dict.fromkeys(transcripts)) if 0 < len(one.words) <= _MOST_WORDS]
    if not heard:
        return {}
    wordings, sounds = _wordings(language_of(heard[0].words, language)), [_phonemes(one.text) for one in heard]
    fillers = _fillers(home, sounds)
    shared = {"color": _nearest(wordings.colors, sounds, _COLORS), "number": list(dict.fromkeys(_numbers(heard)))}
    filled = {text: _phonemes(text) for text in phrases}
    for kind, own in fillers.items():
        filled.update(_filled(wordings.templates.get(kind, ()), own | shared))
    names = [name for own in fillers.values() for listed in own.values() for name in listed]
    names += [word for name in names for word in name.split() if len(word) > 3]
    mended = _mended(heard[0], list(dict.fromkeys([*names, *shared["color"], *wordings.words])))
    likest = _most_alike(filled, heard, wordings)
    usual = _within(_TEMPLATE_WORDS, likest)
    others = _within(_MENDED_WORDS, mended)
    usual += _in_other_colors(usual, wordings.colors, _RECOLORED)
    others += _in_other_colors([heard[0].text, *others], wordings.colors, 1)
    return dict.fromkeys(usual, True) | {text: False for text in others if text not in usual}


@cache
def _wordings(code: str) -> _Wordings:
    data = load_language(code).data("commands")
    templates = {kind: [_SLOT.split(one) for one in listed_in(text)] for kind, text in data["templates"].items()}
    colors, words, leads, small = (listed_in(data[key]) for key in ("color", "words", "leads", "small"))
    return _Wordings(templates, colors, words, leads, frozenset(small))


def listed_in(text: str) -> list[str]:
    return [" ".join(one.split()) for pattern in re.split("[,\n]", text) for one in expand(pattern) if one.strip()]


def _fillers(home: Home, sounds: Sequence[str]) -> dict[str, dict[str, list[str]]]:
    """For each kind of device, those of its names and rooms that may have been said."""
    kinds: dict[str, dict[str, set[str]]] = {"name": defaultdict(set), "room": defaultdict(set)}
    for device in home.devices:
        for name in (device.spoken_name, *device.aliases):
            kinds["name"][_as_said(name)].add(device.kind)
        kinds["room"][_as_said(device.room or "")].add(device.kind)
    fillers: dict[str, dict[str, list[str]]] = {kind: {} for kind in ("any", *(one.kind for one in home.devices))}
    for slot, most in (("name", _NAMES), ("room", _ROOMS)):
        for text in _nearest([text for text in kinds[slot] if 0 < len(text) <= _LONGEST_NAME], sounds, most):
            for kind in kinds[slot][text]:
                fillers[kind].setdefault(slot, []).append(text)
    return fillers


def _as_said(name: str) -> str:
    return " ".join(word if word.isupper() else word.lower() for word in name.replace("_", " ").split())


def _nearest(texts: Sequence[str], sounds: Sequence[str], most: int) -> list[str]:
    return sorted(texts, key=lambda text: -max(fuzz.partial_ratio(_phonemes(text), one) for one in sounds))[:most]


def _numbers(heard: Sequence[Sentence]) -> Iterator[str]:
    """Each from its first word to the end of the sentence, so that it keeps its unit."""
    for sentence in heard:
        if starts := [at for at in range(len(sentence.words)) if number_at(sentence.words, at)]:
            yield sentence.verbatim(starts[0], len(sentence.words))


def _filled(templates: Iterable[list[str]], fillers: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Sentences, each with its sounds."""
    for pieces in templates:
        for chosen in product(*(fillers.get(piece, ()) if at % 2 else [piece] for at, piece in enumerate(pieces))):
            yield "".join(chosen), "".join(map(_phonemes, chosen))


def _most_alike(filled: dict[str, str], heard: Sequence[Sentence], wordings: _Wordings) -> list[str]:
    likeness: dict[str, float] = {}
    for text, score in (match for sentence in heard for match in _matches(sentence, filled, wordings.leads)):
        likeness[text] = max(score, likeness.get(text, 0))
    seen, likest = Counter[tuple[str, ...]](), []
    for text in sorted(likeness, key=lambda text: -likeness[text]):
        seen[key := tuple(singular(word) for word in tokens(text) if word not in wordings.small)] += 1
        likest += [text] * (seen[key] <= _WORDINGS)
    return likest


def _matches(sentence: Sentence, filled: dict[str, str], leads: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Courtesies around the sentence stay as they were heard. Other first words may have been one."""

    def like(start: int, end: int, most: int) -> list[tuple[str, float, str]]:
        sounds = "".join(map(word_phonemes, sentence.words[start:end]))
        return process.extract(sounds, filled, scorer=_likeness, limit=most, score_cutoff=_LEAST_LIKENESS)

    kept, length = kept_words(sentence.words) or [0], len(sentence.words)
    for start, end in {(0, length), (kept[0], kept[-1] + 1)}:
        before, after = sentence.text[: sentence.places[start][0]], sentence.text[sentence.places[end - 1][1] :]
        yield from ((before + text + after.rstrip(_MARKS), score) for _, score, text in like(start, end, 80))
    for lead, (*_, text) in product(leads, like(1, length, 2) if kept[0] == 0 else ()):
        whole = f"{lead} {text}" if lead.isascii() else lead + text
        if (score := _likeness(_phonemes(whole), _phonemes(sentence.text))) >= _LEAST_LIKENESS:
            yield whole, score


def _mended(sentence: Sentence, vocabulary: Sequence[str]) -> list[str]:
    """The sentence with one or two stretches exchanged for what they sound like. Strange words go first."""
    words, sounds, mends = sentence.words, {text: _phonemes(text) for text in vocabulary}, []
    known = {*lexicon("words").tags, *nouns().tags, *(word for text in vocabulary for word in tokens(text))}
    for start, end in combinations(range(len(words) + 1), 2):
        window = words[start:end]
        if len(window) > (4 if is_han(window[0]) else 3) or any(number_at(words, at) for at in range(start, end)):
            continue
        is_strange, heard = any(singular(word) not in known for word in window), "".join(map(word_phonemes, window))
        for _, score, text in process.extract(
            heard, sounds, scorer=_likeness, score_cutoff=_LEAST_WORD_LIKENESS, limit=3
        ):
            meant, said = ([singular(word) for word in one] for one in (tokens(text), window))
            if not (set(meant) <= set(said) or set(said) < set(meant)):
                mends.append(_Replacement(score + 0.2 * is_strange, start, end, text))
    mends.sort(key=lambda mend: -mend.likeness)
    pairs = [pair for pair in combinations(mends[:_PAIRED_MENDS], 2) if _are_apart(*pair)]
    return [_with(sentence, chosen) for chosen in (*([mend] for mend in mends[:_MENDS]), *pairs)]


def _are_apart(one: _Replacement, other: _Replacement) -> bool:
    return one.end <= other.start or other.end <= one.start


def _with(sentence: Sentence, mends: Iterable[_Replacement]) -> str:
    text = sentence.text
    for mend in sorted(mends, key=lambda mend: -mend.start):
        text = text[: sentence.places[mend.start][0]] + mend.text + text[sentence.places[mend.end - 1][1] :]
    return text.rstrip(_MARKS)


def _in_other_colors(sentences: Iterable[str], colors: Sequence[str], most: int) -> list[str]:
    """A colour is one short word, which noise can turn into any other."""
    color = re.compile("|".join(rf"\b{one}\b" if one.isascii() else one for one in sorted(colors, key=len)[::-1]))
    around = dict.fromkeys(
        (text[: found.start()], text[found.end() :]) for text in sentences if (found := color.search(text))
    )
    return [before + one + after for before, after in list(around)[:most] for one in colors]


def _within(most_words: int, sentences: Iterable[str]) -> list[str]:
    beginnings: set[tuple[str, ...]] = set()
    taken = []
    for text in dict.fromkeys(sentences):
        words = tokens(text)
        beginnings.update(tuple(words[: at + 1]) for at in range(len(words)))
        if len(beginnings) > most_words:
            break
        taken.append(text)
    return taken
