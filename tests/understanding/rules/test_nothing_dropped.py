"""A mode, a colour or a length of time that was said is honoured, or else nothing is done."""

from dataclasses import replace

import pytest

from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import open_house
from housecall.settings.root import Settings
from housecall.understanding.meaning import Act, Context
from tests.schedules.household import language_of

MODES = {
    "cool": """set the thermostat to cool at 20 | set the thermostat to 20 cool | set the thermostat to 20 and cool
    cool the house to 20 | set the thermostat to 20 cooling | 空调制冷二十度 | 把空调调到二十度制冷""",
    "heat": """set the thermostat to 20 heat | thermostat heat 20 | set the thermostat to 20 degrees heating
    set the thermostat to 20 and heat | 空调暖风二十度""",
    None: "set the thermostat to 20 | set the heat to 20 | 空调调到二十度",
}
NOT_DONE = """set the floor lamp to red 3000 kelvin | set the floor lamp to red and blue
make the floor lamp red warmer
make the floor lamp red and warmer | set the floor lamp to 20 percent and 50 percent | 把落地灯调成红色暖一点
把落地灯调成红色三千开尔文 | 厨房的灯开一年 | 厨房的灯开一阵子"""
SPANS = "a year | a fortnight | months | the whole month | a really long time | a jiffy | an eternity | some time"


def listed(text, code="en"):
    return [one.strip() for one in text.replace("\n", "|").split("|") if language_of(one) == code]


@pytest.mark.parametrize("code", ["en", "zh"])
async def test_it_is_honoured_or_nothing_is_done(code):
    off = {"enabled": False}
    settings = Settings.model_validate({"language": code, "demo": True, "audio": False, "model": off, "chat": off})
    async with open_house(settings) as house, open_assistant(settings, catalog_of(settings), house, True) as assistant:

        def calls(said):
            meaning = assistant.dialogue.read(said, None, Context()).meaning
            return meaning.calls if isinstance(meaning, Act) else ()

        for mode, sentences in MODES.items():
            for said in listed(sentences, code):
                found = [(call.arguments.get("mode"), call.arguments.get("temperature")) for call in calls(said)]
                assert found == [(mode, 20)], said
        for said in listed(NOT_DONE, code):
            assert not calls(said), said
        if code == "en":
            (plain,) = calls("turn on the floor lamp")
            for span in listed(SPANS):
                assert not calls(f"turn on the floor lamp for {span}"), span
            for span, days in (("a week", 7), ("a month", 30)):
                (call,) = calls(f"turn on the floor lamp for {span}")
                assert (replace(call, end=None), call.end.seconds) == (plain, days * 86400)
            assert calls("I've been away for a week turn on the floor lamp") == (plain,)
            assert calls("turn on the floor lamp for the film") == (plain,)
