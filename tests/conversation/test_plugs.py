"""Several plugs that nobody named are switched only after a yes."""

from dataclasses import replace

import pytest

from housecall.calls.call import Call, Origin, Pinned

HOME = """
Kitchen | switch/outlet | Freezer | on
Kitchen | switch/outlet | Kettle | on
Lounge | switch/outlet | Radio | on
Porch | switch | Porch light | on
Porch | switch | Step lights | on
"""
IN_THE_KITCHEN = Call("turn_off_switch", {"room": "Kitchen"})


@pytest.mark.parametrize(
    ("home", "order", "yes", "named"),
    [
        (HOME, "turn off all the plugs", "yes", ["Freezer", "Kettle", "Radio"]),
        (HOME, "turn on all the plugs", "yes", ["Freezer", "Kettle", "Radio"]),
        (HOME, "turn off the kitchen plugs", "yes", ["Freezer", "Kettle"]),
        (HOME, "turn off all the plugs except the radio", "yes", ["Freezer", "Kettle"]),
        (
            "厨房 | switch/outlet | 冰箱 | on\n客厅 | switch/outlet | 电视 | on",
            "关掉所有插座",
            "好的",
            ["冰箱", "电视"],
        ),
    ],
)
async def test_the_plugs_are_named_and_wait_for_a_yes(furnished, home, order, yes, named):
    async with furnished(home) as say:
        question = await say(order)
        assert question.endswith(("?", "？"))
        assert all(name in question for name in named)
        assert not say.done
        await say(yes)
    assert set(named) <= set(say.done)


@pytest.mark.parametrize(
    ("order", "done"),
    [
        ("turn off the kettle and the radio", ["Kettle", "Radio"]),
        ("turn off the lounge plugs", ["Radio"]),
        ("turn off the lights in the porch", ["Porch light", "Step lights"]),
        ("turn off the kitchen plugs → no", []),
    ],
)
async def test_plugs_that_were_named_a_single_one_and_lights_need_no_yes(furnished, order, done):
    async with furnished(HOME) as say:
        await say(order)
    assert sorted(say.done) == done


async def test_a_plug_that_is_opted_in_is_not_counted(furnished):
    async with furnished(HOME) as say:
        say.home.put(replace(say.home.get("d1"), in_everything=True))
        await say("turn off the kitchen plugs")
    assert sorted(say.done) == ["Freezer", "Kettle"]


@pytest.mark.parametrize(
    "step", ["turn off the kitchen plugs", {"call": "turn_off_switch", "arguments": {"room": "Kitchen"}}]
)
async def test_a_routine_runs_as_it_was_written_and_can_be_undone(furnished, step):
    async with furnished(HOME, routines=[{"phrases": ["off we go"], "steps": [step]}]) as say:
        await say("off we go → undo")
    assert sorted(say.done) == ["Freezer", "Freezer", "Kettle", "Kettle"]


async def test_a_schedule_is_asked_about_when_it_is_made_and_not_when_it_is_due(furnished):
    async with furnished(HOME) as say:
        schedules = say.assistant.dialogue.executor.deferrer.schedules
        assert "Freezer and Kettle" in await say("turn off the kitchen plugs in two hours")
        assert not schedules.entries
        await say("yes")
        assert len(schedules.entries) == 1
        stored_earlier = Pinned({"d0": "Freezer", "d1": "Kettle"}, confirmed=False)
        await say(calls=(replace(IN_THE_KITCHEN, origin=Origin.SCHEDULE, pinned=stored_earlier),))
    assert sorted(say.done) == ["Freezer", "Kettle"]


async def test_an_agent_must_name_each_plug(furnished):
    async with furnished(HOME) as say:
        await say(calls=(replace(IN_THE_KITCHEN, origin=Origin.MCP),))
        await say("yes")
        assert not say.done
        await say(calls=tuple(Call("turn_off_switch", {"device": name}, Origin.MCP) for name in ("Kettle", "Radio")))
    assert sorted(say.done) == ["Kettle", "Radio"]


async def test_a_models_call_waits_too_however_plainly_the_words_gave_it(furnished):
    async with furnished(HOME) as say:
        dialogue, order = say.assistant.dialogue, "turn off the kitchen plugs"
        evidence = dialogue.decider.read(order, "Kitchen", say.assistant.sessions.of("one").context).evidence
        calls = [Call("turn_off_switch", {"device": name}, Origin.MODEL) for name in ("Freezer", "Kettle")]
        verdicts = dialogue.executor.guard.check(calls, "Kitchen", evidence, said=order)
    assert [(one.sensitive, one.guessed) for one in verdicts] == [(True, False)] * 2
