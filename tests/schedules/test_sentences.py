"""From a sentence to what is done now, and what is kept for later."""

import pytest

from housecall.languages.language import load_language
from tests.schedules.household import household, language_of


@pytest.mark.parametrize(
    ("said", "read_back"),
    [("set a timer for an hour and a half", "1 hour and 30 minutes"), ("计时一个半小时", "1小时30分钟")],
)
async def test_an_hour_and_a_half_is_5400_seconds_and_is_read_back(broker, time, said, read_back):
    async with household(broker, language_of(said)) as family:
        assert read_back in await family.say(said)
        time.passes(5399)
        await family.settled()
        assert not family.told
        time.passes(1)
        await family.settled()
        assert [read_back in text for text in family.told] == [True]


async def test_a_routine_can_wait_and_the_sun_needs_a_place(broker, time):
    routines = [{"phrases": ["bedtime please"], "steps": ["turn off the fan", "lock the shed door"]}]
    async with household(broker, routines=routines, place={}) as family:
        assert "latitude and longitude" in await family.say("turn on the fan at sunset")
        await family.say("bedtime at eleven")
        assert (family.done, family.scheduled) == ([], ["2027-03-10 23:00: turn off Tower Fan, and lock Shed Door"])


async def test_with_no_daemon_nothing_is_promised_or_started(broker, time):
    async with household(broker, is_daemon=False) as family:
        for said in (
            "set a timer for a minute",
            "run the fan for an hour",
            "unlock the shed door at 5 pm",
            "list timers",
        ):
            assert (await family.say(said)).endswith("Only a running daemon can keep time: housecall run.")
        assert (await family.say("what time is it"), family.done) == ("It is 3 PM.", [])


def test_both_languages_have_the_same_replies():
    english, chinese = (load_language(code).data("replies/schedules") for code in ("en", "zh"))
    assert {table: set(texts) for table, texts in english.items()} == {t: set(texts) for t, texts in chinese.items()}
