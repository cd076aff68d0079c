"""What happens where the parser is less than sure. The thresholds are moved, so that no score is relied on."""

import pytest

from housecall.calls.call import Call
from housecall.understanding.resolver import policy
from tests.support.ollama import calls

ORDER = "turn off the pantry light"
ABOVE_ANY_SCORE = 1.1


@pytest.fixture
def less_sure(monkeypatch):
    monkeypatch.setattr(policy, "SURE", ABOVE_ANY_SCORE)


@pytest.fixture
def unsure(less_sure, monkeypatch):
    monkeypatch.setattr(policy, "WORTH_ASKING", ABOVE_ANY_SCORE)


@pytest.mark.parametrize(("answer", "is_learned"), [("yes", True), ("no", False)])
async def test_a_yes_to_a_low_scored_guess_teaches_the_phrase(talking, less_sure, answer, is_learned):
    async with talking() as say:
        asked = await say(ORDER)
        assert (asked.reply, asked.published) == ("Shall I turn off Pantry light?", [])
        assert bool((await say(answer)).published) == is_learned
    async with talking() as say:
        again = await say(ORDER)
    assert (bool(again.published), again.expects_answer) == (is_learned, not is_learned)


async def test_a_learned_phrase_wins_over_the_parser_at_once(talking):
    async with talking() as say:
        assert (await say(ORDER)).reply == "Turned off Pantry light."
        await say.assistant.dialogue.decider.learned.learn(ORDER, [Call("turn_off_light", {"device": "Attic light"})])
        assert (await say("Turn off the pantry light, please.")).reply == "Turned off Attic light."


@pytest.mark.parametrize("pardon", ["huh", "huh?", "what", "啊？"])
async def test_huh_does_not_drop_a_question_that_waits_for_a_yes(talking, pardon):
    async with talking() as say:
        await say("unlock the side door")
        again = await say(pardon)
        assert (again.expects_answer, again.published) == (True, [])
        assert [message.payload for message in (await say("yes")).published] == ["UNLOCK"]


async def test_huh_does_not_drop_a_question_about_which_device(furnished):
    listed = "Hall | lock | Door | locked\nDen | switch | Red Kettle | off\nDen | switch | Blue Kettle | off"
    async with furnished(listed) as say:
        question = await say("turn on the kettle")
        assert await say("huh") == question
        await say("the second one")
    assert len(say.done) == 1
    assert question.index(say.done[0]) > question.index(" or ")


def offered(fake_ollama):
    [chat] = [chat for chat in fake_ollama.chats if chat.get("tools")]
    return {tool["function"]["name"]: tool["function"]["parameters"]["properties"] for tool in chat["tools"]}


async def test_the_model_is_offered_the_likeliest_functions_and_devices(talking, fake_ollama, unsure):
    fake_ollama.on_tools = calls(("turn_off_light", {"device": "Pantry light"}))
    async with talking("model.enabled = true") as say:
        turn = await say(ORDER)
    tools = offered(fake_ollama)
    assert "turn_off_light" in tools
    assert not {"unlock", "turn_off_switch", "turn_left"} & tools.keys()
    assert tools["turn_off_light"]["device"]["enum"] == ["Pantry light"]
    assert (turn.reply, turn.published) == ("Shall I turn off Pantry light?", [])


async def test_with_no_model_an_unsure_order_does_nothing(talking, unsure):
    async with talking() as say:
        turn = await say(ORDER)
    assert (turn.missed, turn.expects_answer, turn.published) == (True, False, [])
