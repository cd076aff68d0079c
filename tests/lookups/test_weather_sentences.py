import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.languages.language import LANGUAGES, load_language, phrase
from housecall.languages.lexicon import entries
from housecall.languages.text import spelled, tokens
from housecall.understanding.meaning import Context
from tests.corpus.bench import benches
from tests.corpus.case import FOLDER, Case, read_cases
from tests.corpus.setting import setting_of
from tests.corpus.topics import KNOWN_MISSES

CASES = [(case.said, case.wanted) for case in read_cases(FOLDER / "cases" / "weather.txt")]


async def test_while_it_is_off_only_weather_questions_hear_how_to_turn_it_on():
    how = [load_language(code).say(phrase("weather.off")) for code in LANGUAGES]
    mistaken = []
    async with benches() as bench_for:
        for text, wanted in (case for case in CASES if not any(case[0] in known for known in KNOWN_MISSES)):
            bench = await bench_for(setting_of(Case(text, "", "with no look-ups")))
            replies = [(await bench.say(turn)).turn.reply for turn in text.split(" → ")]
            is_told = any(one in replies[-1] for one in how)
            if is_told == wanted.startswith("weather: -") and (is_told or len(replies) == 1):
                mistaken.append((text, replies[-1]))
    assert mistaken == []


@pytest.mark.parametrize("code", LANGUAGES)
def test_cues_are_folded_as_sentences_are(code):
    assert [words for words, _, _ in entries(code, "weather") if tokens(spelled(words)) != words] == []


def test_each_language_has_the_same_replies():
    english, chinese = (load_language(code).data("replies/lookups") for code in LANGUAGES)
    assert {table: set(texts) for table, texts in english.items()} == {t: set(texts) for t, texts in chinese.items()}


PIECES = sorted({word for text, _ in CASES for word in re.findall(r"[A-Za-z']+|\d+|[^\s→]", text)})


async def test_every_place_that_is_looked_up_was_said():
    async with benches() as bench_for:
        bench = await bench_for(setting_of(Case("", "")))

        @given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), st.sampled_from(["", " weather", "天气"]))
        def ask(start, end):
            reading = bench.assistant.dialogue.decider.read(text := start + end, bench.setting.area, Context())
            for call in getattr(reading.meaning, "calls", ()):
                assert set(tokens(call.arguments.get("place", ""))) <= set(tokens(text))

        ask()
