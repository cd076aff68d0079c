"""Batteries are diagnostics, and are kept all the same."""

from tests.support.switchboard import bench_on, entity, feature, zigbee_node


async def test_each_protocols_battery_is_a_sensor_that_follows_its_device(broker):
    level = feature("numeric", "battery", access=5, category="diagnostic")
    low = feature("binary", "battery_low", access=1, category="diagnostic", value_on=True, value_off=False)
    contact = feature("binary", "contact", access=1, value_on=False, value_off=True)
    nodes = [
        zigbee_node("0x1", "Hatch", low, level, contact),
        zigbee_node("0x2", "Skylight", contact, low),
        zigbee_node("0x3", "Remote", level, feature("enum", "action", access=1)),
    ]
    own = {"device_class": "battery", "entity_category": "diagnostic", "unit_of_measurement": "%"}
    topic, config = entity("sensor", "lock", "Lock", **own)
    async with bench_on(broker.address) as bench:
        await bench.publish("zigbee2mqtt/bridge/devices", nodes)
        await bench.publish(topic, config | {"name": "Battery"})
        await bench.publish("zigbee2mqtt/Hatch", {"battery": 7, "battery_low": True})
        await bench.publish("zigbee2mqtt/Skylight", {"battery_low": True})
        assert bench.names == [
            "Hatch",
            "Hatch battery",
            "Lock Battery",
            "Remote battery",
            "Skylight",
            "Skylight battery",
        ]
        assert (bench.state("Hatch battery"), bench.state("Skylight battery")) == ({"value": 7}, {"value": True})
        assert bench.device("Hatch battery").part_of == bench.device("Hatch").id
