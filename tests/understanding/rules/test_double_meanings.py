"""Words that are said as often of something else are asked about first."""

import pytest

from tests.understanding.homes import talk_in


@pytest.mark.parametrize(
    ("said", "device", "trait", "direction"),
    [
        ("low lights", "Reading Lamp", "brightness", -1),
        ("bright lights", "Reading Lamp", "brightness", 1),
        ("put the den lamp down", "Den Lamp", "brightness", -1),
        ("lift the reading lamp", "Reading Lamp", "brightness", 1),
        ("take the left shade down", "Left Shade", None, 0),
        ("green light", "Reading Lamp", None, 0),
        ("I need to clean up", "Dusty", None, 0),
        ("draw the street door", "Street Door", None, 0),
        ("把风扇抬高", "电风扇", "speed", 1),
    ],
)
def test_it_waits_for_a_yes(said, device, trait, direction):
    talk = talk_in(said)
    yes, no = ("yes", "no") if talk.code == "en" else ("好的", "不用")
    assert (talk.result(said), talk.result(f"{said} → {no}")) == ("ask", "cancel")
    assert device in talk.reply(said)
    change = talk.changes(f"{said} → {yes}")[device]
    assert not trait or (change[trait] - 50) * direction > 0


@pytest.mark.parametrize(
    "said",
    [
        "lights low",
        "blue lights",
        "green light please",
        "turn on the den lamp → green light",
        "take the lights down",
        "put the den lamp down a bit",
        "put the left shade down",
        "put the fan up",
        "I need to start Dusty",
        "Sarah, can you get the lights",
    ],
)
def test_a_plain_order_does_not(said):
    assert talk_in(said).changes(said)
