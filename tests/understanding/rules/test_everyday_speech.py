"""Talk that comes close to an order, and orders that come close to another."""

import pytest

from housecall_devices.device import Trait
from tests.understanding.homes import Talk, talk_in
from tests.understanding.test_halting import Room


@pytest.mark.parametrize(
    "said",
    [
        "on TV",
        "on the kettle",
        "cut the shades",
        "Tom, get down off the shades",
        "get down from the gate",
        "灯调暗了看不清",
        "灯关了，屋里太黑了",
        "灯开了太亮了",
        "纱帘拉上了屋里真黑",
        "加湿器开久了上火",
        "客厅的灯一直开着呢",
    ],
)
def test_nothing_changes(said):
    assert talk_in(said).changes(said) == {}


@pytest.mark.parametrize(
    ("said", "result"),
    [
        ("on TV → yes", "turn_on_switch(device=Television)"),
        ("on the light", "turn_on_light()"),
        ("cut the sprinklers", "close_valve(device=Sprinklers)"),
        ("灯关了，太亮了", "turn_off_light()"),
        ("灯打开，看不清", "turn_on_light()"),
        ("加湿器不用开了，关了吧", "turn_off_switch(device=加湿器)"),
        ("快一点把卧室风扇关了", "turn_off_fan(room=卧室)"),
        ("你快一点，开灯", "turn_on_light()"),
        ("开风扇 → 快一点", "adjust_fan_speed(by=15, device=电风扇)"),
    ],
)
def test_the_order_is_kept(said, result):
    assert talk_in(said).result(said) == result


@pytest.mark.parametrize(
    ("code", "said", "result"),
    [
        ("en", "dim the reading lamp by half", "adjust_brightness(by=-40, device=Reading Lamp)"),
        ("en", "make the reading lamp half as bright", "adjust_brightness(by=-40, device=Reading Lamp)"),
        ("en", "dim the reading lamp halfway", "turn_on_light(brightness=50, device=Reading Lamp)"),
        ("en", "dim the lights by half", "ask"),
        ("en", "dim the lights by half → thirty percent", "turn_on_light(brightness=30)"),
        ("zh", "落地灯亮度减一半", "adjust_brightness(by=-40, device=落地灯)"),
        ("zh", "落地灯调暗一半", "adjust_brightness(by=-40, device=落地灯)"),
        ("zh", "落地灯调暗到一半", "turn_on_light(brightness=50, device=落地灯)"),
        ("zh", "灯减一半 → 百分之三十", "turn_on_light(brightness=30)"),
    ],
)
def test_half_is_of_the_present_level(code, said, result):
    talk = Talk(code)
    lamp = next(device for device in talk.home.devices if device.name in ("Reading Lamp", "落地灯"))
    talk.home.record(lamp.id, {Trait.BRIGHTNESS: 80})
    assert talk.result(said) == result


def test_stop_everything_halts_what_is_moving():
    assert (
        Room().say("lower the left shade → start Dusty → stop everything") == "stop_cover Left Shade, stop_vacuum Dusty"
    )
    assert Room("zh").say("拉开纱帘 → 全都停下") == "stop_cover 纱帘"
