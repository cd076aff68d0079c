"""What the contract test of backends needs to know of each."""

from collections.abc import Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from housecall_devices.backends.mqtt import MqttBackend
from housecall_devices.device import Trait
from housecall_devices.link import Link
from housecall_devices.orders import Message
from housecall_devices.settings import BrokerSettings, DeclaredDevice
from tests.support.faults import Cable
from tests.support.mosquitto import Mosquitto


@dataclass
class Rig:
    backend: object
    device_name: str
    first: dict  # some of that device's state, as it begins
    second: dict  # another, which it can be ordered to and then reports
    put: Callable  # `await put(state)` changes the device behind the backend's back
    away: Callable  # within `async with away()`, the server cannot be reached. It keeps the device's state


@asynccontextmanager
async def mqtt_rig(request):
    plug = DeclaredDevice.model_validate({"name": "Plug", "kind": "switch", "topic": "set", "state_topic": "state"})
    folder = request.getfixturevalue("tmp_path") / "second broker"
    folder.mkdir()

    async def put(state):
        device.publish(Message("state", "ON" if state[Trait.POWER] else "OFF"), retain=True)
        assert await device.flush(30)

    @asynccontextmanager
    async def away():
        with cable.cut():
            yield

    with Mosquitto(folder) as broker, Cable(broker.port) as cable:
        async with (
            Link(BrokerSettings(address=broker.address), "device") as device,
            Link(BrokerSettings(address=cable.address), "backend") as link,
        ):
            device.subscribe("set", lambda order: device.publish(Message("state", order.payload.decode()), retain=True))
            assert await device.wait_connected(30)
            await put({Trait.POWER: False})
            backend = MqttBackend(link, [plug])
            backend.name = "second broker"
            yield Rig(backend, "Plug", {Trait.POWER: False}, {Trait.POWER: True}, put, away)
