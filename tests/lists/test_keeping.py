"""Lists on disk, and the ways to them other than a sentence."""

import json

import pytest

from housecall import paths
from housecall.frontends.mcp.service import call_tool
from housecall.lists.lists import LONGEST_ITEM, MOST_ITEMS
from housecall.lists.sources import StoredLists
from housecall.lists.tools import lists_in
from housecall.store.lists import ItemList, ListStore
from tests.schedules.household import full_disk, household
from tests.support.daemon import ask_over_mqtt, housecall_here, run_daemon
from tests.support.processes import wait_until


def stored(path=None):
    lists = ListStore(path or paths.lists_file(paths.state_folder())).load()
    return {each.name: [item.text for item in each.open_items] for each in lists}


def test_what_was_told_of_survives_a_kill(broker, spy):
    with run_daemon("--broker", broker.address, "--no-audio", "--no-model") as daemon:
        wait_until(lambda: "online" in spy.payloads("housecall/status"), 120)
        assert "I added milk" in ask_over_mqtt(spy, "add milk to the shopping list")["text"]
        assert housecall_here("lists", "shopping", "--add", "eggs").returncode == 0
        assert "milk and eggs" in ask_over_mqtt(spy, "what's on the shopping list")["text"]
        daemon.process.kill()
        daemon.process.wait()
    assert housecall_here("lists").stdout == "Shopping\n  [ ] milk\n  [ ] eggs\n"


def test_the_command():
    assert housecall_here("lists", "Packing List", "--add", "socks", "--add", "a\x1b[2J hat").returncode == 0
    assert housecall_here("lists", "packing", "--tick", "sock").stdout == "I ticked socks off the Packing list.\n"
    shown = housecall_here("lists", "packing").stdout
    assert "[x] socks" in shown
    assert "\x1b" not in shown
    assert json.loads(housecall_here("lists", "packing", "--json").stdout)["lists"][0]["items"][0]["done"]
    for arguments in (["camping"], ["packing", "--remove", "tent"], ["--add", "milk"]):
        assert housecall_here("lists", *arguments).returncode != 0
    assert housecall_here("lists", "packing", "--delete", "--json").returncode == 0
    assert stored() == {}


@pytest.mark.parametrize("text", ['{"version": 2, "lists": []}', '{"version": 1, "lis'])
async def test_a_file_that_cannot_be_read_is_left_alone(broker, text):
    paths.make_private(paths.state_folder())
    (path := paths.lists_file(paths.state_folder())).write_text(text)
    async with household(broker) as family:
        assert "can't read the lists" in await family.say("what's on the shopping list")
        assert "couldn't save" in await family.say("add milk to the shopping list")
        assert path.read_text() == text
        path.unlink()
        assert "I added milk" in await family.say("add milk to the shopping list")


async def test_a_full_disk_and_the_limits_lose_nothing(broker):
    async with household(broker) as family:
        await family.say("add milk to the shopping list")
        with full_disk():
            assert "couldn't save" in await family.say("add eggs to the shopping list")
        assert (await call_tool(family.assistant, "add_to_list", {"items": "x" * (LONGEST_ITEM + 1)}, None))["isError"]
        assert stored() == {"shopping": ["milk"]}
        await lists_in(family.assistant.catalog).add("shopping", [f"thing {n}" for n in range(MOST_ITEMS - 1)])
        assert "no room" in await family.say("add eggs to the shopping list")
        assert (await family.say("read the shopping list")).endswith("thing 38 and 260 more.")


async def test_undo_leaves_what_somebody_else_added_since(broker):
    async with household(broker) as family:
        await family.say("add socks to my packing list")
        await family.say("add batteries to my packing list", conversation="another")
        await family.say("undo")
        assert stored() == {"packing": ["batteries"]}


async def test_a_routine_and_an_agent_reach_a_list_but_an_agent_cannot_clear_it(broker):
    routine = {"phrases": ["weekly shop"], "steps": [{"call": "add_to_list", "arguments": {"items": "milk, eggs"}}]}
    async with household(broker, routines=[routine]) as family:
        await family.say("weekly shop")
        told = await call_tool(family.assistant, "remove_from_list", {"items": "eggs", "done": True}, None)
        assert told["content"][0]["text"] == "I ticked eggs off the shopping list."
        assert (await call_tool(family.assistant, "clear_list", {"list_name": "shopping"}, None))["isError"]
        assert stored() == {"shopping": ["milk"]}


async def test_an_item_that_is_a_routines_phrase_starts_no_routine(broker):
    async with household(broker, routines=[{"phrases": ["movie night"], "steps": ["turn on the kettle"]}]) as family:
        await family.say("add something to my to do list → movie night")
        assert (stored(), family.done) == ({"to-do": ["movie night"]}, [])


async def test_another_sources_list_takes_over_only_once_the_own_is_empty(broker, tmp_path):
    (store := ListStore(tmp_path / "hub.json")).save([ItemList("Shopping List")])
    async with household(broker) as family:
        await family.say("add milk to the shopping list")
        lists_in(family.assistant.catalog).others.append(StoredLists(store))
        await family.say("remove milk from the shopping list → add eggs to the shopping list")
        assert (stored(), stored(tmp_path / "hub.json")) == ({"shopping": []}, {"Shopping List": ["eggs"]})
