"""Removing several schedules needs a yes, and can be undone."""

import pytest

from housecall.calls.call import Call
from housecall.conversation.turn import Request
from tests.schedules.household import household

TWO = "wake me at 7 am → remind me at 5 pm to call Mum"
BOTH = "the reminder “call Mum” today at 5 PM and the alarm tomorrow at 7 AM"


async def call(family, *calls):
    return (await family.assistant.answer(Request("", conversation="one", calls=calls))).reply


def cancel(which, **more):
    return Call("cancel_schedule", {"which": which, **more})


async def test_cancel_everything_after_a_command_names_them_and_asks(broker, time):
    async with household(broker) as family:
        await family.say(f"{TWO} → turn on the kettle")
        both = family.scheduled
        assert await family.say("cancel everything") == f"Shall I cancel {BOTH}?"
        assert (await family.say("no"), family.scheduled) == ("Okay, I won't.", both)
        assert (await family.say("cancel everything → yes"), family.scheduled) == (f"Cancelled {BOTH}.", [])
        await family.say("undo")
    async with household(broker) as family:
        assert family.scheduled == both


@pytest.mark.parametrize("calls", [[cancel("#1 #2")], [cancel("#1"), cancel("#2")], [cancel("everything")]])
async def test_it_asks_whatever_made_the_calls_and_the_yes_is_only_to_those_named(broker, time, calls):
    async with household(broker) as family:
        await family.say(TWO)
        question = await call(family, *calls)
        assert (question[:14], "call Mum" in question, "the alarm" in question) == ("Shall I cancel", True, True)
        await family.say("set a timer for a minute", "another")
        assert len(family.scheduled) == 3
        await family.say("yes")
        assert family.scheduled == ["in 60s: timer"]


async def test_one_alone_goes_at_once_and_a_skip_removes_nothing(broker, time):
    async with household(broker) as family:
        await family.say("wake me at 7 am every day → wake me at 8 am every day")
        assert (await call(family, cancel("#1 #2", once=True))).count("I will skip it tomorrow") == 2
        assert await call(family, cancel("#1")) == "Cancelled the alarm every day at 7 AM."


async def test_a_long_list_is_counted_but_every_shut_off_is_named(broker, time):
    async with household(broker, demo=True) as family:
        for minutes in range(2, 10):
            await family.say(f"set a timer for {minutes} minutes")
        await family.say("run the fan for an hour")
        question = await call(family, cancel("everything"))
        assert question.startswith("Shall I cancel the plan to turn off Tower Fan in 1 hour, the timer for 2 minutes")
        assert question.endswith("4 more?")
        assert (await family.say("yes → undo")).endswith("There are 4 more.")
        assert len(family.scheduled) == 9


async def test_undo_brings_back_a_repeat_whose_time_has_just_gone_by(broker, time):
    async with household(broker) as family:
        await family.say("turn off the fan every day at 3:01 pm")
        await call(family, cancel("#1"))
        time.passes(90)
        assert await family.say("undo") == "I will turn off Tower Fan every day at 3:01 PM."
        await family.settled()
        assert (family.done, len(family.scheduled)) == ([], 1)
