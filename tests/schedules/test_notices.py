"""What was missed is kept until a person has been told."""

import pytest

from housecall.conversation.turn import Request, Spoken
from housecall.frontends.mcp.service import call_tool
from tests.schedules.household import household


async def miss(family, time, count=1):
    for number in range(count):
        await family.say(f"set a timer for {number + 2} minutes")
    time.passes(3600)
    await family.settled()


async def test_a_program_is_not_told_and_uses_up_nothing(broker, time):
    async with household(broker) as family:
        await miss(family, time)
        assert (await family.assistant.answer(Request("what time is it", attended=False))).reply == "It is 4 PM."
        assert "missed" not in str(await call_tool(family.assistant, "get_time", {}, None))
    async with household(broker) as family:
        assert ["I missed" in await family.say("what time is it") for _ in range(2)] == [True, False]


async def test_all_are_told_in_the_end(broker, time):
    async with household(broker) as family:
        await miss(family, time, 7)
        replies = [await family.say("what time is it") for _ in range(4)]
        assert [reply.count("I missed") for reply in replies] == [3, 3, 1, 0]
        assert replies[0].endswith("I have 4 more to tell you, after your next request.")
        assert all(f"for {minutes} minutes" in "".join(replies) for minutes in range(2, 9))


async def test_one_of_a_later_day_does_not_replace_an_earlier(broker, time):
    async with household(broker) as family:
        await family.say("wake me at 7 am every day")
        for day in (11, 12):
            time.comes(f"2027-03-{day} 09:00")
            await family.settled()
        reply = await family.say("thanks")
        assert ("on Thursday at 7 AM" in reply, "on Friday at 7 AM" in reply) == (True, True)


@pytest.mark.parametrize("is_heard", [True, False])
async def test_a_spoken_one_counts_once_it_has_been_played(broker, time, is_heard):
    async with household(broker) as family:
        await miss(family, time)
        turn = await family.assistant.answer(Request("what time is it", spoken=Spoken((), 0, {}, bytes)))
        assert "I missed" in turn.reply
        if is_heard:
            await family.assistant.note_as_heard(turn)
        assert ("I missed" in await family.say("thanks")) != is_heard
