import logging

import pytest

from housecall.languages.language import load_language
from housecall_devices.backends.mqtt import MqttBackend
from housecall_devices.device import Kind, Trait
from housecall_devices.link import Link
from housecall_devices.orders import Order, Status
from housecall_devices.simulated.demo import demo_home
from housecall_devices.switchboard import Switchboard

VALUES = {
    **{Trait.BRIGHTNESS: 60, Trait.COLOR: (255, 0, 0), Trait.KELVIN: 2700, Trait.SPEED: 50, Trait.POSITION: 30},
    **{Trait.TARGET: 21.5, Trait.VALUE: 3, Trait.TURN: -22.5, Trait.URL: "https://example.org", Trait.LOCKED: False},
}


@pytest.mark.parametrize(
    ("language", "room", "here"), [("en", None, "Living Room"), ("zh", None, "客厅"), ("en", "Den", "Den")]
)
async def test_the_demo_has_every_kind_and_each_obeys(language, room, here, caplog):
    caplog.set_level(logging.INFO)
    changes = []
    async with (
        demo_home(load_language(language).data("demo"), room, lambda *change: changes.append(change)) as demo,
        Link(demo.broker, "t") as link,
    ):
        board = Switchboard([MqttBackend(link, demo.devices)], wait_seconds=20)
        assert await board.ready()
        devices = list(board.home.devices)
        assert demo.room == here
        assert {device.kind for device in devices} == set(Kind) - {Kind.PLAYER}
        assert {Kind.LIGHT, Kind.MOUNT, Kind.SCREEN} <= {device.kind for device in devices if device.room == here}
        assert all(device.name.isascii() == (language == "en") for device in devices)
        assert all(board.home.state(device) for device in devices if device.kind in (Kind.LIGHT, Kind.SENSOR))
        for device in devices:
            for trait, ability in device.abilities.items():
                for value in ability.choices or [VALUES.get(trait, True)] if ability.settable else ():
                    [outcome] = (await board.apply([Order(device, {trait: value})])).outcomes
                    assert outcome.status is (Status.DONE if ability.reported else Status.UNCONFIRMED), outcome
    assert {name for name, _ in changes} == {device.name for device in devices if "sensor" not in device.kind}
    assert [record.getMessage() for record in caplog.records if record.name != "asyncio"] == []
