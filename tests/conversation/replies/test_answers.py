import pytest

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.conversation.replies.answers import answer
from housecall.functions.catalog import make_catalog
from housecall.guard.guard import Guard
from housecall.languages.language import load_language
from tests.support.sample_home import sample_home


def told(question, home=None, code="en"):
    home, language = home or sample_home(), load_language(code)
    (cleared,) = Guard(home, make_catalog()).check([Call("get_state", question)], "Den", Evidence())
    assert not cleared.orders
    return language.say_all(answer(home, cleared.devices, cleared.arguments))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ({"device": "Bulb", "state": "on"}, "Yes. Bulb is on."),
        ({"device": "Lamp", "state": "on"}, "No. Lamp is off."),
        ({"device": "Lamp", "room": "Loft", "state": "on"}, "The state of Lamp is unknown."),
        ({"device": "Bulb"}, "Bulb is on, at 50 percent."),
        ({"device": "Bulb", "about": "color"}, "Bulb is set to 3500 kelvin."),
        ({"device": "Den door", "state": "open"}, "Den door is locked."),
        (
            {"kind": "light", "room": "all", "state": "on", "ask": "any"},
            "Yes. Bulb is on. The state of Lamp is unknown.",
        ),
        ({"kind": "light", "room": "all", "ask": "count"}, "I know of 3."),
        ({"kind": "door", "state": "closed"}, "No. Roller is open."),
        ({"kind": "lock", "state": "closed"}, "I can't be sure. Den door is locked. Shed door is unlocked."),
        (
            {"kind": "lock", "room": "all", "state": "locked", "every": True},
            "No. Shed door is unlocked. Den door is locked.",
        ),
        ({"kind": "cover", "state": "closed"}, "No. Blind and Roller are open."),
        ({"room": "Shed", "state": "unlocked"}, "Yes. Shed door is unlocked."),
        (
            {"state": "off", "every": True},
            "No. Bulb, PC and Radiator are on. The state of Radio is unknown. Lamp is off.",
        ),
        ({"kind": "cover", "state": "open", "every": True}, "Yes. They are all open."),
        ({"kind": "window", "state": "open"}, "Yes. Skylight is open."),
        ({"kind": "temperature"}, "It is 18.5 degrees at Radiator."),
        ({"kind": "climate", "about": "target"}, "Radiator is set to 20 degrees."),
        ({"kind": "humidity"}, "Damp is 61.5 percent."),
        ({"device": "Blind"}, "Blind is 40 percent open."),
    ],
)
def test_a_question_is_answered_from_what_is_known(question, expected):
    assert told(question) == expected
    assert told(question, code="zh").endswith("。")


def test_an_offline_device_is_not_answered_for_from_its_old_state():
    home = sample_home()
    home.set_available("d.bulb", False)
    assert told({"device": "Bulb", "state": "on"}, home) == "Bulb is offline."


def test_what_was_only_sent_is_not_reported_as_state():
    home = sample_home()
    home.assume("d.radio", {"power": True})
    assert told({"device": "Radio", "state": "on"}, home) == "The state of Radio is unknown."
