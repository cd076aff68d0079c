"""A Zigbee group is reached by its own name alone."""

from dataclasses import replace

import pytest

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from tests.understanding.homes import Talk


@pytest.fixture(scope="module")
def talk():
    talk = Talk("en")
    members = [device for device in talk.home.devices if device.name in ("Reading Lamp", "Hall Light")]
    talk.home.put(replace(members[0], id="group", name="Disco", members=tuple(device.id for device in members)))
    return talk


@pytest.mark.parametrize("said", ["turn off disco", "turn off the disco lights", "disco on → turn it off"])
def test_its_name_reaches_it(talk, said):
    assert talk.changes(said).keys() == {"Disco"}


@pytest.mark.parametrize(
    "said",
    [
        "lights off",
        "lounge lights off",
        "all the lights off",
        "everything off",
        "all the lights off except the hall",
        "everything off except the kettle",
        "which lights are on",
    ],
)
def test_nothing_wider_does(talk, said):
    assert talk.result(said) == Talk("en").result(said)
    assert "group" not in talk.read(said).evidence.devices
    assert "Disco" not in talk.changes(said)


def test_leaving_it_out_leaves_out_its_members(talk):
    changed = talk.changes("turn off all the lights except disco").keys()
    assert "Attic Light" in changed
    assert changed.isdisjoint({"Disco", "Reading Lamp", "Hall Light"})


@pytest.mark.parametrize(
    ("target", "is_reached"),
    [({}, False), ({"room": "Lounge"}, False), ({"room": "all"}, False), ({"device": "Disco", "room": "Lounge"}, True)],
)
def test_the_guard_agrees(talk, target, is_reached):
    [cleared] = talk.guard.check([Call("turn_off_light", target)], "Lounge", Evidence())
    assert any(device.members for device in cleared.devices) is is_reached
