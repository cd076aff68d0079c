"""Which devices the home ends up with, under which names, rooms and classes."""

import pytest

from housecall_devices import limits
from housecall_devices.device import Device, Kind
from housecall_devices.naming import GivenNames
from housecall_devices.settings import Override
from housecall_devices.switchboard.overrides import DeviceOverrides
from tests.support.switchboard import (
    CLASS_WORDS,
    ROOM_WORDS,
    bench_on,
    entity,
    tasmota_board,
    zigbee_node,
    zigbee_switch,
)

ROCKERS = ("zigbee2mqtt/bridge/devices", [zigbee_node("0x1", "Wall", zigbee_switch("left"), zigbee_switch("right"))])


def fit(name, kind=Kind.SWITCH, overrides=(), **facts):
    fitter = DeviceOverrides([Override(**each) for each in overrides], ["Snug"], ROOM_WORDS, CLASS_WORDS)
    return fitter.fit(Device("id", name, kind, {}, source="homeassistant", **facts))


@pytest.mark.parametrize(
    ("name", "facts", "room"),
    [
        ("kitchen_plug", {}, "Kitchen"),
        ("KitchenPlug2", {}, "Kitchen"),
        ("主卧室插座", {}, "卧室"),
        ("Snug plug", {}, "Snug"),
        ("Halloween plug", {}, None),
        ("Kitchen plug", {"room": "SNUG"}, "Snug"),
        ("Kitchen plug", {"room": "Snug", "overrides": [{"match": "*plug", "room": "Loft"}]}, "Loft"),
        ("0x12", {"overrides": [{"match": "0X1?", "name": "Office plug"}]}, "Office"),
    ],
)
def test_a_room_comes_from_the_settings_then_the_announcement_then_the_name(name, facts, room):
    assert fit(name, **facts).room == room


@pytest.mark.parametrize(
    ("name", "kind", "announced", "device_class"),
    [
        ("Garage Door", Kind.COVER, None, "garage"),
        ("Garage Door", Kind.COVER, "door", "garage"),
        ("garage_door_opener", Kind.SWITCH, "outlet", "garage"),
        ("Garage", Kind.COVER, None, "garage"),
        ("Garage roller door", Kind.SWITCH, None, "garage"),
        ("Garage heater", Kind.SWITCH, None, None),
        ("Open gate", Kind.BUTTON, None, "gate"),
        ("Main gas valve", Kind.VALVE, None, "gas"),
        ("车库门开关", Kind.SWITCH, None, "garage"),
        ("Garage door light", Kind.SWITCH, None, None),
        ("Garage door light", Kind.LIGHT, None, None),
        ("车库门灯", Kind.SWITCH, None, None),
        ("Garage door curtain", Kind.COVER, None, "curtain"),
        ("Gate side", Kind.COVER, "blind", "blind"),
        ("Gateway", Kind.SWITCH, None, None),
    ],
)
def test_what_must_ask_before_opening_is_known_by_its_name(name, kind, announced, device_class):
    assert fit(name, kind, device_class=announced).device_class == device_class


def test_renaming_a_garage_door_does_not_make_it_harmless():
    assert fit("Garage door", overrides=[{"match": "garage*", "name": "Big one"}]).device_class == "garage"


@pytest.mark.parametrize("native_first", [True, False])
@pytest.mark.parametrize(
    ("native", "block", "names"),
    [
        (ROCKERS, {"ids": ["zigbee2mqtt_0x1"]}, ["Wall left", "Wall right"]),
        (tasmota_board("Wall"), {"cns": [["mac", "a1:b2:c3:d4:e5:f6"]]}, ["Wall"]),
        (tasmota_board("Wall"), {"ids": ["D4E5F6"]}, ["Wall"]),
    ],
)
async def test_a_device_announced_in_two_ways_is_one(broker, native, block, names, native_first):
    translated = entity("switch", "x", "", dev=block | {"name": "Twin", "sa": "Porch"})
    async with bench_on(broker.address) as bench:
        for announcement in (native, translated) if native_first else (translated, native):
            await bench.publish(*announcement)
        assert (bench.names, bench.home.rooms) == (names, ["Porch"])
        assert "same device" in bench.board.skipped[0].reason
        await bench.publish(native[0], "")
        assert bench.names == ["Twin"]


async def test_an_entity_on_two_discovery_topics_is_one(broker):
    topic, config = entity("switch", "x", "Plug")
    async with bench_on(broker.address) as bench:
        await bench.publish(topic, config)
        await bench.publish("homeassistant/switch/node/x/config", config)
        assert bench.names == ["Plug"]
        await bench.publish(topic, "")
        assert bench.names == ["Plug"]


async def test_a_declared_device_replaces_only_the_one_that_it_commands(broker):
    declared = [
        {"name": "Pendant", "kind": "light", "topic": "zigbee2mqtt/Wall/set/state_left"},
        {"name": "Kettle", "kind": "switch", "topic": "cmnd/board/POWER"},
    ]
    async with bench_on(broker.address, devices=declared) as bench:
        await bench.publish(*ROCKERS)
        await bench.publish(*tasmota_board("Plug"))
        assert bench.names == ["Kettle", "Pendant", "Wall right"]


async def test_hiding_a_device_hides_its_twin_and_an_idle_override_is_shown(broker):
    overrides = [{"match": "Wall", "hide": True}, {"match": "Misspelt", "room": "Hall"}]
    async with bench_on(broker.address, overrides=overrides) as bench:
        await bench.publish(*ROCKERS)
        await bench.publish(*entity("switch", "x", "", dev={"ids": "zigbee2mqtt_0x1", "name": "Twin"}))
        assert bench.names == []
        assert (bench.board.skipped[-1].name, bench.board.skipped[-1].source) == ("Misspelt", "settings")


async def test_a_flood_of_devices_stops_at_the_limit(broker, monkeypatch, caplog):
    monkeypatch.setattr(limits, "DEVICES", 3)
    async with bench_on(broker.address) as bench:
        for number in range(6):
            await bench.publish(*entity("switch", f"s{number}", f"Plug {number}"))
        assert (len(bench.names), len(caplog.records)) == (3, 1)


@pytest.mark.parametrize(
    ("announced", "given", "device_class"),
    [
        ("Garage Door", GivenNames("Big curtain"), "garage"),
        ("Curtain 2", GivenNames(aliases=("the gate",)), "gate"),
        ("Cover 2", GivenNames("Big curtain"), "curtain"),
    ],
)
def test_a_given_name_can_make_a_cover_ask_first_but_never_stop_it(announced, given, device_class):
    fitter = DeviceOverrides([], [], ROOM_WORDS, CLASS_WORDS, {"id": given})
    assert fitter.fit(Device("id", announced, Kind.COVER, {}, source="homeassistant")).device_class == device_class


async def test_given_names_go_by_exact_id_and_a_new_room_is_found_in_other_names(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(*entity("light", "one", "Bulb"))
        await bench.publish(*entity("light", "two", "Snug lamp"))
        bench.board.give_names({bench.device("Bulb").id: GivenNames("Moon", "Snug"), "*": GivenNames("Wrong")})
        await bench.publish(*entity("light", "one", "Announced anew"))
        assert {device.name: device.room for device in bench.home.devices} == {"Moon": "Snug", "Snug lamp": "Snug"}
        bench.board.give_names({})
        assert (bench.names, bench.home.rooms) == (["Announced anew", "Snug lamp"], [])


SORTS = {"living room": "living", "office": "work", "study": "work", "客厅": "living", "书房": "work"}


@pytest.mark.parametrize(("area", "name"), [(None, "Living Room"), ("客厅", "客厅")])
async def test_a_room_that_is_named_in_two_languages_is_one_until_a_third_is_like_it(broker, area, name):
    async def rooms_with(*rooms):
        for room in rooms:
            slug = room.encode().hex()
            await bench.publish(*entity("light", slug, "", dev={"ids": slug, "name": slug, "sa": room}))
        return set(bench.home.rooms)

    async with bench_on(broker.address, room_sorts=SORTS, area=area) as bench:
        assert await rooms_with("客厅", "Living Room", "LivingRoom", "Study", "书房") == {name, "Study"}
        bench.board.give_names({})
        assert await rooms_with() == {name, "Study"}
        assert await rooms_with("Office") == {name, "Study", "Office", "书房"}
