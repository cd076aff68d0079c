"""What else may have been said: templates filled with the home's names, and the transcript with a word turned round."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice, product, zip_longest

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from housecall.hearing.commands import gist_of
from housecall.hearing.opposites import opposites_of
from housecall.languages.language import language_of, load_language
from housecall.languages.lexicon import expand
from housecall.languages.numbers import number_at
from housecall.languages.sounds import phonemes_of, word_phonemes
from housecall.languages.text import Sentence, sentence_of, tokens
from housecall.understanding.courtesy import kept_words
from housecall_devices.home import Home

_LEAST_LIKENESS = 0.5  # of a sentence; two that have nothing to do with each other come to about 0.4
_MOST_WORDS = 24  # in a transcript; a longer one is no plain command
_LONGEST_NAME = 60  # in characters
_RECOLORED, _NEGATED = 3, 4
_FILLED, _COLORS = (("name", 10), ("room", 5)), 2  # the nearest of each are tried
_WORDINGS = 2  # of one command, and as many again with a plural at the end
_SCORED_WORDS, _RENAMED_WORDS = 75, 60  # not counting the beginnings that sentences share
_MARKS = ".?!。？！"
_SLOT = re.compile(r"\{(\w+)\}")

_Names = dict[str, dict[str, set[str]]]  # for each slot its names, the nearest first, each with its kinds of device

_likeness = Levenshtein.normalized_similarity
_phonemes = lru_cache(maxsize=8192)(phonemes_of)


@dataclass(frozen=True, slots=True)
class _Wordings:
    templates: dict[str, list[list[str]]]  # by kind: text and the names of slots, in turn
    colors: list[str]
    leads: list[str]
    negation: str


def near_sentences(transcripts: Sequence[str], home: Home, phrases: Iterable[str], language: str) -> dict[str, bool]:
    """The transcripts come first. Each has whether it is a usual wording.

    `phrases` are the user's own; `language` is for words that show none.
    """
    heard = [one for one in map(sentence_of, _each_once(transcripts)) if one.words]
    if not heard or len(heard[0].words) > _MOST_WORDS:
        return {}
    wordings, sounds = _wordings(language_of(heard[0].words, language)), [_phonemes(one.text) for one in heard]
    shared = {"color": _nearest(wordings.colors, sounds)[:_COLORS], "number": list(dict.fromkeys(_numbers(heard)))}
    filled = {text: _phonemes(text) for text in phrases}
    names = _names(home, sounds)
    for kind in {"any", *(device.kind for device in home.devices)}:
        own = {
            slot: [text for text in islice(names[slot], most) if kind in names[slot][text]] for slot, most in _FILLED
        }
        filled.update(_filled(wordings.templates.get(kind, ()), own | shared))
    usual = _within(_SCORED_WORDS, _most_alike(filled, heard, wordings))
    usual += _within(_RENAMED_WORDS, _with_other_names(usual[0], names)) if usual else []
    usual += _in_other_colors(usual, wordings.colors, _RECOLORED)
    said, rest = heard[0].text, heard[0].without([(0, 1)])
    others = [*opposites_of(said), *_in_other_colors([said], wordings.colors, 1)]
    # The first word is the one that the wake word's echo covers.
    others += [_led_by(lead, rest) for lead in (wordings.leads[0], wordings.negation) if rest]
    others += [other for text in usual[:1] for other in opposites_of(text)]
    others += [_led_by(wordings.negation, text) for text in (said, *usual[:_NEGATED])]
    usual_words = {tuple(tokens(text)) for text in usual}
    every = _each_once([*(one.text for one in heard), *usual, *others])
    return {text: tuple(tokens(text)) in usual_words for text in every}


@cache
def _wordings(code: str) -> _Wordings:
    data = load_language(code).data("commands")
    templates = {kind: [_SLOT.split(one) for one in listed_in(text)] for kind, text in data["templates"].items()}
    return _Wordings(templates, listed_in(data["color"]), listed_in(data["leads"]), data["negation"])


def listed_in(text: str) -> list[str]:
    return [" ".join(one.split()) for pattern in re.split("[,\n]", text) for one in expand(pattern) if one.strip()]


def _names(home: Home, sounds: Sequence[str]) -> _Names:
    kinds: _Names = {"room": defaultdict(set), "name": defaultdict(set)}
    for device in home.devices:
        for name in (device.spoken_name, *device.aliases):
            kinds["name"][_as_said(name)].add(device.kind)
        kinds["room"][_as_said(device.room or "")].add(device.kind)
    return {
        slot: {text: own[text] for text in _nearest([one for one in own if 0 < len(one) <= _LONGEST_NAME], sounds)}
        for slot, own in kinds.items()
    }


def _with_other_names(sentence: str, names: _Names) -> list[str]:
    """A name is often the part that was lost, so it need not sound like anything in the transcript."""
    rows = []
    for own in names.values():
        if said := max((text for text in own if text in sentence), key=len, default=""):
            rows.append([sentence.replace(said, other) for other in own if own[other] & own[said]])
    return [text for same_rank in zip_longest(*rows) for text in same_rank if text]


def _as_said(name: str) -> str:
    return " ".join(word if word.isupper() else word.lower() for word in name.replace("_", " ").split())


def _nearest(texts: Sequence[str], sounds: Sequence[str]) -> list[str]:
    return sorted(texts, key=lambda text: -max(fuzz.partial_ratio(_phonemes(text), one) for one in sounds))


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
    seen, most_alike = Counter[tuple[str, ...]](), []
    for text in sorted(likeness, key=lambda text: -likeness[text]):
        seen[key := (*gist_of(text), text[-1])] += 1
        most_alike += [text] * (seen[key] <= _WORDINGS)
    return most_alike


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
        whole = _led_by(lead, text)
        if (score := _likeness(_phonemes(whole), _phonemes(sentence.text))) >= _LEAST_LIKENESS:
            yield whole, score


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


def _led_by(lead: str, text: str) -> str:
    return f"{lead} {text}" if lead.isascii() else lead + text


def _each_once(sentences: Iterable[str]) -> list[str]:
    first: dict[tuple[str, ...], str] = {}
    for text in sentences:
        first.setdefault(tuple(tokens(text)), text)
    return list(first.values())
