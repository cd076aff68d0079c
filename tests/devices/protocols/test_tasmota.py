import pytest

from housecall_devices.device import Kind, Trait
from housecall_devices.protocols.tasmota import Tasmota
from tests.support.switchboard import commands, parse, reading, tasmota_board

BULB = {"rl": [2], "lt_st": 5}
SHUTTER = {"rl": [3, 3], "sho": [0], "sht": [[-90, 90, 12]]}
FAN = {"rl": [1], "if": 1}


def drivers_of(**config):
    return parse(Tasmota("tasmota/discovery"), *tasmota_board("Thing", **config))[0]


@pytest.mark.parametrize(
    ("config", "change", "expected"),
    [
        ({"state": ["AUS", "AN"]}, {"power": True}, [("cmnd/board/POWER1", "AN")]),
        ({"ft": "home/%hostname%/%id%/%prefix%"}, {"power": False}, [("home/host/D4E5F6/cmnd/POWER1", "OFF")]),
        (BULB, {"power": True, "brightness": 60}, [("cmnd/board/Dimmer", "60")]),
        (
            BULB | {"so": {"20": 1}},
            {"power": True, "kelvin": 2500},
            [("cmnd/board/CT", "400"), ("cmnd/board/POWER1", "ON")],
        ),
        (BULB, {"power": True, "color": (0, 0, 255)}, [("cmnd/board/Color2", "0,0,255")]),
        (BULB | {"so": {"68": 1}}, {"brightness": 5}, [("cmnd/board/Channel1", "5")]),
        (SHUTTER, {"motion": "stop"}, [("cmnd/board/ShutterStop1", "")]),
        (
            SHUTTER,
            {"position": 30, "tilt": 50},
            [("cmnd/board/ShutterPosition1", "30"), ("cmnd/board/ShutterTilt1", "0")],
        ),
        (SHUTTER | {"sho": [1]}, {"position": 30}, [("cmnd/board/ShutterPosition1", "70")]),
        (FAN, {"power": True, "speed": 100}, [("cmnd/board/FanSpeed", "3")]),
        (FAN, {"power": False}, [("cmnd/board/FanSpeed", "0")]),
    ],
)
def test_commands(config, change, expected):
    assert commands(drivers_of(**config)["Thing"], **change) == expected


@pytest.mark.parametrize(
    ("config", "topic", "payload", "expected"),
    [
        ({}, "tele/board/STATE", {"POWER1": "ON"}, {"power": True}),
        ({}, "stat/board/RESULT", {"POWER2": "ON"}, {}),
        ({}, "stat/board/POWER", "OFF", {"power": False}),
        (BULB | {"so": {"4": 1}}, "stat/board/DIMMER", {"POWER": "ON", "Dimmer": 9}, {"power": True, "brightness": 9}),
        (BULB, "stat/board/RESULT", {"HSBColor": "0,100,9", "CT": 250}, {"color": (255, 0, 0), "kelvin": None}),
        (BULB, "stat/board/RESULT", {"HSBColor": "0,100,0", "CT": 250, "White": 9}, {"color": None, "kelvin": 4000}),
        (
            SHUTTER,
            "stat/board/RESULT",
            {"Shutter1": {"Position": 8, "Direction": 1}},
            {"position": 8, "motion": "opening"},
        ),
        (FAN, "stat/board/RESULT", {"FanSpeed": 1}, {"power": True, "speed": 33}),
    ],
)
def test_reports(config, topic, payload, expected):
    assert reading(drivers_of(**config)["Thing"], topic, payload) == expected


def test_outputs_are_named_and_numbered():
    drivers = drivers_of(rl=[3, 3, 1, 1], fn=["Tasmota", "Tasmota2", "Pump", "Tasmota4"])
    assert {name: driver.device.kind for name, driver in drivers.items()} == {
        "Thing 1": Kind.COVER,
        "Pump": Kind.SWITCH,
        "Thing 4": Kind.SWITCH,
    }
    assert commands(drivers["Pump"], power=True) == [("cmnd/board/POWER3", "ON")]
    assert drivers_of(**FAN)["Thing light"].device.kind is Kind.LIGHT


def test_a_split_light_is_two():
    color, white = drivers_of(rl=[2, 2], lt_st=5, lk=0).values()
    assert (color.device.can_set(Trait.COLOR), white.device.can_set(Trait.COLOR)) == (True, False)
    assert commands(white, brightness=5) == [("cmnd/board/Dimmer2", "5")]
    assert commands(color, color=(0, 0, 255)) == [("cmnd/board/Color2", "0,0,255=")]


@pytest.mark.parametrize("sleeps", [0, 1])
def test_a_sensor_in_deep_sleep_is_not_offline(sleeps):
    protocol, (topic, config) = Tasmota("tasmota/discovery"), tasmota_board("Attic", dslp=sleeps)
    parse(protocol, topic.replace("config", "sensors"), {"sn": {"SI7021": {"Temperature": 20}}})
    drivers = parse(protocol, topic, config)[0]
    assert drivers["Attic"].presence and bool(drivers["Attic temperature"].presence) != sleeps


def test_sensors_may_be_announced_before_their_board():
    protocol = Tasmota("tasmota/discovery")
    topic, config = tasmota_board("Attic", rl=[0])
    example = {"Time": "", "SI7021": {"Temperature": 70}, "ESP32": {"Temperature": 120}, "TempUnit": "F"}
    assert parse(protocol, topic.replace("config", "sensors"), {"sn": example}) == ({}, [])
    [(name, sensor)] = parse(protocol, topic, config)[0].items()
    assert (name, sensor.device.abilities[Trait.VALUE].unit) == ("Attic temperature", "°F")
    assert reading(sensor, "tele/board/SENSOR", {"SI7021": {"Temperature": 68.2}}) == {"value": 68.2}
    assert reading(sensor, "stat/board/STATUS10", {"StatusSNS": {"SI7021": {"Temperature": 1}}}) == {"value": 1}
