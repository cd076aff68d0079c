"""A spoken sentence that goes on after its command has gone out."""

import pytest

from housecall.conversation.turn import Request

ON = '{"state": "ON"}'


@pytest.mark.parametrize(
    ("start", "rest", "expected"),
    [
        ("turn off all the lights", "except the pantry light", {"pantry": "ON", "ceiling": "OFF", "attic": "OFF"}),
        ("turn off the pantry light", "and the attic light", {"pantry": "OFF", "ceiling": "ON", "attic": "OFF"}),
        ("turn off the light", "in the attic", {"pantry": "ON", "ceiling": "ON", "attic": "OFF"}),
    ],
)
async def test_the_house_ends_as_the_whole_sentence_asks(talking, obedient, start, rest, expected):
    async with talking() as say:
        done = tuple((await say(start)).calls)
        await say.assistant.answer(Request(f"{start} {rest}", conversation="one", amends=done))
    assert {name: light["state"] for name, light in obedient.lights.items()} == expected
    assert ON not in obedient.commands("attic")  # nothing that was right is made to flicker


@pytest.mark.parametrize("rest", ["please", "and turn off the attic light"])
async def test_what_was_done_is_not_done_twice(talking, obedient, rest):
    async with talking() as say:
        done = tuple((await say("turn the camera left ten degrees")).calls)
        whole = Request(f"turn the camera left ten degrees {rest}", conversation="one", amends=done)
        assert (await say.assistant.answer(whole)).reply
    assert len(obedient.commands("camera")) == 1
