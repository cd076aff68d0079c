"""Replies leave serial numbers and node names out, which commands and settings may still give."""

from housecall.calls.call import Call
from tests.support.announced import sent
from tests.support.switchboard import entity


def opener(number):
    return entity("cover", number, f"ratgdo-{number}", name="Door", dev_cla="garage")


async def test_no_kind_of_reply_holds_the_node_name(announced):
    retained, answers = (opener("3f2a1c"), ("3f2a1c/state", "closed")), {"3f2a1c/set": [("3f2a1c/state", "open")]}
    target = {"device": "ratgdo-3f2a1c Door"}
    async with announced(*retained, answers=answers) as say:
        assert (await say("", Call("get_state", target))).reply == "Door is closed."
        assert (await say("", Call("tilt_cover", target | {"tilt": 5}))).reply == "Door has no tilt control."
        assert (await say("open the ratgdo-3f2a1c door")).reply == "Shall I open Door?"
        assert (await say("yes")).reply == "Opened Door."
        later = await say("close the ratgdo-3f2a1c door in ten minutes")
        assert "close Door" in later.reply


async def test_two_of_a_make_are_told_apart_by_names_that_can_be_said_back(announced):
    overrides = [{"match": "ratgdo-77be01 Door", "confirm": False}]
    async with announced(opener("3f2a1c"), opener("77be01"), overrides=overrides) as say:
        asked = (await say("", Call("close_cover", {}))).reply
        assert asked in ("Which one: Door 2a1c or Door be01?", "Which one: Door be01 or Door 2a1c?")
        assert sent(await say("open door be01")) == [("77be01/set", "OPEN")]
