"""Sensors that follow the device that they are part of."""

from tests.support.switchboard import bench_on, entity, feature, tasmota_board, zigbee_node, zigbee_switch

POWER = feature("numeric", "power", access=1, unit="W")


def rooms(bench):
    return {device.name: device.room for device in bench.home.devices}


async def test_a_sensor_follows_a_plug_that_is_announced_after_it_unless_its_own_name_has_a_room(broker):
    board = {"dev": {"ids": "board", "name": "Kitchen board"}}
    async with bench_on(broker.address, overrides=[{"match": "*relay", "room": "Loft"}]) as bench:
        await bench.publish(*entity("sensor", "a", "", name="Power", dev_cla="power", **board))
        await bench.publish(*entity("sensor", "b", "", name="Office temperature", **board))
        await bench.publish(*entity("switch", "c", "", name="Relay", **board))
        assert list(rooms(bench).values()) == ["Loft", "Office", "Loft"]


async def test_on_a_board_only_the_electrical_readings_follow_a_relay_of_another_name(broker):
    readings = {"sn": {"ENERGY": {"Power": 1}, "DS18B20": {"Temperature": 20}}}
    async with bench_on(broker.address) as bench:
        await bench.publish(*tasmota_board("Sonoff", fn=["Kitchen kettle", "Office pump"], rl=[1, 0]))
        await bench.publish("tasmota/discovery/A1B2C3D4E5F6/sensors", readings)
        assert rooms(bench) == {"Kitchen kettle": "Kitchen", "Sonoff power": "Kitchen", "Sonoff temperature": None}


async def test_a_meter_of_two_outputs_in_different_rooms_follows_neither(broker):
    node = zigbee_node("0x1", "Wall", zigbee_switch("left"), zigbee_switch("right"), POWER)
    overrides = [{"match": "Wall left", "room": "Loft"}, {"match": "Wall right", "room": "Den"}]
    async with bench_on(broker.address, overrides=overrides) as bench:
        await bench.publish("zigbee2mqtt/bridge/devices", [node])
        assert rooms(bench) == {"Wall left": "Loft", "Wall right": "Den", "Wall power": None}


async def test_the_readings_of_one_sensor_move_together(broker):
    node = zigbee_node("0x1", "Aqara", *(feature("numeric", name, access=1) for name in ("temperature", "humidity")))
    async with bench_on(broker.address, overrides=[{"match": "Aqara", "room": "Loft"}]) as bench:
        await bench.publish("zigbee2mqtt/bridge/devices", [node])
        assert rooms(bench) == {"Aqara": "Loft", "Aqara humidity": "Loft"}
