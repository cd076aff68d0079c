"""A remark beside a command changes nothing, with or without punctuation, unless it bears on the command."""

import re

import pytest

from tests.understanding.homes import talk_in

KETTLE_OFF = "turn_off_switch(device=Kettle)"
TV_OFF = "turn_off_switch(device=电视机)"


def unpunctuated(said):
    return re.sub("[,，]", "", said)


@pytest.mark.parametrize("written", [str, unpunctuated])
@pytest.mark.parametrize(
    ("said", "result"),
    [
        ("the eggs are done, kettle off", KETTLE_OFF),
        ("kettle off, the neighbour's just arrived", KETTLE_OFF),
        ("that will do, switch the kettle off", KETTLE_OFF),
        ("right, I'm popping out, kettle off", KETTLE_OFF),
        ("switch the kettle off, sweetheart", KETTLE_OFF),
        ("the kettle's too loud, turn it off", KETTLE_OFF),
        ("I forgot to switch the kettle off, could you do that", KETTLE_OFF),
        ("close the gate before the puppy escapes", "close_cover(device=Driveway Gate)"),
        ("the fan's too noisy, turn it down", "adjust_fan_speed(by=-25)"),
        ("the twins are asleep in the den, put the lights out", "turn_off_light(room=Den)"),
        ("turn off the study lights, I'm still using desk lamp two", "turn_off_light(device=Desk-Lamp 1)"),
        ("球赛完了，电视关掉", TV_OFF),
        ("我要练琴了，电视关掉", TV_OFF),
        ("把电视关了，邻居嫌吵", TV_OFF),
        ("我想眯一觉，把电视关了", TV_OFF),
        ("电视好像没关，给关一下", TV_OFF),
        ("落地灯太晃眼了，暗一点", "adjust_brightness(by=-15, device=落地灯)"),
        ("书房没人了，把灯关了", "turn_off_light(room=书房)"),
        ("关电视，落地灯调到三成", f"{TV_OFF} turn_on_light(brightness=30, device=落地灯)"),
        ("落地灯调到三成，不，五成", "turn_on_light(brightness=50, device=落地灯)"),
        ("纱帘拉开晒晒被子", "open_cover(device=纱帘)"),
    ],
)
def test_the_command_is_found(said, result, written):
    assert talk_in(said).result(written(said)) == result


@pytest.mark.parametrize(
    "said",
    [
        "who left the kettle on? turn it off",
        "is the kettle still going? switch it off",
        "kettle off, wastes a fortune",
        "I saw some steam, turn the kettle off",
        "turn the kettle off, it's been on all morning",
    ],
)
def test_a_pause_lets_more_stand_beside_it(said):
    assert talk_in(said).result(said) == KETTLE_OFF


@pytest.mark.parametrize("written", [str, unpunctuated])
@pytest.mark.parametrize(
    "said",
    [
        "the eggs are done, don't switch the kettle on",
        "if the eggs are done, kettle on",
        "kettle on, once the guests have arrived",
        "the guests are coming at eight, kettle on",
        "kettle on, the guests are coming tomorrow",
        "kettle on, but not yet",
        "kettle on, I didn't mean that",
        "the note said, kettle on",
        "I heard her yell, open the gate",
        "he walked in, put the kettle on",
        "I was thirsty, so I switched the kettle on",
        "we were out, so the lights were off",
        "turn on the light, in the snooker hut",
        "turn on the light, snooker hut",
        "turn off the gizmo, kettle on",
        "what is the radiator on, twenty",
        "open the gate before I get back",
        "客人走了再关灯",
        "起风了就把纱帘拉上",
        "she's gone, leaving the kettle on",
        "等客人走了，把灯关了",
        "客人八点到，把灯打开",
        "奶奶喊，把灯打开",
        "她回到家，打开了电视",
        "昨晚太闷了，把风扇打开了",
        "把电视打开，逗你的",
        "开灯睡觉伤眼",
        "棋牌室，把灯打开",
    ],
)
def test_what_bears_on_the_command_stops_it(said, written):
    assert talk_in(said).changes(written(said)) == {}


@pytest.mark.parametrize(
    ("said", "result"),
    [
        ("the kitchen is fine, turn the light off", "ask"),
        ("turn the light off, dinner is ready in the kitchen", "ask"),
        ("the attic is fine, brighter", "ask"),
        ("the kitchen is fine, turn everything off", "ask"),
        ("the kitchen is fine, turn the light off → the kitchen", "turn_off_light(device=Island Pendants)"),
        ("the kitchen is fine, turn the light off → in here", "turn_off_light(room=Lounge)"),
        ("the kitchen is fine, turn the kettle off", KETTLE_OFF),
        ("the lounge is fine, turn the light off", "turn_off_light(room=Lounge)"),
        ("the den is too dark, turn the light on", "turn_on_light(room=Den)"),
        ("I'm in the den, turn the light on", "turn_on_light(room=Den)"),
        ("阳台没问题了，把灯关了", "ask"),
        ("阳台好了把灯关了", "ask"),
        ("卧室太暗了，把灯打开", "turn_on_light(room=卧室)"),
    ],
)
def test_a_remarks_room_is_meant_only_if_it_is_the_reason(said, result):
    assert talk_in(said).result(said) == result


def test_everything_in_the_room_that_was_then_chosen():
    said = "the kitchen is fine, turn everything off → the kitchen"
    assert talk_in(said).changes(said) == talk_in(said).changes("turn off everything in the kitchen") != {}


@pytest.mark.parametrize("written", [str, unpunctuated])
@pytest.mark.parametrize(
    "said",
    [
        "他生气了，把电视关了",
        "她到家了，把落地灯关掉了",
        "爸爸发火了，把电视关了",
        "人走了，灯就关了",
        "电视又关了",
        "nobody should ever, unlock the street door",
        "no one must under any circumstances, unlock the street door",
        "children should never, open the gate",
        "you must not, open the gate",
    ],
)
def test_a_story_or_a_rule_is_no_command(said, written):
    assert talk_in(said).changes(written(said)) == {}


@pytest.mark.parametrize("said", ["他嫌太吵了，把电视关了吧", "他走了，帮我把电视关了", "不看了，电视就关了吧"])
def test_an_order_may_still_end_like_a_story(said):
    assert talk_in(said).result(said) == TV_OFF
