"""Thermostats and air conditioners, from a call to the messages and the reply."""

import json

import pytest

from housecall.calls.call import Call
from tests.support.announced import sent
from tests.support.switchboard import entity, feature, zigbee_node

MODES = {"mode_cmd_t": "~/mode/set", "mode_stat_t": "~/mode", "temp_stat_t": "~/target", "curr_temp_t": "~/now"}
UNIT = entity("climate", "x", "Study unit", modes=["off", "heat", "cool", "auto", "dry"], **MODES)
COLD_ROOM = (("x/target", "24"), ("x/now", "15"))
OFF, ON = (Call(f"turn_{way}_thermostat", {"device": "Study unit"}) for way in ("off", "on"))


def obey(spy):
    spy.client.message_callback_add(
        "x/mode/set", lambda client, _, got: client.publish("x/mode", got.payload, retain=True)
    )


def with_fan(**config):
    topic, plain = UNIT
    return topic, plain | {"fan_mode_cmd_t": "~/fan/set"} | config


def fan(function="turn_on_fan", **arguments):
    return Call(function, arguments | {"device": "Study unit"})


@pytest.mark.parametrize("mode", ["cool", "dry", "auto"])
async def test_off_and_then_on_returns_to_the_mode_that_it_had(announced, spy, mode):
    obey(spy)
    async with announced(UNIT, *COLD_ROOM, ("x/mode", mode)) as say:
        await say("", OFF)
        assert sent(await say("", ON)) == [("x/mode/set", mode)]


async def test_the_mode_outlasts_a_restart_also_when_it_was_switched_off_by_hand(announced, spy):
    obey(spy)
    async with announced(UNIT, *COLD_ROOM, ("x/mode", "dry")):
        pass
    async with announced(("x/mode", "off")) as say:
        assert sent(await say("", ON)) == [("x/mode/set", "dry")]


async def test_one_that_never_reports_returns_to_the_mode_that_it_was_last_sent(announced):
    async with announced(entity("climate", "x", "Study unit", mode_cmd_t="~/mode/set")) as say:
        await say("", Call("set_thermostat", {"device": "Study unit", "mode": "cool"}))
        await say("", OFF)
        assert sent(await say("", ON)) == [("x/mode/set", "cool")]


async def test_one_that_cannot_report_off_is_not_blamed_for_silence(announced):
    unit = entity("climate", "x", "Study unit", modes=["heat", "cool"], power_command_topic="~/power", **MODES)
    async with announced(unit, ("x/mode", "heat")) as say:
        turn = await say("", OFF)
        answer = await say("", Call("get_state", {"device": "Study unit", "state": "on"}))
    assert answer.reply == "The state of Study unit is unknown."
    assert sent(turn) == [("x/power", "OFF")]
    assert turn.reply == "I sent the command to turn off Study unit, but I can't confirm it."


@pytest.mark.parametrize(
    ("modes", "arguments", "payload"),
    [
        ({}, {"speed": 100}, "high"),
        ({}, {"speed": 50}, "medium"),
        ({}, {"preset": "Auto"}, "auto"),
        ({"fan_modes": ["High", "Quiet", "Mid", "Low"]}, {"speed": 10}, "Low"),
        ({"fan_modes": ["High", "Quiet", "Mid", "Low"]}, {"preset": "quiet"}, "Quiet"),
        ({"fan_modes": ["auto", "4", "3", "2", "1"]}, {"speed": 75}, "3"),
        ({"fan_modes": ["自动", "低风", "高风"]}, {"speed": 100}, "高风"),
    ],
)
async def test_announced_fan_modes_can_be_set(announced, modes, arguments, payload):
    async with announced(with_fan(**modes), ("x/mode", "off")) as say:
        assert sent(await say("", fan(**arguments))) == [("x/fan/set", payload)]


async def test_its_fan_goes_one_speed_faster(announced):
    answers = {"x/fan/set": [("x/fan", "medium")]}
    async with announced(with_fan(fan_mode_stat_t="~/fan"), ("x/fan", "low"), answers=answers) as say:
        turn = await say("", fan("adjust_fan_speed", by=10))
    assert (sent(turn), turn.reply) == ([("x/fan/set", "medium")], "Set the fan of Study unit to 67 percent.")


async def test_it_is_not_taken_for_a_fan(announced):
    async with announced(with_fan(), ("x/mode", "cool")) as say:
        for call in (Call("turn_on_fan", {"speed": 100}), fan(), fan("turn_off_fan")):
            assert sent(await say("", call)) == []
        assert sent(await say("set the study unit to auto")) == [("x/mode/set", "auto")]


@pytest.mark.parametrize("is_a_feature", [True, False])
async def test_a_zigbee_units_fan_modes_can_be_set(announced, is_a_feature):
    mode = feature("enum", "system_mode", values=["off", "cool"])
    fan_mode = feature("enum", "fan_mode", values=["auto", "high", "medium", "low", "off"])
    exposes = [{"type": "climate", "features": [mode, fan_mode]}]
    if not is_a_feature:
        exposes = [{"type": "climate", "features": [mode]}, fan_mode]
    async with announced(("zigbee2mqtt/bridge/devices", [zigbee_node("0x1", "Study unit", *exposes)])) as say:
        [(topic, payload)] = sent(await say("", fan(speed=100)))
    assert (topic, json.loads(payload)) == ("zigbee2mqtt/Study unit/set", {"fan_mode": "high"})
