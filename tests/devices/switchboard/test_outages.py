import asyncio
import json
from contextlib import asynccontextmanager, suppress

from housecall_devices.backends.mqtt import MqttBackend
from housecall_devices.link import Link
from housecall_devices.orders import Status
from housecall_devices.settings import BrokerSettings
from housecall_devices.switchboard import Switchboard
from tests.support.mosquitto import Mosquitto, Spy
from tests.support.processes import eventually
from tests.support.switchboard import bench_on, entity


async def test_after_a_broker_restart_states_resume_and_a_failed_command_is_not_replayed(broker):
    async with bench_on(broker.address) as bench:
        await bench.publish(*entity("lock", "x", "Door"))
        await bench.publish("x/state", "LOCKED")
        broker.stop()
        await eventually(lambda: not bench.link.connected)
        delivery = await bench.board.apply([bench.order("Door", locked=False)])
        assert (delivery.messages, delivery.outcomes[0].status) == ((), Status.NOT_SENT)
        assert bench.state("Door") == {}
        broker.start()
        spy = Spy(broker.port)  # before the loop runs again, so it sees all that the link sends
        await eventually(lambda: bench.link.connected and bench.other.connected)
        assert await bench.board.ready()
        await bench.publish("x/state", "LOCKED")
        assert bench.state("Door") == {"locked": True}
        spy.wait_for("x/state")
        spy.close()
        assert spy.payloads("x/set") == []


@asynccontextmanager
async def cable_to(port):
    """A proxy that, while its event is clear, drops everything without hanging up."""
    plugged_in = asyncio.Event()
    plugged_in.set()

    async def pump(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                if plugged_in.is_set():
                    writer.write(data)
        writer.close()

    async def serve(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", plugged_in


async def test_a_command_into_a_silently_dead_link_is_not_called_sent(broker):
    bell = {"name": "Bell", "kind": "button", "topic": "bell"}
    async with (
        cable_to(broker.port) as (address, plugged_in),
        bench_on(broker.address, through=address, wait_seconds=1, devices=[bell]) as bench,
    ):
        plugged_in.clear()
        delivery = await bench.apply(bench.order("Bell", trigger=True))
        assert (delivery.messages, delivery.outcomes[0].status) == ((), Status.IN_DOUBT)
        assert not bench.link.connected
        plugged_in.set()
        await eventually(lambda: bench.link.connected)
        assert await bench.status("Bell", trigger=True) is Status.UNCONFIRMED
        assert await bench.other.flush(30)
        assert [message.topic for message in bench.seen] == ["bell"]


async def test_thousands_of_retained_messages_pass_mosquittos_default_queue(tmp_path):
    count, platforms = 2400, ("switch", "light", "sensor", "binary_sensor")
    padding = "x" * 8000  # so that the kernel's buffers cannot take what the queue does not
    with Mosquitto(tmp_path, "allow_anonymous true\nmax_queued_messages 1000") as broker:
        sender = Spy(broker.port)
        sender.client.unsubscribe("#")
        for number in range(count):
            topic, config = entity(platforms[number % 4], f"s{number}", f"Thing {number}", icon=padding)
            sender.client.publish(topic, json.dumps(config), retain=True)
            sender.client.publish(f"s{number}/state", "ON", retain=True)
        sender.publish("last", "")
        sender.close()
        async with Link(BrokerSettings(address=broker.address), "under-test") as link:
            board = Switchboard([MqttBackend(link)])
            assert await board.ready()
            assert len([device for device in board.home.devices if board.home.state(device)]) == count
