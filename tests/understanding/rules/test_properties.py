import sys
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall.languages.lexicon import grammar, nouns
from housecall.understanding.meaning import Ask
from housecall.understanding.rules.reader import LONGEST_TEXT
from tests.understanding.bare_rules import RULES, BareRules
from tests.understanding.homes import add_device


@cache
def turns_of_known_words(code):
    words = st.sampled_from(VOCABULARY[code]) | st.sampled_from(RULES[code].rules.vocabulary()) | st.text(max_size=4)
    return st.lists(st.lists(words, max_size=7).map(" ".join), min_size=1, max_size=2)


@pytest.mark.parametrize("code", ["en", "zh"])
@settings(max_examples=200)
@given(data=st.data())
def test_any_run_of_known_words_gets_a_reply_that_can_be_spoken(code, data):
    talk = RULES[code]
    said = " → ".join(data.draw(turns_of_known_words(code)))
    talk.changes(said)
    if (reply := talk.reply(said)) is not None:
        assert reply.endswith(("?", "？")) == isinstance(talk.read(said).meaning, Ask)


def one_phrase_for_each_sense(code):
    senses = {
        str(sorted(tags.items())): key for lexicon in (grammar(code), nouns()) for key, tags in lexicon.tags.items()
    }
    return [*senses.values(), "20", "0"]


VOCABULARY = {code: one_phrase_for_each_sense(code) for code in RULES}


def work(talk, text):
    """Python and C function calls made while reading a sentence."""
    talk.read(text)  # fills the caches
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        talk.read(text)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    ("code", "piece"),
    [
        ("en", "dim the den lamp and "),
        ("en", "lamp "),
        ("en", "the hall and "),
        ("en", "one "),
        ("en", "on the "),
        ("en", "zorp "),
        ("en", "I'm cold turn it up "),
        ("en", "lights off except den "),
        ("zh", "关灯然后"),
        ("zh", "客厅的"),
        ("zh", "十"),
        ("zh", "锁"),
    ],
)
def test_work_grows_in_step_with_length(code, piece):
    quarter = LONGEST_TEXT // 4 // len(piece)
    assert work(RULES[code], piece * quarter * 4) < 5.5 * work(RULES[code], piece * quarter)


def test_work_does_not_grow_with_the_home():
    talk = BareRules("en")
    small = work(talk, "turn off the reading lamp and dim the den lights")
    for number in range(1000):
        add_device(talk.home, "light", f"Bulb {number}", f"Cell {number // 10}")
    assert work(talk, "turn off the reading lamp and dim the den lights") < 1.5 * small
    assert talk.changes("turn off bulb seven hundred and twelve").keys() == {"Bulb 712"}
