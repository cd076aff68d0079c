"""A small word in another sense adds no call, and no device."""

from housecall.app.assembly import lone_assistant
from housecall.conversation.turn import Request
from housecall.settings.root import Settings

STRAY = [
    "all in lower the lights please",
    "all turn off the lights",
    "all please dim the lights",
    "all the switch off the lights",
    "every turn off the light",
    "okay all turn on the lights",
]
MEANT = ["turn all the lights off", "all lights off", "all the lights, turn them off", "the lights, turn them all off"]


async def test_all_widens_only_the_target_that_it_belongs_to():
    off = {"enabled": False}
    async with lone_assistant(Settings(demo=True, model=off, chat=off)) as assistant:
        for said in (*STRAY, *MEANT):
            calls = (await assistant.answer(Request(said))).calls
            assert any(call.arguments.get("room") == "all" for call in calls) == (said in MEANT), said


async def test_the_on_of_a_state_starts_nothing():
    off = {"enabled": False}
    async with lone_assistant(Settings(demo=True, model=off, chat=off)) as assistant:
        for said in ("put the vacuum on pause", "put the vacuum on hold"):
            assert [call.name for call in (await assistant.answer(Request(said))).calls] == ["pause_vacuum"]
