"""A room that some devices name in English and others in Chinese is one room."""

import pytest

from tests.understanding.homes import Talk, add_device

LOUNGE = {"Lounge Spots", "Reading Lamp", "Yeelight"}


@pytest.fixture(scope="module")
def talk():
    talk = Talk("en")
    for name, room in (("Yeelight", "客厅"), ("Aqara Bulb", "厨房"), ("Mijia", "书房"), ("Task Light", "Office")):
        add_device(talk.home, "light", name, room)
    return talk


@pytest.mark.parametrize(
    ("said", "devices"),
    [
        ("lights off", LOUNGE),
        ("turn off the lounge lights", LOUNGE),
        ("turn off the lights in the living room", LOUNGE),
        ("turn everything off in here", LOUNGE),
        ("dim the lights → a bit more", LOUNGE),
        ("turn off the kitchen light → no, turn it on", {"Island Pendants", "Aqara Bulb"}),
        ("turn off the study lights", {"Desk-Lamp 1", "Desk-Lamp 2"}),  # the 书房 may as well be the office
    ],
)
def test_both_halves_are_meant(talk, said, devices):
    assert talk.changes(said).keys() == devices


def test_in_chinese_too():
    talk = Talk("zh")
    add_device(talk.home, "light", "Hue", "Living Room")
    assert talk.changes("关灯").keys() == talk.changes("把客厅的灯都关了").keys() == {"客厅灯", "落地灯", "Hue"}
