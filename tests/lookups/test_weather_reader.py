import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.languages.language import load_language, phrase
from housecall.languages.lexicon import LANGUAGES, entries
from housecall.languages.text import spelled, tokens
from housecall.lookups.weather.reader import WeatherReader
from housecall.understanding.meaning import Act, Context, Decline
from tests.corpus.case import FOLDER, read_cases
from tests.understanding.bare_rules import rules_for

CASES = [(case.said, case.wanted) for case in read_cases(FOLDER / "cases" / "weather.txt")]


def read(text, is_on=True):
    talk = rules_for(text)
    reader, context = WeatherReader(talk.rules, talk.code, is_on), Context()
    for turn in text.split(" → "):
        reading = reader.read(turn, talk.area, context) or talk.rules.read(turn, talk.area, Context(context.calls))
        context = reading.context
    return reading.meaning


def test_while_it_is_off_only_weather_questions_hear_how_to_turn_it_on():
    told = [text for text, _ in CASES if read(text, is_on=False) == Decline(phrase("weather.off"))]
    assert told == [text for text, wanted in CASES if not wanted.startswith("weather: -")]


@pytest.mark.parametrize("code", LANGUAGES)
def test_cues_are_folded_as_sentences_are(code):
    assert [words for words, _, _ in entries(code, "weather") if tokens(spelled(words)) != words] == []


def test_each_language_has_the_same_replies():
    english, chinese = (load_language(code).data("replies/lookups") for code in LANGUAGES)
    assert {table: set(texts) for table, texts in english.items()} == {t: set(texts) for t, texts in chinese.items()}


PIECES = sorted({word for text, _ in CASES for word in re.findall(r"[A-Za-z']+|\d+|[^\s→]", text)})


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), st.sampled_from(["", " weather", "天气"]))
def test_no_command_is_lost_or_made_and_every_place_was_said(start, end):
    talk = rules_for(text := start + end)
    mine, theirs = read(text), talk.read(text).meaning
    commands = [
        [call for call in meaning.calls if not call.name.startswith("get_")] if isinstance(meaning, Act) else []
        for meaning in (mine, theirs)
    ]
    assert commands[0] == commands[1]
    for call in getattr(mine, "calls", ()):
        assert set(tokens(call.arguments.get("place", ""))) <= set(tokens(text))
