"""An MQTT broker inside this process, on a free port of loopback."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from housecall_devices.orders import Message
from housecall_devices.settings import BrokerSettings

_CONFIG = {
    "listeners": {"default": {"type": "external"}},
    "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
}


@asynccontextmanager
async def embedded_broker(retained: Iterable[Message] = ()) -> AsyncIterator[BrokerSettings]:
    from amqtt.broker import Broker

    for name in ("amqtt", "transitions"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    broker = Broker(_CONFIG)
    await broker.start()
    for message in retained:
        await broker.retain_message(None, message.topic, message.payload.encode(), 0)
    clients: dict[asyncio.Task[None], asyncio.StreamWriter] = {}

    def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(broker.stream_connected(reader, writer, "default"))
        clients[task] = writer
        task.add_done_callback(clients.pop)

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    try:
        yield BrokerSettings(address=f"127.0.0.1:{server.sockets[0].getsockname()[1]}")
    finally:
        server.close()
        for writer in clients.values():
            writer.close()
        if clients:
            await asyncio.wait(list(clients), timeout=1)
        await broker.shutdown()
