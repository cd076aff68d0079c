import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.languages.language import load_language, phrase
from housecall.languages.lexicon import LANGUAGES, entries
from housecall.languages.text import spelled, tokens
from housecall.lookups.weather.reader import WeatherReader
from housecall.understanding.meaning import Act, Context, Decline
from tests.understanding.homes import Talk, add_device, talk_in

LINES = Path(__file__).with_name("weather_sentences.txt").read_text(encoding="utf-8").splitlines()
CASES = [line.split(" = ") for line in LINES if line and not line.startswith("#")]


def read(text, talk=None, is_on=True):
    talk = talk or talk_in(text)
    reader, context = WeatherReader(talk.rules, talk.code, is_on), Context()
    for turn in text.split(" → "):
        reading = reader.read(turn, talk.area, context) or talk.rules.read(turn, talk.area, Context(context.calls))
        context = reading.context
    return reading.meaning


def look_ups(text, talk=None):
    calls = [call.arguments for call in getattr(read(text, talk), "calls", ()) if call.name == "get_weather"]
    return "; ".join(f"{call.get('place', '')}/{call.get('day', '')}" for call in calls) or "-"


@pytest.mark.parametrize(("text", "wanted"), CASES)
def test_a_sentence_as_typed_and_as_vosk_writes_it(text, wanted):
    plain = re.sub("[,.?!，。？！]", "", text.lower().replace("-", " "))
    assert (look_ups(text), look_ups(plain)) == (wanted, wanted)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("What's the weather in Paris, Texas tomorrow?", "Paris, Texas/tomorrow"),
        ("weather in St. Louis", "St Louis/"),
        ("rain tomorrow?", "/tomorrow"),
    ],
)
def test_what_only_punctuation_says(text, wanted):
    assert look_ups(text) == wanted


@pytest.mark.parametrize(
    ("code", "sensor", "now", "later"),
    [
        ("en", "Outdoor Temperature", "what's the temperature outside", "what's the temperature outside tomorrow"),
        ("en", "Outdoor Temperature", "is it cold outside today", "will it be cold outside"),
        ("zh", "室外温度", "外面多少度", "明天外面多少度"),
    ],
)
def test_an_outdoor_sensor_answers_for_now(code, sensor, now, later):
    talk = Talk(code)
    assert look_ups(now, talk) != "-"
    add_device(talk.home, "sensor", sensor, None, "temperature")
    assert [call.name for call in read(now, talk).calls] == ["get_state"]
    assert [call.name for call in read(later, talk).calls] == ["get_weather"]


def test_a_room_with_the_name_of_a_town_is_the_room():
    talk = Talk("en")
    assert look_ups("how warm is it in Narnia", talk) == "Narnia/"
    add_device(talk.home, "light", "Lantern", "Narnia")
    assert look_ups("how warm is it in Narnia", talk) == "-"


def test_a_command_beside_the_question_is_kept():
    calls = read("turn on the reading lamp and what's the weather").calls
    assert [call.name for call in calls] == ["turn_on_light", "get_weather"]


def test_a_command_that_is_held_back_is_not_passed_over_in_silence():
    assert look_ups("what's the weather, and turn on the reading lamp if it is dark") == "-"


def test_while_it_is_off_only_weather_questions_hear_how_to_turn_it_on():
    told = [text for text, _ in CASES if read(text, is_on=False) == Decline(phrase("weather.off"))]
    assert told == [text for text, wanted in CASES if wanted != "-"]


@pytest.mark.parametrize("code", LANGUAGES)
def test_cues_are_folded_as_sentences_are(code):
    assert [words for words, _, _ in entries(code, "weather") if tokens(spelled(words)) != words] == []


def test_each_language_has_the_same_replies():
    english, chinese = (load_language(code).data("replies/lookups") for code in LANGUAGES)
    assert {table: set(texts) for table, texts in english.items()} == {t: set(texts) for t, texts in chinese.items()}


PIECES = sorted({word for text, _ in CASES for word in re.findall(r"[A-Za-z']+|\d+|[^\s→]", text)})


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), st.sampled_from(["", " weather", "天气"]))
def test_no_command_is_lost_or_made_and_every_place_was_said(start, end):
    talk = talk_in(text := start + end)
    mine, theirs = read(text), talk.read(text).meaning
    commands = [
        [call for call in meaning.calls if not call.name.startswith("get_")] if isinstance(meaning, Act) else []
        for meaning in (mine, theirs)
    ]
    assert commands[0] == commands[1]
    for call in getattr(mine, "calls", ()):
        assert set(tokens(call.arguments.get("place", ""))) <= set(tokens(text))


@pytest.mark.parametrize(
    ("text", "wanted", "order"),
    [
        ("what's the weather in Oslo and lock the shed door", "Oslo/", "lock the shed door"),
        ("what's the weather in Oslo and lock the barn door", "Oslo/", "lock the barn door"),
        ("what's the weather in oslo turn on the kettle", "Oslo/", "turn on the kettle"),
        ("weather in Oslo and Paris and turn on the hall light", "Oslo/; Paris/", "turn on the hall light"),
        ("北京天气怎么样然后把阳台灯打开", "北京/", "把阳台灯打开"),
    ],
)
def test_an_order_that_runs_on_is_no_place_and_is_not_passed_over_in_silence(text, wanted, order):
    undone = phrase("weather.left_undone", order=order)
    assert (look_ups(text), read(text).remark) == (wanted, undone)
    assert read(text, is_on=False).reason.values["second"] == undone


@pytest.mark.parametrize("text", ["tell me the weather in 2 seconds", "weather in one second", "十分钟后会下雨吗"])
def test_a_few_moments_are_neither_a_date_nor_a_place(text):
    assert look_ups(text) == "/"
