"""Each file in config/devices is loaded, and its device driven through a real broker."""

import json
import tomllib
from pathlib import Path

import pytest

from housecall.settings.root import Settings
from housecall_devices.device import Kind
from housecall_devices.orders import Status
from tests.support.switchboard import bench_on, entity

EXAMPLES = Path(__file__).parents[2] / "config" / "devices"
SHELLY_ON = {"id": 1, "src": "housecall", "method": "Switch.Set", "params": {"id": 0, "on": True}}
PAGE = {"url": 'https://example.org/?q="a"'}

# The file, the device, the change, the messages for it, and what the device then reports.
CASES = [
    (
        "zigbee2mqtt-bulb",
        "Desk lamp",
        {"power": True, "brightness": 60},
        [("zigbee2mqtt/desk_lamp/set", '{"state": "ON", "brightness": 152}')],
        [("zigbee2mqtt/desk_lamp", {"state": "ON", "brightness": 152})],
    ),
    (
        "zigbee2mqtt-bulb",
        "Desk lamp",
        {"power": True, "kelvin": 2700},
        [("zigbee2mqtt/desk_lamp/set", '{"state": "ON", "color_temp": 370}')],
        [("zigbee2mqtt/desk_lamp", {"state": "ON", "color_temp": 370})],
    ),
    ("tasmota-plug", "Kettle", {"power": False}, [("cmnd/kettle/POWER", "OFF")], [("stat/kettle/POWER", "OFF")]),
    ("wled", "Shelf lights", {"power": False}, [("wled/shelf/api", '{"on": false}')], [("wled/shelf/g", "0")]),
    (
        "wled",
        "Shelf lights",
        {"power": True, "brightness": 50, "color": (255, 128, 0)},
        [("wled/shelf/api", '{"on": true, "bri": 128}'), ("wled/shelf/col", "#FF8000")],
        [("wled/shelf/g", "128"), ("wled/shelf/c", "#FF8000")],
    ),
    (
        "shelly-relay",
        "Porch light",
        {"power": True},
        [("shelly-porch/rpc", json.dumps(SHELLY_ON))],
        [("shelly-porch/status/switch:0", {"output": True})],
    ),
    ("servo", "Camera", {"angle": 67.5}, [("servo/camera/set", "67.5")], [("servo/camera/angle", "68")]),
    ("servo", "Turntable", {"turn": -135.0}, [("turntable/command", '{"direction": "left", "degrees": 135}')], []),
    ("screen", "Kitchen screen", PAGE, [("housecall/browser", json.dumps(PAGE))], [("housecall/browser/opened", PAGE)]),
]


def load(name):
    return Settings(**tomllib.loads((EXAMPLES / f"{name}.toml").read_text(encoding="utf-8")))


def test_every_example_is_tried():
    assert {path.stem for path in EXAMPLES.iterdir()} == {case[0] for case in CASES} | {"overrides-and-floors"}


@pytest.mark.parametrize(("example", "name", "change", "messages", "reports"), CASES, ids=[case[1] for case in CASES])
async def test_example_drives_its_device(broker, example, name, change, messages, reports):
    async with bench_on(broker.address, devices=load(example).devices) as bench:
        bench.answer(messages[-1][0], *reports)
        delivery = await bench.apply(bench.order(name, **change))
    assert [(message.topic, message.payload) for message in delivery.messages] == messages
    assert delivery.outcomes[0].status is (Status.DONE if reports else Status.UNCONFIRMED)


@pytest.mark.parametrize(
    ("example", "topic", "payload"),
    [
        ("zigbee2mqtt-bulb", "zigbee2mqtt/desk_lamp/availability", {"state": "offline"}),
        ("tasmota-plug", "tele/kettle/LWT", "Offline"),
        ("wled", "wled/shelf/status", "offline"),
        ("shelly-relay", "shelly-porch/online", "false"),
    ],
)
async def test_example_knows_when_its_device_is_offline(broker, example, topic, payload):
    async with bench_on(broker.address, devices=load(example).devices) as bench:
        await bench.publish(topic, payload)
        assert await bench.status(bench.names[0], power=True) is Status.OFFLINE


async def test_overrides_and_floors(broker):
    settings = load("overrides-and-floors")
    async with bench_on(broker.address, overrides=settings.overrides, floors=settings.floors) as bench:
        names = ["0x00158d0001a2b3c4", "plug_2", "Freezer plug", "My test rig", "TV", "Relay 1", "Sauna"]
        for number, name in enumerate(names):
            await bench.publish(*entity("switch", f"s{number}", name))
        assert bench.names == ["Bedside lamp", "Driveway", "Fairy lights", "Sauna", "TV"]
        assert (bench.device("Bedside lamp").room, bench.device("Bedside lamp").aliases) == (
            "Bedroom",
            ("night light",),
        )
        assert bench.device("Fairy lights").kind is Kind.LIGHT
        assert bench.device("Driveway").device_class == "gate"
        assert bench.device("TV").in_everything and bench.device("Sauna").confirm
        assert list(bench.home.floors["Upstairs"]) == ["Bedroom", "Bathroom"]
        assert {item.name for item in bench.board.skipped} == {"Freezer plug", "My test rig"}
