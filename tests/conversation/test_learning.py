import json

import pytest

from tests.support.daemon import ask_json_here, ask_over_mqtt, housecall, housecall_here, run_daemon
from tests.support.ollama import calls

WITH_MODEL = "model.enabled = true"
VAGUE = "zonk the ceiling light"


@pytest.fixture(autouse=True)
def guessing(fake_ollama):
    fake_ollama.on_tools = calls(("turn_on_light", {}))


def learned():
    return [one["text"] for one in json.loads(housecall_here("phrases", "--json").stdout)]


async def test_a_confirmed_guess_is_taken_at_once_next_time_and_can_be_forgotten(talking, fake_ollama):
    async with talking(WITH_MODEL) as say:
        asked = await say(VAGUE)
        assert (asked.reply, asked.published) == ("Shall I turn on Ceiling light?", [])
        assert (await say("yes")).published
    async with talking() as say:
        turn = await say("Zonk the ceiling light.")
    assert (turn.route, turn.reply, len(fake_ollama.chats)) == ("rules", "Turned on Ceiling light.", 1)
    assert learned() == [VAGUE]

    assert housecall("phrases", "--forget", "never said").returncode == 1
    assert housecall("phrases", "--forget", VAGUE.upper()).returncode == 0
    async with talking() as say:
        assert not (await say(VAGUE)).published


@pytest.mark.parametrize("answers", [["no"], ["yes", "undo"], ["yes", "no, I meant the pantry light"]])
async def test_a_guess_that_is_refused_or_taken_back_is_not_learned(talking, answers):
    async with talking(WITH_MODEL) as say:
        assert (await say(VAGUE)).expects_answer
        for text in answers:
            await say(text)
    assert learned() == []


async def test_a_guess_that_the_device_ignored_is_not_learned(talking, obedient):
    obedient.lights["ceiling"]["state"] = "OFF"
    obedient.spy.publish("home/ceiling", '{"state": "OFF"}', retain=True)
    obedient.silent.add("ceiling")
    async with talking(WITH_MODEL) as say:
        await say(VAGUE)
        assert "did not respond" in (await say("yes")).reply
    assert learned() == []


def test_a_running_daemon_forgets_at_once(broker, spy, obedient, home_file):
    with run_daemon("--broker", broker.address, "--config", home_file, env={"HOUSECALL_MODEL__ENABLED": "true"}):
        spy.wait_for("housecall/status")
        assert [bool(ask_json_here(text)["published"]) for text in (VAGUE, "yes", VAGUE)] == [False, True, True]
        assert housecall("phrases", "--forget-all").stdout == "Phrases forgotten: 1.\n"
        assert ask_over_mqtt(spy, VAGUE)["expects_answer"]
