"""Turns the network's probabilities for each token into clauses and spans."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np

from housecall.languages.language import language_of
from housecall.languages.lexicon import lexicon
from housecall.languages.text import Sentence, singular
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.parser.features import features
from housecall.understanding.parser.network import ACTS, SLOTS, Floats, Network, Probabilities
from housecall.understanding.parser.parse import NO_INTENT, Clause, Parse, Slot, Span, SpeechAct

Label = TypeVar("Label")
_LEAST_KEPT = 0.01
_NAMED = frozenset({"name", "name+", "place", "place+", "in_a_name"})
_IN_A_VALUE = frozenset({"is:white+", "is:level+", "is:color+"})
# Slots that are read together, so that it does not matter which of them a word is given.
_ALIKE = np.array(
    [[0], *([SLOTS.index(Slot.TARGET if slot is Slot.PLACE else slot) + 1] for slot in SLOTS for _ in "BI")]
)
_OF_A_TARGET, _OF_A_VALUE, _OF_A_TEXT = (
    (2 * SLOTS.index(slot) + 1, 2 * SLOTS.index(slot) + 2) for slot in (Slot.TARGET, Slot.VALUE, Slot.TEXT)
)
_IS_ALIKE = (_ALIKE == _ALIKE.T).astype(np.float32)


def parse(sentence: Sentence, index: HomeIndex, network: Network, default_language: str) -> Parse:
    if not sentence.words:
        return Parse(sentence, (), default_language)
    rows = features(sentence, index)
    if not any(map(network.knows, rows)):  # its guess would be noise
        remark = Clause(0, len(rows), (), ((SpeechAct.REMARK, 1),), ((NO_INTENT, 1),))
        return Parse(sentence, (remark,), language_of(sentence.words, default_language))
    found = network.run(rows)
    # Less will do for a new clause where the words before and after plainly have different intents.
    overlap = np.minimum(found.intents[1:], found.intents[:-1]).sum(axis=1)
    starts = [0, *(np.flatnonzero(found.starts[1:, 1] > np.where(overlap < 0.5, 0.15, 0.5)) + 1).tolist(), len(rows)]
    joins = [
        _OF_A_TARGET
        if _continues_a_name(sentence.words, at, row, index)
        else ()
        if _IN_A_VALUE.isdisjoint(row)
        else _OF_A_VALUE
        for at, row in enumerate(rows)
    ]
    clauses = tuple(_clause(start, end, sentence, found, network, joins) for start, end in pairwise(starts))
    own_words = [word for word, row in zip(sentence.words, rows, strict=True) if _NAMED.isdisjoint(row)]
    return Parse(sentence, clauses, language_of(own_words, language_of(sentence.words, default_language)))


def _continues_a_name(words: Sequence[str], at: int, row: list[str], index: HomeIndex) -> bool:
    """The 2 of "spot 2" is no value."""
    is_its_number = (
        at and "number" in row and index.having("word", singular(words[at - 1])) & index.having("word", words[at])
    )
    return "name+" in row or bool(is_its_number)


def _clause(
    start: int, end: int, sentence: Sentence, found: Probabilities, network: Network, joins: Sequence[tuple[int, ...]]
) -> Clause:
    """`joins` has, for a word that goes on a known name or value, the tags of that slot."""
    alike = found.tags[start:end] @ _IS_ALIKE
    tags = (found.tags[start:end] * (alike >= alike.max(axis=1, keepdims=True) - 1e-4)).argmax(axis=1).tolist()
    for at in range(1, len(tags)):
        own = joins[start + at]
        if tags[at - 1] in own and (own is _OF_A_VALUE or tags[at] in _OF_A_VALUE):
            tags[at] = own[1]
        elif tags[at - 1] in _OF_A_TEXT and sentence.is_a_price(start + at):
            tags[at] = _OF_A_TEXT[1]
    spans: list[Span] = []
    for at, tag in enumerate(tags, start):
        if not tag:
            continue
        slot, goes_on = SLOTS[(tag - 1) // 2], tag % 2 == 0
        if spans and (spans[-1].slot, spans[-1].end) == (slot, at) and (goes_on or slot in (Slot.TIME, Slot.TEXT)):
            spans[-1] = Span(slot, spans[-1].start, at + 1)
        else:
            spans.append(Span(slot, at, at + 1))
    intents = _ranked(network.intents, found.intents[start:end])
    prefixes = ["", *(f"{intent} " for intent, chance in intents if chance > 0.1)]
    outside = (at for at, tag in enumerate(tags, start) if not tag)
    strange = [at for at in outside if network.carriers.isdisjoint(one + sentence.words[at] for one in prefixes)]
    return Clause(
        start,
        end,
        tuple(_with_whole_texts(spans, sentence.words)),
        _ranked(ACTS, found.acts[start:end]),
        intents,
        min((float(alike[at].max()) for at in _telling(sentence.words[start:end])), default=1),
        tuple(strange),
    )


def _with_whole_texts(spans: list[Span], words: Sequence[str]) -> list[Span]:
    """Free text has no holes in it, and leaves the "in the" before a place to that."""
    whole: list[Span] = []
    for span in spans:
        if whole and whole[-1].slot is span.slot is Slot.TEXT:
            whole[-1] = Span(Slot.TEXT, whole[-1].start, span.end)
            continue
        if whole and (whole[-1].slot, whole[-1].end, span.slot) == (Slot.TEXT, span.start, Slot.PLACE):
            start, end, known = whole[-1].start, span.start, lexicon("words").tags
            while end > start + 1 and known.get(words[end - 1], {}).keys() & {"prep", "article"}:
                end -= 1
            whole[-1] = Span(Slot.TEXT, start, end)
        whole.append(span)
    return whole


def _telling(words: Sequence[str]) -> list[int]:
    """The positions of all but the words of `words.toml`, which are looked up inside a span and outside."""
    is_known = [bool(tags) for phrase, tags in lexicon("words").cut(words) for _ in phrase]
    return [at for at in range(len(words)) if not is_known[at]]


def _ranked(labels: Sequence[Label], by_token: Floats) -> tuple[tuple[Label, float], ...]:
    mean = by_token.sum(axis=0) / len(by_token)
    kept = [(labels[at], float(mean[at])) for at in np.flatnonzero(mean >= min(_LEAST_KEPT, mean.max())).tolist()]
    return tuple(sorted(kept, key=lambda pair: -pair[1]))
