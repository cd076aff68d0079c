"""One sentence with its labels, and the same as the network is shown it."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from housecall.training.markup import Label
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.parser.features import features, read_sentence
from housecall.understanding.parser.network import SLOTS
from housecall.understanding.parser.parse import Slot

UNKNOWN = -100  # a label that is not learned from


@dataclass(frozen=True, slots=True)
class MarkedText:
    text: str
    span: tuple[Slot, int] | None = None  # its slot, and a number that tells it from the next span


@dataclass(frozen=True, slots=True)
class WrittenClause:
    label: Label
    pieces: Sequence[MarkedText]
    has_all_spans: bool = True  # if not, nothing is known of the words outside them

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass(frozen=True, slots=True)
class Example:
    """Each list has one item for each token."""

    words: Sequence[str]
    features: list[list[str]]
    starts: list[int]
    labels: list[Label]
    tags: list[int]


def example_of(clauses: Sequence[WrittenClause], index: HomeIndex, unmarked: Collection[str]) -> Example:
    """Writers differ over whether a span holds its "the" or its "at", so `unmarked` words never begin one."""
    owners = [(n, piece.span) for n, one in enumerate(clauses) for piece in one.pieces for _ in piece.text]
    sentence = read_sentence("".join(clause.text for clause in clauses))
    owned = [owners[start] for start, _ in sentence.places]
    starts, labels, tags = list[int](), list[Label](), list[int]()
    for at, (number, span) in enumerate(owned):
        clause = clauses[number]
        is_new = not at or owned[at - 1][0] != number
        goes_on = at and clause.label == labels[-1] and clause.label.intent == "none"  # talk is not divided
        starts.append(int(is_new and not goes_on))
        labels.append(clause.label)
        is_first = span and (not at or owned[at - 1] != owned[at] or tags[-1] == 0)
        is_last = owned[at + 1 : at + 2] != [owned[at]]
        if span is None:
            tags.append(0 if clause.has_all_spans else UNKNOWN)
        elif is_first and not is_last and span[0] is not Slot.TEXT and sentence.words[at] in unmarked:
            tags.append(0)
        else:
            tags.append(2 * SLOTS.index(span[0]) + (1 if is_first else 2))
    rows = [[sys.intern(feature) for feature in row] for row in features(sentence, index)]  # there are millions
    return Example([*map(sys.intern, sentence.words)], rows, starts, labels, tags)
