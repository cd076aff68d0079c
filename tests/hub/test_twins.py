"""A device that is seen through both the broker and Home Assistant."""

import pytest

from housecall_devices.device import Kind
from tests.support.hub import hub_backend
from tests.support.processes import eventually
from tests.support.switchboard import bench_on, entity, tasmota_board, zigbee_node, zigbee_switch

MAC = "a1:b2:c3:d4:e5:f6"
ROCKERS = ("zigbee2mqtt/bridge/devices", [zigbee_node("0x1", "Wall", zigbee_switch("left"), zigbee_switch("right"))])
BOARD = {"uniq_id": "ESPswitchrelay", "dev": {"ids": "a1b2c3", "name": "Node", "cns": [["mac", MAC]]}}
# An announcement, how Home Assistant knows the device, and the topic of its commands.
WAYS = {
    "discovery": (entity("switch", "plug7", "Kitchen plug"), {"platform": "mqtt", "unique_id": "plug7"}, "plug7/set"),
    "zigbee2mqtt": (ROCKERS, {"platform": "mqtt", "unique_id": "0x1_switch_right_zigbee2mqtt"}, "zigbee2mqtt/Wall/set"),
    "tasmota": (
        tasmota_board("Board"),
        {"platform": "tasmota", "unique_id": "A1B2C3D4E5F6_switch_relay_0"},
        "cmnd/board/POWER1",
    ),
    "esphome": (entity("switch", "node", "", **BOARD), {"platform": "esphome", "mac": MAC}, "node/set"),
}


@pytest.fixture
async def kiln(hub):
    async def add(**identity):
        await hub.add(entity_id="switch.kiln", state="off", attributes={"friendly_name": "Kiln"}, **identity)
        await hub.edit(entity_id="switch.kiln", area="Pottery", aliases=["Furnace"])

    yield add
    await hub.remove(entity_id="switch.kiln")


@pytest.mark.parametrize("way", WAYS)
async def test_it_is_one_device_with_the_users_name_and_room_and_gets_one_command(hub, broker, kiln, way):
    announcement, identity, topic = WAYS[way]
    await kiln(**identity)
    async with bench_on(broker.address, wait_seconds=0.2) as bench, hub_backend(hub.url, hub.user_token) as backend:
        await bench.publish(*announcement)
        before = {device.id for device in bench.home.devices}
        bench.board.add(backend)
        assert await bench.board.ready()
        device = bench.device("Kiln")
        assert (device.id in before, device.room, "Furnace" in device.aliases) == (True, "Pottery", True)
        assert "Kitchen plug" not in device.aliases  # it has moved
        assert way != "zigbee2mqtt" or (device.id.endswith("right") and bench.device("Wall left").room is None)
        await hub.take_calls()
        await bench.apply(bench.order("Kiln", power=True))
        await eventually(lambda: [message for message in bench.seen if message.topic == topic])
        assert await hub.take_calls() == []
        await bench.publish(announcement[0], "")
        assert (bench.device("Kiln").source, bench.state("Kiln")) == ("hub", {"power": False})


async def test_overrides_still_match_its_announced_name_and_win(hub, broker, kiln):
    await kiln(platform="mqtt", unique_id="plug7")
    overrides = [{"match": "Kitchen plug", "name": "Oven", "confirm": True}]
    async with bench_on(broker.address, overrides=overrides) as bench, hub_backend(hub.url, hub.user_token) as backend:
        bench.board.add(backend)
        await bench.publish(*WAYS["discovery"][0])
        assert ("Kiln" in bench.names, bench.device("Oven").confirm, bench.device("Oven").room) == (
            False,
            True,
            "Pottery",
        )


async def test_a_button_whose_name_there_says_that_it_unlocks_asks_first(hub, broker):
    named = {"state": "unknown", "attributes": {"friendly_name": "Unlock the flat"}}
    await hub.add(entity_id="button.buzzer", platform="mqtt", unique_id="buzzer", **named)
    await hub.expose(entity_id="button.buzzer")
    async with bench_on(broker.address) as bench, hub_backend(hub.url, hub.user_token) as backend:
        bench.board.add(backend)
        await bench.publish(*entity("button", "buzzer", "Buzzer"))
        device = bench.device("Unlock the flat")
        assert (device.source, device.confirm) == ("homeassistant", True)
    await hub.remove(entity_id="button.buzzer")


async def test_a_relay_that_is_shown_as_a_light_is_one(hub, broker, kiln):
    await kiln(platform="mqtt", unique_id="plug7")
    await hub.expose(entity_id="switch.kiln", exposed=False)
    await hub.add(entity_id="light.glow", state="off", attributes={"friendly_name": "Glow"}, platform="switch_as_x")
    await hub.edit(entity_id="light.glow", options={"switch_as_x": {"entity_id": "switch.kiln"}})
    async with bench_on(broker.address) as bench, hub_backend(hub.url, hub.user_token) as backend:
        bench.board.add(backend)
        await bench.publish(*WAYS["discovery"][0])
        assert (bench.device("Glow").kind, bench.device("Glow").source) == (Kind.LIGHT, "homeassistant")
    await hub.remove(entity_id="light.glow")
