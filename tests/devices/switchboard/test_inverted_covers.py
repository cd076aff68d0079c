"""Zigbee2MQTT's `invert_cover` makes 0 the open position, and leaves OPEN and CLOSE alone."""

import json

import pytest

from housecall_devices.orders import Status
from tests.support.switchboard import bench_on, feature, zigbee_group, zigbee_node

MOTOR = feature("enum", "state", values=["OPEN", "CLOSE", "STOP"])
COVER = {"type": "cover", "features": [MOTOR, feature("numeric", "position"), feature("numeric", "tilt")]}
NODES = [zigbee_node("0x1", "Awning", COVER), zigbee_node("0x2", "Blind", COVER)]
AWNING_ONLY = [
    {"devices": {"0x1": {"invert_cover": True}}},
    {"device_options": {"invert_cover": True}, "devices": {"0x2": {"invert_cover": False}}},
]


async def payload_for(bench, name, **change):
    [message] = (await bench.apply(bench.order(name, **change))).messages
    return json.loads(message.payload)


@pytest.mark.parametrize("config", AWNING_ONLY)
async def test_an_inverted_cover_is_read_and_set_the_other_way_round(broker, config):
    async with bench_on(broker.address) as bench:
        await bench.publish("zigbee2mqtt/bridge/devices", NODES)
        await bench.publish("zigbee2mqtt/bridge/info", {"config": config})
        for name in ("Awning", "Blind"):
            await bench.publish(f"zigbee2mqtt/{name}", {"position": 100, "tilt": 10})
        assert bench.state("Awning") == {"position": 0, "motion": "closed", "tilt": 90}
        assert bench.state("Blind") == {"position": 100, "motion": "open", "tilt": 10}
        bench.answer("zigbee2mqtt/Awning/set", ("zigbee2mqtt/Awning", {"position": 0}))
        delivery = await bench.apply(bench.order("Awning", motion="open"))
        assert (delivery.messages[0].payload, delivery.outcomes[0].status) == ('{"state": "OPEN"}', Status.DONE)
        assert await payload_for(bench, "Awning", position=100) == {"position": 0}


@pytest.mark.parametrize(("own_options", "position"), [({}, 30), ({"invert_cover": True}, 70)])
async def test_a_group_follows_its_own_option(broker, own_options, position):
    async with bench_on(broker.address) as bench:
        await bench.publish("zigbee2mqtt/bridge/info", {"config": AWNING_ONLY[0] | {"groups": {"5": own_options}}})
        await bench.publish("zigbee2mqtt/bridge/devices", NODES)
        await bench.publish("zigbee2mqtt/bridge/groups", [zigbee_group(5, "Shades", "0x1", "0x2")])
        bench.answer("zigbee2mqtt/Shades/set", ("zigbee2mqtt/Shades", {"position": position}))
        assert await payload_for(bench, "Shades", position=30) == {"position": position}
