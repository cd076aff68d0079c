import json

import pytest

from housecall.frontends.mcp.service import call_tool, list_tools

OWN = '''
from housecall.extension import function

@function(confirm=True)
def start_sauna(house):
    """Start the sauna."""
    house.publish("home/sauna/set", "ON")

@function(read_only=True)
def count_eggs(house):
    """Count the eggs."""
    return {"eggs": [1] * 400, "last": "speckled"}

@function
def feed_cat(house):
    """Feed the cat."""
    raise RuntimeError("jammed")
'''


@pytest.fixture
async def say(talking, tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    async with talking(f"python_functions = ['{tmp_path / 'own.py'}']") as say:
        yield say


@pytest.fixture
def call(say):
    async def call(name, /, **arguments):
        result = await call_tool(say.assistant, name, arguments, None)
        return result["isError"], "\n".join(part["text"] for part in result["content"])

    return call


async def test_annotations_tell_what_a_tool_can_do(say):
    hints = {tool["name"]: tool["annotations"] for tool in list_tools(say.assistant)}
    for names, expected in {
        ("list_devices", "get_state", "count_eggs"): (True, False),
        ("turn_on_light", "turn_left"): (False, False),
        ("unlock_door", "open_cover", "open_valve", "feed_cat"): (False, True),
    }.items():
        assert {(hints[name]["readOnlyHint"], hints[name]["destructiveHint"]) for name in names} == {expected}
    assert "start_sauna" not in hints


async def test_what_needs_a_yes_is_refused_and_left_for_nobody(say, call, obedient):
    turns = []
    say.assistant.watchers.append(turns.append)
    for name, arguments in [("unlock_door", {"device": "Side door"}), ("start_sauna", {})] * 2:
        failed, said = await call(name, **arguments)
        assert failed
        assert "needs a yes from a person" in said
        assert turns[-1].reply == said and "?" not in said
        for conversation in (None, "ask", "voice", "mcp"):
            await say("yes", conversation)
    for smuggled in ("confirm", "confirmed", "origin", "pinned"):
        assert (await call("unlock_door", device="Side door", **{smuggled: True}))[0]
    assert not (await call("lock_door", device="Side door"))[0]
    assert obedient.commands() == ["LOCK"]


async def test_a_person_s_open_question_is_neither_answered_nor_lost(say, call, obedient):
    assert (await say("unlock the side door")).expects_answer
    assert (await call("unlock_door", device="Side door"))[0]
    assert (await call("yes"))[0]
    assert obedient.commands() == []
    await say("yes")
    assert obedient.commands() == ["UNLOCK"]


async def test_an_unlock_that_was_confirmed_for_later_cannot_be_brought_forward(say, call):
    assert "change_schedule" in say.assistant.catalog
    assert "change_schedule" not in [tool["name"] for tool in list_tools(say.assistant)]
    assert await call("change_schedule", which="side door", when="in one second") == await call("no_such_tool")


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("turn_off_light", {"device": "Cellar light"}, "Cellar light"),
        ("turn_off_light", {"name": "Pantry light"}, "The arguments are: device, room"),
        ("turn_off_light", {"device": ["Pantry light"]}, "device: "),
        ("turn_on_light", {"brightness": 250}, "100"),
        ("feed_cat", {}, ""),
    ],
)
async def test_a_bad_call_is_an_error_and_sends_nothing(call, obedient, name, arguments, reason):
    failed, said = await call(name, **arguments)
    assert failed
    assert reason in said
    assert obedient.commands() == []


async def test_a_silent_device_is_an_error(call, obedient):
    obedient.silent.add("pantry")
    failed, said = await call("turn_off_light", device="Pantry light")
    assert failed
    assert "Pantry light" in said


async def test_a_tool_s_data_comes_whole(call):
    failed, said = await call("count_eggs")
    assert (failed, json.loads(said.splitlines()[-1])["last"]) == (False, "speckled")
