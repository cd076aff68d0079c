"""Changing and cancelling must not get round a yes, or leave a door open."""

import pytest

from housecall.errors import HousecallError
from housecall.frontends.mcp.service import call_tool
from tests.schedules.household import household, language_of

UNLOCKS_LATER = {"en": "unlock the shed door at 5 pm → yes", "zh": "下午五点打开入户门 → 是的"}
UNLOCKS_A_WHILE = {"en": "unlock the shed door for an hour → yes", "zh": "打开入户门一个小时 → 是的"}


@pytest.mark.parametrize(
    ("first", "change"),
    [
        (UNLOCKS_LATER, "make it in 2 seconds"),
        (UNLOCKS_LATER, "change the unlock to every 10 seconds"),
        (UNLOCKS_LATER, "move it one hour earlier"),
        (UNLOCKS_LATER, "改成两秒后"),
        (UNLOCKS_A_WHILE, "add ten hours"),
        (UNLOCKS_A_WHILE, "延长十个小时"),
    ],
)
async def test_a_yes_holds_only_for_its_time(broker, time, first, change):
    async with household(broker, code := language_of(change), demo=True) as family:
        await family.say(first[code])
        (kept,) = family.scheduled
        assert {"en": "without a new yes", "zh": "不能直接改"}[code] in await family.say(change)
        assert family.scheduled == [kept]


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("cancel all timers", "Shall I cancel the plan to lock Shed Door in 1 hour?"),
        ("thanks → cancel the timer", "Shall I cancel the plan to lock Shed Door in 1 hour?"),
        (
            "wake me at 7 am → thanks → cancel everything",
            "Shall I cancel the plan to lock Shed Door in 1 hour and the alarm tomorrow at 7 AM?",
        ),
        ("取消所有定时", "要取消1小时后锁上入户门的任务吗？"),
    ],
)
async def test_only_the_yes_of_a_person_cancels_the_locking(broker, time, said, question):
    async with household(broker, code := language_of(said), demo=True) as family:
        await family.say(UNLOCKS_A_WHILE[code])
        (kept,), (key,) = family.scheduled, family.schedules.entries
        with pytest.raises(HousecallError, match={"en": "I kept the plan to lock", "zh": "我保留了"}[code]):
            await family.assistant.services["schedules"]({"cancel": "all", "yes": True})
        assert (await call_tool(family.assistant, "cancel_schedule", {"which": f"#{key}"}, None))["isError"]
        assert (await family.say(said), family.scheduled[0]) == (question, kept)
        await family.say({"en": "yes", "zh": "是的"}[code])
        assert family.scheduled == []


async def test_the_locking_can_be_brought_forward_and_follows_a_scheduled_unlock_too(broker, time):
    async with household(broker, demo=True) as family:
        await family.say("unlock the shed door at 5 pm for an hour → yes")
        time.comes("2027-03-10 17:00")
        await family.settled()
        await family.say("cancel everything → change the shed door to five minutes")
        assert family.scheduled == ["in 300s: lock Shed Door"]
        time.passes(300)
        await family.settled()
        assert family.done == ["Shed Door: locked=False", "Shed Door: locked=True"]


@pytest.mark.parametrize(
    "said",
    [
        "unlock the shed door at 5 pm → yes → don't unlock it",
        "run the fan for an hour → keep it on",
        "run the fan for an hour → leave it running",
        "run the fan for an hour → thanks → leave the fan on please",
        "十分钟后关闭阳台灯 → 别关了",
        "风扇开一个小时 → 一直开着",
    ],
)
async def test_what_is_countermanded_is_said_to_stand_until_a_yes(broker, time, said):
    async with household(broker, code := language_of(said), demo=True) as family:
        for answer, left in zip({"en": ("no", "yes"), "zh": ("不用", "好的")}[code], (1, 0), strict=True):
            assert (await family.afresh(said)).endswith(("Shall I cancel that?", "要取消吗？"))
            await family.say(answer, str(family.conversations))
            assert len(family.scheduled) == left


async def test_a_no_about_another_device_leaves_the_plan_out_of_it(broker, time):
    async with household(broker, demo=True) as family:
        assert await family.say("turn off the fan in an hour → don't turn off the kettle") == "Okay, I won't."
