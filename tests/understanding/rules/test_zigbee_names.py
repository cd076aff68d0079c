"""Names as Zigbee2MQTT homes have them: a plug with sensors of its own, a numbered gang, a garden's valve."""

import pytest

from tests.understanding.homes import Talk, add_device

DEVICES = [
    ("valve", "Yard water valve", "Yard", "water"),
    ("valve", "Mains water valve", "Cellar", "water"),
    *(("switch", f"yard 3gang {number}", "Yard", None) for number in (1, 2, 3)),
    ("switch", "Dryer plug", "Cellar", None),
    ("sensor", "Dryer plug power", "Cellar", "power"),
    ("sensor", "Dryer plug energy", "Cellar", "energy"),
    ("binary_sensor", "Cellar motion", "Cellar", "occupancy"),
    ("sensor", "Cellar motion temperature", "Cellar", "temperature"),
]


def make_talk(code, devices=DEVICES):
    talk = Talk(code)
    sprinklers = [device for device in talk.home.devices if device.room == "Garden"]
    for entry in devices:
        add_device(talk.home, *entry)
    for device in sprinklers:
        talk.home.remove(device.id)
    return talk


@pytest.mark.parametrize(
    ("code", "said", "device"),
    [
        ("en", "water the garden", "Yard water valve"),
        ("en", "stop watering", "Yard water valve"),
        ("zh", "给花园浇水", "Yard water valve"),
        ("en", "turn on garden switch two", "yard 3gang 2"),
        ("en", "turn on yard switch three", "yard 3gang 3"),
        ("en", "turn on yard 3gang 1", "yard 3gang 1"),
    ],
)
def test_everyday_words_reach_it(code, said, device):
    assert make_talk(code).changes(said).keys() == {device}


def test_watering_leaves_the_mains_alone():
    assert make_talk("en", DEVICES[1:]).result("stop watering") == "decline"


@pytest.mark.parametrize(
    ("code", "said", "result"),
    [
        ("en", "how much power is the dryer using", "get_state(device=Dryer plug power)"),
        ("en", "how many watts is the dryer plug drawing", "get_state(device=Dryer plug power)"),
        ("en", "how much energy has the dryer used", "get_state(device=Dryer plug energy)"),
        ("en", "how much power is the kettle using", "decline"),
        ("en", "is the dryer on", "get_state(device=Dryer plug, state=on)"),
        ("zh", "烘干机的功率是多少", "get_state(device=Dryer plug power)"),
        ("zh", "烘干机用了多少电", "get_state(device=Dryer plug energy)"),
        ("en", "is anyone in the cellar", "get_state(device=Cellar motion)"),
        ("en", "is there somebody in the basement", "get_state(device=Cellar motion)"),
        ("en", "is anyone in the attic", "decline"),
        ("zh", "地下室有没有人", "get_state(device=Cellar motion)"),
        ("en", "is everything off", "get_state(state=off, every=True, room=all)"),
        ("en", "is anything on", "get_state(state=on, ask=any, room=all)"),
        ("zh", "东西都关了吗", "get_state(state=off, every=True, room=all)"),
    ],
)
def test_a_question_reads_the_right_sensor(code, said, result):
    assert make_talk(code).result(said) == result
