"""A reply gives what the device took, which is not always what was asked."""

import pytest

from housecall.calls.call import Call
from tests.support.switchboard import entity

FAN = entity("fan", "x", "Tower", pct_cmd_t="~/speed/set", pct_stat_t="~/speed", spd_rng_max=3)
MUTE_FAN = entity("fan", "x", "Tower", stat_t=None, pct_cmd_t="~/speed/set", spd_rng_max=4)
LAMP = entity("light", "x", "Tower", schema="json", sup_clrm=["color_temp", "xy"])
COARSE_LAMP = entity("light", "x", "Tower", schema="json", sup_clrm=["brightness"], bri_scl=4, stat_t=None)
BLIND = entity("cover", "x", "Tower", stat_t=None, pos_t="~/state", set_pos_t="~/set", pos_open=10)
HEATER = entity("climate", "x", "Tower", temp_cmd_t="~/set", temp_stat_t="~/state")
NUMBER = entity("number", "x", "Tower", step=5)
SELECT = entity("select", "x", "Tower", options=["eco", "turbo"])
LOCK = entity("lock", "x", "Tower", stat_jam="254")


def state(payload):
    return [("x/state", payload)]


def lit(**fields):
    return state({"state": "ON"} | fields)


def unconfirmed(level):
    return f"I sent the command to set Tower to {level}, but I can't confirm it."


@pytest.mark.parametrize(
    ("device", "function", "arguments", "answer", "reply"),
    [
        (FAN, "turn_on_fan", {"speed": 35}, [*state("ON"), ("x/speed", "2")], "Set Tower to 67 percent."),
        (FAN, "turn_on_fan", {"speed": 35}, [*state("ON"), ("x/speed", "3")], "Tower went to 100 percent instead."),
        (MUTE_FAN, "turn_on_fan", {"speed": 30}, [], unconfirmed("50 percent")),
        (LAMP, "turn_on_light", {"brightness": 50}, lit(brightness=122), "Set Tower to 48 percent."),
        (LAMP, "turn_on_light", {"brightness": 2}, lit(brightness=26), "Tower went to 10 percent instead."),
        (
            LAMP,
            "turn_on_light",
            {"brightness": 2},
            lit(state="OFF", brightness=26),
            "Tower responded, but did not do it.",
        ),
        (LAMP, "turn_on_light", {"kelvin": 3000}, lit(color_temp=333), "Set Tower to 3000 kelvin."),
        (LAMP, "turn_on_light", {"kelvin": 6000}, lit(color_temp=250), "Tower went to 4000 kelvin instead."),
        (LAMP, "turn_on_light", {"color": "blue"}, lit(color={"x": 0.7, "y": 0.3}), "Tower went to red instead."),
        (COARSE_LAMP, "turn_on_light", {"brightness": 60}, [], unconfirmed("50 percent")),
        (BLIND, "open_cover", {"position": 34}, state("3"), "Set Tower to 30 percent."),
        (HEATER, "set_thermostat", {"temperature": 21.3}, state("21.5"), "Set Tower to 21.5 degrees."),
        (HEATER, "set_thermostat", {"temperature": 21.4}, state("21"), "Tower went to 21 degrees instead."),
        (NUMBER, "set_number", {"value": 20}, state("21"), "Set Tower to 21."),
        (SELECT, "select_option", {"option": "turbo"}, state("eco"), "Tower went to eco instead."),
        (LOCK, "lock_door", {}, state("254"), "Tower is jammed."),
    ],
)
async def test_the_reply_gives_what_the_device_took(announced, device, function, arguments, answer, reply):
    async with announced(device, answers={"x/set": answer}) as say:
        assert (await say("", Call(function, arguments | {"device": "Tower"}))).reply == reply


async def test_a_level_that_stays_as_it_was_is_not_called_a_change(announced):
    async with announced(HEATER, ("x/state", "19"), answers={"x/set": state("19")}) as say:
        turn = await say("", Call("set_thermostat", {"temperature": 25, "device": "Tower"}))
    assert turn.reply == "Tower responded, but did not do it."


@pytest.mark.parametrize(("language", "reply"), [("en", "No. Tower is jammed."), ("zh", "Tower卡住了。")])
async def test_a_jammed_lock_is_called_jammed_when_asked_about(announced, language, reply):
    async with announced(LOCK, ("x/state", "254"), language=language) as say:
        turn = await say("", Call("get_state", {"device": "Tower", "state": "locked"}))
    assert turn.reply.endswith(reply)
