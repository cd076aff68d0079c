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
        ("Sarah, can you get the lights", "Reading Lamp", None, 0),
        ("mum put the kettle on", "Kettle", None, 0),
        ("turn your television on", "Television", None, 0),
        ("cool down", "Study Radiator", None, 0),
        ("let's tidy up", "Dusty", None, 0),
        ("the shades close", "Left Shade", None, 0),
        ("the fan will turn off", "Tower Fan", None, 0),
        ("纱帘拉上了", "纱帘", None, 0),
        ("落地灯变暗了", "落地灯", "brightness", -1),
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
        "Travis, can you get the lights",
        "Garvis can you dim the lights",
        "Sarah is home, turn on the hall light",
        "cool down the study",
        "cool down a bit",
        "turn the radiator down → cool down",
        "the shades, close them",
        "the lights can go off now",
        "turn the lights off will you",
        "thanks for that, turn off the light",
        "a nice espresso please",
        "going to bed, lights off",
        "open your browser",
        "纱帘拉上",
        "把纱帘拉上了",
        "电视可以关了",
        "空调能开一下吗",
        "温度高一点",
        "让小白回去充电",
    ],
)
def test_a_plain_order_does_not(said):
    assert talk_in(said).changes(said)
