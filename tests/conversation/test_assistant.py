import asyncio
import time

import pytest

from housecall.conversation.turn import Request
from housecall.errors import HousecallError

NIGHT = """
[[routines]]
phrases = ["good night"]
steps = ["turn off all the lights", { call = "lock_door" }]
reply = "Sleep well."

[[routines]]
phrases = ["the plumber is here"]
steps = ["turn on the pantry light", "unlock the side door"]
reply = "Come in."
"""


def clock_of(say):
    now = [0]
    say.assistant.sessions.clock = lambda: now[0]
    return now


async def test_the_reply_tells_what_the_devices_reported(talking, obedient, spy):
    obedient.silent.add("pantry")
    spy.publish("home/attic/available", "offline", retain=True)
    async with talking() as say:
        turn = await say("turn off all the lights")
    assert turn.reply == "Turned off Ceiling light. Attic light is offline. Pantry light did not respond."
    assert [message.topic for message in turn.published] == ["home/ceiling/set", "home/pantry/set"]


async def test_a_device_that_never_reports_is_unconfirmed_and_its_state_unknown(talking):
    async with talking() as say:
        assert "can't confirm" in (await say("turn on the freezer")).reply
        assert "unknown" in (await say("is the freezer on")).reply


async def test_everything_spares_the_freezer_and_the_lock(talking):
    async with talking() as say:
        turn = await say("turn off everything in the house")
    assert sorted(message.topic.split("/")[1] for message in turn.published) == ["attic", "ceiling", "pantry"]


async def test_unlocking_waits_for_a_yes(talking, obedient):
    async with talking() as say:
        asked = await say("unlock the side door")
        assert (asked.reply, asked.expects_answer, asked.published) == ("Shall I unlock Side door?", True, [])
        assert (await say("yes")).reply == "Unlocked Side door."
        assert not (await say("yes")).published
    assert obedient.commands() == ["UNLOCK"]


@pytest.mark.parametrize("between", ["no", "never mind", "is the pantry light on", "", "undo"])
async def test_only_the_very_next_turn_can_say_yes(talking, between):
    async with talking() as say:
        turns = [await say(text) for text in ("unlock the side door", between, "yes")]
    assert not any(turn.published for turn in turns)


@pytest.mark.parametrize(("first", "second"), [("one", "other"), (None, None)])
async def test_a_yes_from_another_conversation_counts_for_nothing(talking, first, second):
    async with talking() as say:
        await say("unlock the side door", first)
        assert not (await say("yes", second)).published


async def test_a_late_yes_counts_for_nothing(talking):
    async with talking() as say:
        now = clock_of(say)
        await say("unlock the side door")
        now[0] += 31
        assert not (await say("yes")).published


async def test_context_expires(talking, obedient):
    async with talking() as say:
        now = clock_of(say)
        await say("turn off the pantry light")
        await say("turn it on")
        assert obedient.commands("pantry") == ['{"state": "OFF"}', '{"state": "ON"}']
        now[0] += 121
        await say("turn it off")
    assert obedient.lights["pantry"] == {"state": "ON"}


async def test_undo_goes_back_one_action_at_a_time(talking, obedient):
    async with talking() as say:
        await say("set the ceiling light to 90 percent")
        await say("turn off the pantry light")
        await say("undo")
        assert (obedient.lights["pantry"]["state"], obedient.lights["ceiling"]["level"]) == ("ON", 90)
        await say("undo that")
        assert obedient.lights["ceiling"]["level"] == 50
        assert (await say("undo")).reply == "There is nothing to undo."


async def test_an_undo_that_would_unlock_needs_a_yes(talking, obedient, spy):
    spy.publish("home/door", "UNLOCKED", retain=True)
    async with talking() as say:
        await say("lock the side door")
        assert (await say("undo")).reply == "Shall I unlock Side door?"
        assert obedient.commands() == ["LOCK"]
        await say("yes")
    assert obedient.commands() == ["LOCK", "UNLOCK"]


async def test_a_correction_reverses_the_mistake(talking, obedient):
    async with talking() as say:
        await say("turn off the pantry light")
        await say("no, I meant the attic")
    assert (obedient.lights["pantry"]["state"], obedient.lights["attic"]["state"]) == ("ON", "OFF")


async def test_a_corrected_value_does_not_pass_through_the_old_one(talking, obedient):
    async with talking() as say:
        await say("set the ceiling light to 15 percent")
        await say("no, I meant 80 percent")
    assert [command for command in obedient.commands() if "level" in command] == ['{"level": 15}', '{"level": 80}']


async def test_turns_of_one_conversation_keep_their_order(talking, obedient):
    async with talking() as say:
        await asyncio.gather(say("turn off the pantry light"), say("turn it on"), say("turn it off"))
    assert obedient.commands() == ['{"state": "OFF"}', '{"state": "ON"}', '{"state": "OFF"}']


async def test_a_routine_runs_its_steps_and_gives_its_reply(talking, obedient):
    async with talking(NIGHT) as say:
        assert say.assistant.dialogue.routine_faults(None) == []
        assert (await say("Good night!")).reply == "Sleep well."
    assert {light["state"] for light in obedient.lights.values()} == {"OFF"}
    assert obedient.commands("door") == ["LOCK"]


async def test_a_routines_reply_never_covers_up_a_failure(talking, obedient):
    obedient.silent.add("attic")
    async with talking(NIGHT) as say:
        reply = (await say("good night")).reply
    assert "Attic light did not respond" in reply
    assert "Sleep well" not in reply


async def test_a_routine_passes_the_guard(talking, obedient):
    async with talking(NIGHT) as say:
        assert (await say("the plumber is here")).reply.endswith("Shall I unlock Side door?")
    assert obedient.commands("door") == []


async def test_routines_are_checked_at_start(talking):
    with pytest.raises(HousecallError, match=r"routines.*turn_on_light.*between 0 and 100"):
        async with talking(
            'routines = [{phrases = ["x"], steps = [{call = "turn_on_light", arguments.brightness = 400}]}]'
        ):
            pass
    async with talking('routines = [{phrases = ["spa time"], steps = ["turn on the sauna light"]}]') as say:
        ((routine, why),) = say.assistant.dialogue.routine_faults(None)
    assert (routine, why.values) == ("spa time", {"step": "turn on the sauna light"})


async def test_too_long_a_text_is_refused_whole(talking):
    async with talking() as say:
        turn = await say("turn off the light " + "please " * 100)
    assert "500" in turn.reply
    assert not turn.published


async def test_with_no_model_a_chat_question_is_told_what_to_do(talking):
    async with talking() as say:
        turn = await say("why is the sky blue")
    assert turn.route == "none"
    assert "housecall setup" in turn.reply


async def test_the_part_that_cannot_be_done_is_not_passed_over(talking):
    async with talking() as say:
        reply = (await say("turn off the pantry light and play a song")).reply
    assert reply == "Turned off Pantry light. I don't know of any music player in this home."


async def test_a_refused_correction_reverses_nothing(talking):
    async with talking() as say:
        await say("turn off the ceiling light")
        assert not (await say("no, set it to 300 percent")).published


async def test_a_correction_reverses_only_the_command_that_it_replaces(talking, obedient):
    async with talking() as say:
        await say("turn left 10 degrees and turn off the pantry light")
        await say("no, I meant the attic light")
    assert (obedient.lights["pantry"]["state"], obedient.lights["attic"]["state"]) == ("ON", "OFF")
    assert obedient.commands("camera") == ["-10"]


async def test_undo_with_a_question_open_drops_it_and_undoes_the_rest(talking, obedient):
    async with talking() as say:
        await say("turn off the pantry light and unlock the side door")
        await say("undo")
    assert (obedient.lights["pantry"]["state"], obedient.commands("door")) == ("ON", [])


async def test_undo_leaves_alone_what_did_not_change(talking):
    async with talking() as say:
        await say("lock the side door")
        turn = await say("undo")
    assert (turn.published, turn.expects_answer) == ([], False)


async def test_a_yes_that_was_sent_before_the_question_does_not_answer_it(talking, obedient):
    async with talking() as say:
        question, early_yes = (Request(text, conversation="one") for text in ("unlock the side door", "yes"))
        await say.assistant.answer(question)
        assert (await say.assistant.answer(early_yes)).reply == "Shall I unlock Side door?"
    assert obedient.commands() == []


async def test_a_command_that_waited_too_long_does_not_go_out(talking):
    async with talking() as say:
        turn = await say.assistant.answer(Request("turn off the light", arrived=time.monotonic() - 16))
    assert (turn.published, "wait too long" in turn.reply) == ([], True)


async def test_it_does_not_follow_a_conversation_into_another_room(talking, obedient):
    async with talking() as say:
        for text, area in (("turn on the light", "Pantry"), ("turn it off", "Attic")):
            await say.assistant.answer(Request(text, area, "one"))
    assert obedient.commands("attic") == []


async def test_a_routine_owns_up_to_half_a_step(talking):
    routine = 'routines = [{phrases = ["siesta"], steps = ["lights off and play a song"], reply = "Rest well."}]'
    async with talking(routine) as say:
        assert "any music player" in (await say("siesta")).reply


@pytest.mark.parametrize("text", ["...", "yes"])
async def test_a_routine_cannot_take_an_answer_or_no_words_as_its_phrase(talking, text):
    with pytest.raises(HousecallError, match="cannot start a routine"):
        async with talking(f'routines = [{{phrases = ["{text}"], steps = ["lights off"]}}]'):
            pass
