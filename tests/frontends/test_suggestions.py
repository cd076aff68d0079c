import pytest

from housecall.languages.language import LANGUAGES, load_language, phrase
from tests.corpus.bench import benches
from tests.corpus.setting import Setting
from tests.understanding.homes import ROOMS, make_home


@pytest.mark.parametrize("code", LANGUAGES)
async def test_what_is_suggested_outside_the_demo_needs_no_model(code):
    async with benches() as bench_for:
        bench = await bench_for(Setting(code, next(iter(ROOMS[code])), frozenset({"no look-ups"}), make_home(code)))
        for sentence in load_language(code).say(phrase("terminal.suggestions")).splitlines():
            assert not (await bench.say(sentence)).turn.missed, sentence
        assert (await bench.say("frobnicate the lamp gently")).turn.missed
