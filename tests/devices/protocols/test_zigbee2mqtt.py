import pytest

from housecall_devices.announcement import Between
from housecall_devices.device import Kind, Trait
from housecall_devices.orders import Status
from housecall_devices.protocols.zigbee2mqtt import Zigbee2Mqtt
from tests.support.processes import eventually
from tests.support.switchboard import (
    bench_on,
    commands,
    feature,
    on_off,
    parse,
    reading,
    zigbee_group,
    zigbee_light,
    zigbee_node,
    zigbee_switch,
)

DEVICES, GROUPS = "zigbee2mqtt/bridge/devices", "zigbee2mqtt/bridge/groups"
COVER = {
    "type": "cover",
    "features": [feature("enum", "state", values=["OPEN", "CLOSE", "STOP"]), feature("numeric", "position")],
}
LOCK = {
    "type": "lock",
    "features": [on_off(value_on="LOCK", value_off="UNLOCK"), feature("enum", "lock_state", access=1)],
}
MODES = ["off", "low", "smart", "medium", "high", "on"]
FAN = {"type": "fan", "features": [on_off("fan_state"), feature("enum", "mode", "fan_mode", values=MODES)]}
CLIMATE = {
    "type": "climate",
    "features": [
        feature("numeric", "occupied_heating_setpoint", value_min=5, value_max=30, value_step=0.5),
        feature("numeric", "occupied_cooling_setpoint"),
        feature("numeric", "local_temperature", access=1),
        feature("enum", "system_mode", values=["off", "heat", "cool"]),
    ],
}
CONTACT = feature("binary", "contact", access=1, value_on=False, value_off=True)
CLIMATE_SENSOR = [feature("numeric", name, access=1) for name in ("humidity", "temperature")]
BULBS = [zigbee_node(f"0x{number}", f"Kitchen spot {number}", zigbee_light()) for number in (1, 2, 3)]


def drivers_of(name, *exposes, **more):
    return parse(Zigbee2Mqtt("z"), "z/bridge/devices", [zigbee_node("0x1", name, *exposes, **more)])[0]


@pytest.mark.parametrize(
    ("expose", "change", "expected"),
    [
        (zigbee_light(), {"power": True, "brightness": 60}, {"state": "ON", "brightness": 152}),
        (zigbee_light(), {"kelvin": 2700}, {"color_temp": 370}),
        (zigbee_light(), {"color": (255, 0, 0)}, {"color": {"x": 0.7006, "y": 0.2993}}),
        (COVER, {"motion": "close"}, {"state": "CLOSE"}),
        (COVER, {"position": 30.0}, {"position": 30}),
        (LOCK, {"locked": True}, {"state": "LOCK"}),
        (FAN, {"power": True}, {"fan_state": "ON"}),
        (FAN, {"power": True, "speed": 50}, {"fan_mode": "medium"}),
        (FAN, {"power": True, "preset": "smart"}, {"fan_mode": "smart"}),
        (CLIMATE, {"target": 19.0}, {"occupied_heating_setpoint": 19}),
        (CLIMATE, {"mode": "cool", "target": 24.5}, {"system_mode": "cool", "occupied_cooling_setpoint": 24.5}),
        (feature("enum", "feed", access=2, values=["", "START"]), {"trigger": True}, {"feed": "START"}),
    ],
)
def test_commands_go_to_set_under_the_exposed_property(expose, change, expected):
    assert commands(drivers_of("den/my_thing", expose)["den my thing"], **change) == [("z/den/my_thing/set", expected)]


@pytest.mark.parametrize(
    ("expose", "payload", "expected"),
    [
        (zigbee_light(), {"color_mode": "color_temp", "color_temp": 250}, {"kelvin": 4000, "color": None}),
        (
            zigbee_light(),
            {"color_mode": "xy", "color_temp": 250, "color": {"hue": 120, "saturation": 9, "x": 0.701, "y": 0.299}},
            {"kelvin": None, "color": pytest.approx((255, 0, 0), abs=10)},
        ),
        (COVER, {"state": "OPEN", "position": 0}, {"position": 0, "motion": "closed"}),
        (COVER, {"position": 10, "moving": "UP"}, {"position": 10, "motion": "opening"}),
        (LOCK, {"state": "LOCK", "lock_state": "not_fully_locked"}, {"locked": Between.STUCK}),
        (FAN, {"fan_state": "ON", "fan_mode": "high"}, {"power": True, "speed": 100, "preset": None}),
        (FAN, {"fan_mode": "smart"}, {"power": True, "speed": None, "preset": "smart"}),
        (CLIMATE, {"occupied_heating_setpoint": 19, "local_temperature": None}, {"target": 19}),
        (CONTACT, {"contact": True}, {"value": False}),
    ],
)
def test_reports(expose, payload, expected):
    assert reading(drivers_of("x", expose)["x"], "z/x", payload) == expected


def test_each_rocker_has_a_name_that_can_be_said():
    drivers = drivers_of("Kitchen wall switch", zigbee_switch("left"), zigbee_switch("right"))
    right = drivers["Kitchen wall switch right"]
    assert "right Kitchen wall switch" in right.device.aliases
    assert commands(right, power=True) == [("z/Kitchen wall switch/set", {"state_right": "ON"})]
    assert list(drivers_of("strip", zigbee_switch("l1"), zigbee_switch("l2"))) == ["strip 1", "strip 2"]
    assert list(drivers_of("客厅开关", zigbee_switch("left"), zigbee_switch("right"))) == ["客厅开关左", "客厅开关右"]


def test_the_main_feature_takes_the_name_and_settings_are_left_out():
    settings = [
        {"type": "switch", "features": [on_off("window_detection")]},
        {"type": "lock", "features": [on_off("child_lock")]},
        feature("enum", "power_on_behavior", values=["on", "off"]),
        feature("numeric", "temperature", access=1, category="diagnostic"),
    ]
    assert list(drivers_of("Radiator", *settings, CLIMATE)) == ["Radiator"]
    kinds = {name: driver.device.kind for name, driver in drivers_of("Ceiling fan", zigbee_light(), FAN).items()}
    assert kinds == {"Ceiling fan": Kind.FAN, "Ceiling fan light": Kind.LIGHT}
    assert list(drivers_of("Den temperature", *CLIMATE_SENSOR)) == ["Den temperature", "Den humidity"]
    assert drivers_of("den/window", CONTACT)["den window"].device.device_class == "window"
    assert drivers_of("x", FAN)["x"].device.abilities[Trait.SPEED].step == pytest.approx(100 / 3)


def test_a_switch_that_is_a_valve_opens():
    valve = drivers_of("Garden valve", zigbee_switch())["Garden valve"]
    assert commands(valve, motion="open") == [("z/Garden valve/set", {"state": "ON"})]
    assert reading(valve, "z/Garden valve", {"state": "OFF"}) == {"motion": "closed"}


def test_one_bad_device_costs_only_itself():
    listed = [
        {"ieee_address": "0x0", "friendly_name": "Coordinator", "type": "Coordinator"},
        zigbee_node("0x1", "bad/#", zigbee_switch()),
        zigbee_node("0x2", "odd", {"type": "light", "features": 7}),
        "nonsense",
        zigbee_node("0x3", "off", zigbee_switch(), disabled=True),
        zigbee_node("0x4", "new", definition=None),
        zigbee_node("0x5", "remote", feature("enum", "action", access=1)),
        zigbee_node("0x6", "good", zigbee_switch()),
    ]
    drivers, skipped = parse(Zigbee2Mqtt("z"), "z/bridge/devices", listed)
    assert list(drivers) == ["good"]
    assert [item.is_fault for item in skipped] == [True, True, True, False, False, False]


async def test_state_is_asked_for_but_not_from_a_sleeping_sensor(broker):
    sleeper = zigbee_node("0x9", "Den", feature("numeric", "temperature", access=5), power_source="Battery")
    async with bench_on(broker.address) as bench:
        bench.answer("zigbee2mqtt/Kitchen spot 1/get", ("zigbee2mqtt/Kitchen spot 1", {"state": "ON"}))
        bench.answer("zigbee2mqtt/Kitchen spot 3/get", ("zigbee2mqtt/Kitchen spot 3", {"state": "OFF"}))
        await bench.publish(DEVICES, [sleeper, *BULBS])
        await bench.board.refresh([bench.device("Kitchen spot 3")])
        assert bench.state("Kitchen spot 3") == {"power": False}
        await eventually(lambda: bench.state("Kitchen spot 1") == {"power": True})
        assert not [message for message in bench.seen if message.topic.endswith(("Den/get", "/set"))]


async def test_all_are_offline_with_their_bridge(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(DEVICES, BULBS)
        await bench.publish("zigbee2mqtt/bridge/state", "offline")
        assert await bench.status("Kitchen spot 1", power=True) is Status.OFFLINE


@pytest.mark.parametrize(
    ("names", "topics"),
    [
        (["Kitchen spot 1", "Kitchen spot 2"], ["kitchen_lights"]),
        (["Kitchen spot 1"], ["Kitchen spot 1"]),
        (["Kitchen spot 1", "Kitchen spot 3"], ["Kitchen spot 1", "Kitchen spot 3"]),
        (["Party"], ["Party"]),
    ],
)
async def test_a_group_carries_a_command_only_for_exactly_its_members(broker, names, topics):
    groups = [
        zigbee_group(1, "kitchen_lights", "0x1", "0x2"),
        zigbee_group(2, "Party", "0x1", "0x2", "0x3"),
        zigbee_group(3, "With a stranger", "0x1", "0x3", "0x77"),
        zigbee_group(901, "default_bind_group"),
    ]
    async with bench_on(broker.address) as bench:
        await bench.publish(GROUPS, groups)
        await bench.publish(DEVICES, BULBS)
        assert bench.names == ["Kitchen spot 1", "Kitchen spot 2", "Kitchen spot 3", "Party"]
        bench.answer("zigbee2mqtt/+/set", *((f"zigbee2mqtt/{name}", {"state": "OFF"}) for name in names))
        delivery = await bench.apply(*(bench.order(name, power=False) for name in names))
        assert [message.topic for message in delivery.messages] == [f"zigbee2mqtt/{topic}/set" for topic in topics]
        assert [outcome.status for outcome in delivery.outcomes] == [Status.DONE] * len(names)


async def test_scenes_are_recalled_on_their_group(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(DEVICES, BULBS)
        await bench.publish(GROUPS, [zigbee_group(1, "Kitchen", "0x1", scenes=[{"id": 4, "name": "Dinner"}])])
        assert bench.device("Dinner").room == "Kitchen"
        [message] = (await bench.apply(bench.order("Dinner", trigger=True))).messages
        assert (message.topic, message.payload) == ("zigbee2mqtt/Kitchen/set", '{"scene_recall": 4}')
        await bench.publish(GROUPS, [])
        assert "Dinner" not in bench.names


@pytest.mark.parametrize("name", ["bridge lamp", "tv/set/lamp"])
def test_a_name_that_the_bridge_would_misread_is_commanded_by_its_address(name):
    [driver] = drivers_of(name, zigbee_switch()).values()
    assert commands(driver, power=True) == [("z/0x1/set", {"state": "ON"})]
    assert [query.topic for query in driver.queries] == ["z/0x1/get"]
    assert reading(driver, f"z/{name}", {"state": "ON"}) == {"power": True}


def test_a_scene_with_no_name_takes_its_owners_and_is_offline_with_it():
    endpoints = {"1": {"name": "l1", "scenes": [{"id": 2, "name": "Scene 2"}]}}
    scene = drivers_of("Strip", zigbee_switch("l1"), endpoints=endpoints)["Strip scene 2"]
    assert commands(scene, trigger=True) == [("z/Strip/l1/set", {"scene_recall": 2})]
    assert "z/Strip/availability" in [sign.topic for sign in scene.presence]


async def test_a_retained_offline_counts_only_while_the_bridge_checks_availability(broker):
    names = ["Kitchen spot 1", "Kitchen spot 2", "Party"]
    async with bench_on(broker.address) as bench:
        await bench.publish(DEVICES, BULBS)
        await bench.publish(GROUPS, [zigbee_group(1, "Party", "0x1", "0x2")])
        for name in names:
            await bench.publish(f"zigbee2mqtt/{name}/availability", {"state": "offline"}, retain=True)
        for config, offline in [
            ({"availability": {"enabled": False}}, []),
            ({"availability": {"enabled": False}, "devices": {"0x1": {"availability": {"timeout": 3}}}}, names[:1]),
            ({"availability": {"enabled": True}, "devices": {"0x1": {"availability": False}}}, names[1:2]),
            ({"availability": {"enabled": True}}, names),
        ]:
            await bench.publish("zigbee2mqtt/bridge/info", {"config": config})
            assert [name for name in names if not bench.home.is_available(bench.device(name))] == offline
