"""What each document is about. This is kept in memory, so that a sentence can be judged without the index."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from housecall.languages.text import tokens
from housecall.lookups.documents.index import Row
from housecall.lookups.documents.terms import appliances, is_code, terms, terms_asked

_LONGEST_OPENING = 80  # characters
_MOST_LABELS = 100
_LABEL = re.compile(r"^([^.:：\n]{1,30})(?:: |：)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Outline:
    name: str
    title: frozenset[str]  # the terms of its path
    appliances: frozenset[str]
    labels: str  # a line of terms for each heading and label, with a space at either end
    fault: str  # why it cannot be read, which leaves only its name to go by

    def has_label_for(self, asked: set[str]) -> bool:
        """Whether one heading has every term that the title does not."""
        rest = [f" {term} " for term in asked - self.title]
        if not rest or rest[0] not in self.labels:
            return False
        return any(all(term in label for term in rest) for label in self.labels.split("\n"))

    def has_code(self, asked: set[str]) -> bool:
        return any(is_code(term) and f" {term} " in self.labels for term in asked)


@dataclass(frozen=True, slots=True)
class DocumentQuery:
    terms: set[str]  # what to look for
    names: list[str]  # of the files that it points at
    required: set[str]  # terms that no answer can be without


def outline(name: str, opening: str, labels: str, fault: str, code: str) -> Outline:
    """A file called SMS46.pdf is about the appliance that its first words name."""
    words = tokens(str(PurePath(name).with_suffix("")))
    about = appliances(words) or dict(list(appliances(tokens(opening)).items())[:1])
    return Outline(name, frozenset(terms_asked(words, code)), frozenset(about), labels, fault)


def opening_of(rows: Sequence[Row]) -> str:
    return " ".join(f"{heading} {text}" for _, heading, text, _ in rows[:3]).strip()[:_LONGEST_OPENING]


def labels_of(rows: Sequence[Row]) -> str:
    said = dict.fromkeys(label for _, heading, text, _ in rows for label in (heading, *_LABEL.findall(text)) if label)
    codes = sorted({term for *_, listed in rows for term in listed.split() if is_code(term)})
    lines: list[Iterable[str]] = [*(terms(tokens(label)) for label in list(said)[:_MOST_LABELS]), codes[:_MOST_LABELS]]
    return "\n".join(f" {' '.join(line)} " for line in lines)


def query_of(text: str, outlines: Sequence[Outline], code: str) -> DocumentQuery:
    """Words that name a document pick it, and are not looked for inside it."""
    words = tokens(text)
    named = {thing: at for thing, at in appliances(words).items() if any(thing in one.appliances for one in outlines)}
    rest = ["" if any(at in span for span in named.values()) else word for at, word in enumerate(words)]
    asked = terms_asked(rest, code)
    chosen = [one for one in outlines if not one.appliances.isdisjoint(named)]
    if not chosen:
        chosen = [one for one in outlines if one.title and one.title < asked and not one.appliances]
    if titled := [one for one in chosen if one.title & asked and asked - one.title]:  # "the Bosch dishwasher"
        chosen, asked = titled, asked - titled[0].title
    others = (words[at.start : at.stop] for at in appliances(words).values() if not chosen)  # they have no manual
    return DocumentQuery(asked, [one.name for one in chosen], asked & set[str]().union(*map(terms, others)))
