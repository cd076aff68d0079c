"""Listing, changing, undoing and storing automations."""

import json

import pytest

from housecall import paths
from tests.support.daemon import housecall_here

LIGHT_ON = ("turn_on_light", "Hall Light")
DOOR = "Every time Front Door opens, I will turn on Hall Light."


async def test_one_that_is_asked_for_twice_stands_once_and_each_change_can_be_undone(watched):
    async with watched() as house:
        await house.add("Front Door", "open", LIGHT_ON)
        assert await house.say("when the front door opens, turn on the hall light") == DOOR
        assert (await house.say("just once")).endswith("turn on Hall Light, just this once.")
        assert await house.say("undo") == DOOR
        await house.call("cancel_automation", which="the front door rule")
        assert await house.say("undo") == DOOR
        await house.add("Washer", "offline")
        assert await house.say("undo") == "Cancelled the rule “when Washer goes offline, tell you”."
        assert await house.call("list_automations") == DOOR


async def test_several_are_asked_about(watched):
    async with watched() as house:
        await house.add("Front Door", "open", LIGHT_ON)
        await house.add("Front Door", "closed")
        assert (await house.call("cancel_automation", which="front door")).startswith(
            "Which one: “when Front Door opens"
        )
        assert (await house.call("cancel_automation", which="all")).startswith("Shall I cancel the rule")
        await house.assistant.services["automations"]({"pause": [1]})
        await house.say("yes")
        assert await house.call("list_automations") == "You have no rules."


async def test_a_file_that_cannot_be_read_is_left_as_it_is(watched):
    (path := paths.automations_file(paths.state_folder())).parent.mkdir(parents=True, exist_ok=True)
    path.write_text('{"version": 2}')
    async with watched() as house:
        assert await house.add("Front Door", "open") == "I can't read my list of rules. The log says why."
        assert "from a later release" in house.faults["automations"]
    assert path.read_text() == '{"version": 2}'


async def test_what_cannot_be_saved_is_not_promised(watched):
    async with watched() as house:
        paths.automations_file(paths.state_folder()).with_suffix(".json.draft").mkdir(parents=True)
        assert (await house.add("Front Door", "open")).startswith("I couldn't save that")
        await house.send("door/state", "ON")
        assert not house.told


@pytest.fixture
async def stored(watched):
    async with watched() as house:
        await house.add("Front Door", "open", LIGHT_ON)
        await house.add("Washer", "offline")


def test_the_command_line_works_with_no_daemon(stored):
    assert housecall_here("automations", "--pause", 1).stdout == "Paused 1.\n"
    assert housecall_here("automations", "--cancel", 2).stdout == "Cancelled 2.\n"
    assert housecall_here("automations").stdout == f"   1  (paused) {DOOR}\n"
    [listed] = json.loads(housecall_here("automations", "--resume", 1, "--json").stdout)["automations"]
    assert listed == {"id": 1, "text": DOOR, "once": False, "paused": False, "area": "Hall"}
    missing = housecall_here("automations", "--cancel", 2)
    assert (missing.returncode, "There is no automation 2" in missing.stderr) == (1, True)
