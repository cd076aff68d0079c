"""What the contract test of backends needs to know of each."""

import asyncio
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
    away: Callable  # within `with away()`, the server cannot be reached. It keeps the device's state


@asynccontextmanager
async def mqtt_rig(request):
    plug = DeclaredDevice.model_validate({"name": "Plug", "kind": "switch", "topic": "set", "state_topic": "state"})
    folder = request.getfixturevalue("tmp_path") / "second broker"
    folder.mkdir()

    async def put(state):
        device.publish(Message("state", "ON" if state[Trait.POWER] else "OFF"), retain=True)
        assert await device.flush(30)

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
            yield Rig(backend, "Plug", {Trait.POWER: False}, {Trait.POWER: True}, put, cable.cut)


@asynccontextmanager
async def mpd_rig(request):
    from housecall.music.mpd.backend import MpdBackend
    from housecall.settings.music import PlayerSettings

    mpd = request.getfixturevalue("mpd")

    async def put(state):
        await asyncio.to_thread(mpd.run, "setvol", state[Trait.VOLUME])

    await put({Trait.VOLUME: 60})
    with Cable(mpd.port) as cable:
        async with MpdBackend(PlayerSettings(name="Stereo", mpd=cable.address), {}).opened() as backend:
            yield Rig(backend, "Stereo", {Trait.VOLUME: 60}, {Trait.VOLUME: 25}, put, cable.cut)
