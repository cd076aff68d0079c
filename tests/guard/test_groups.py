"""A Zigbee group is reached by its own name alone."""

from dataclasses import replace

import pytest

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.functions.catalog import make_catalog
from housecall.guard.guard import Guard
from tests.understanding.homes import make_home


@pytest.mark.parametrize(
    ("target", "is_reached"),
    [({}, False), ({"room": "Lounge"}, False), ({"room": "all"}, False), ({"device": "Disco", "room": "Lounge"}, True)],
)
def test_only_its_name_reaches_it(target, is_reached):
    home = make_home("en")
    members = [device for device in home.devices if device.name in ("Reading Lamp", "Hall Light")]
    home.put(replace(members[0], id="group", name="Disco", members=tuple(device.id for device in members)))
    [cleared] = Guard(home, make_catalog()).check([Call("turn_off_light", target)], "Lounge", Evidence())
    assert any(device.members for device in cleared.devices) is is_reached
