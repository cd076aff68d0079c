"""What the switchboard knows besides the values of traits."""

import pytest

from tests.support.processes import eventually
from tests.support.switchboard import bench_on, entity, feature, on_off, zigbee_node


async def test_a_fan_tells_its_number_of_speeds(broker):
    declared = {"name": "Declared", "kind": "fan", "topic": "d", "speed": {"topic": "d/speed", "scale": 5}}
    modes = feature("enum", "mode", "fan_mode", values=["off", "low", "medium", "high", "smart"])
    async with bench_on(broker.address, devices=[declared]) as bench:
        await bench.publish(*entity("fan", "a", "Geared", pct_cmd_t="~/speed", spd_rng_max=4))
        await bench.publish(*entity("fan", "b", "Stepless", pct_cmd_t="~/speed"))
        await bench.publish(*entity("fan", "c", "Plain"))
        node = zigbee_node("0x1", "Zigbee", {"type": "fan", "features": [on_off(), modes]})
        await bench.publish("zigbee2mqtt/bridge/devices", [node])
        speeds = {device.name: device.speeds for device in bench.home.devices}
    assert speeds == {"Declared": 5, "Geared": 4, "Stepless": None, "Plain": None, "Zigbee": 3}


@pytest.mark.parametrize("offline", ["offline", {"state": "offline"}])
async def test_an_offline_zigbee2mqtt_is_a_fault_until_it_is_back(broker, offline):
    async with bench_on(broker.address) as bench:
        assert bench.mqtt.bridge_fault is None
        await bench.publish("zigbee2mqtt/bridge/state", offline, retain=True)
        assert bench.mqtt.bridge_fault.startswith("Zigbee2MQTT is offline")
        await bench.publish("zigbee2mqtt/bridge/state", {"state": "online"}, retain=True)
        assert bench.mqtt.bridge_fault is None


async def test_a_lock_is_jammed_until_it_reports_otherwise_or_the_broker_is_lost(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(*entity("lock", "x", "Door", stat_jam="9"))
        await bench.publish("x/state", "9")
        await bench.publish(*entity("lock", "x", "Shed door", stat_jam="9"))
        assert bench.state("Shed door") == {"jammed": True}
        await bench.publish("x/state", "LOCKED")
        assert bench.state("Shed door") == {"locked": True}
        await bench.publish("x/state", "9")
        broker.stop()
        await eventually(lambda: bench.state("Shed door") == {})
