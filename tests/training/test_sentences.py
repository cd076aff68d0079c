"""The marked-up sentences of every language."""

from functools import cache

import pytest

from housecall.languages.language import LANGUAGES, load_language
from housecall.training.markup import BORROWED, Fill, parts_of, read_lines, template_of
from housecall.understanding.parser import intents
from housecall.understanding.parser.network import trained_network
from housecall.understanding.parser.parse import NO_INTENT
from tests.corpus.case import lines_of

RESOLVED = {NO_INTENT, "event"}.union(*(group for name, group in vars(intents).items() if name.isupper()))
# The fills of combinations.txt, which stand for whole lines.
LINE_FILLS = {"order", "imperative", "untimed", "setting", "asking", "request", "aside", "chat"}

pytestmark = pytest.mark.parametrize("code", LANGUAGES)


def trained_on(code):
    folder = load_language(code).folder
    return [*sorted(folder.glob("sentences/*.txt")), folder / "combinations.txt"]


def kept_aside(code):
    return load_language(code).folder / "kept_aside.txt"


@cache
def clauses(path):
    return [clause for line in read_lines(path) for clause in line]


def fills_in(templates):
    return {part.name for template in templates for part in parts_of(template) if isinstance(part, Fill)}


def test_every_intent_has_sentences_and_a_resolver_and_is_in_the_weights(code):
    used = {label.intent for path in trained_on(code) for label, _ in clauses(path)} - {BORROWED}
    assert used == RESOLVED == set(trained_network().intents)
    assert {label.intent for label, _ in clauses(kept_aside(code))} <= RESOLVED


def test_every_fill_is_known(code):
    data = load_language(code).data("training")
    known = {"device", *(name for table in data["fills"].values() for name in table)}
    for path in (*trained_on(code), kept_aside(code)):
        allowed = known | LINE_FILLS if path.name == "combinations.txt" else known
        assert fills_in(template for _, template in clauses(path)) - allowed == set(), path
    listed = [text for table in (data["names"], *data["fills"].values()) for text in table.values()]
    assert fills_in(map(template_of, listed)) - known == set()


def test_no_line_that_is_kept_aside_is_trained_on(code):
    def lines(path):
        return {" ".join(line.casefold().split()) for line in lines_of(path)}

    assert lines(kept_aside(code)) & set().union(*map(lines, trained_on(code))) == set()
