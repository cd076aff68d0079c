"""Making a paho client and opening its socket."""

import asyncio
import socket
import threading
from contextlib import suppress

import paho.mqtt.client as mqtt
from paho.mqtt.enums import CallbackAPIVersion

from housecall_devices import limits
from housecall_devices.orders import Message
from housecall_devices.settings.broker import BrokerSettings
from housecall_devices.tls import tls_context

CONNECT_SECONDS = 4
_KEEPALIVE_SECONDS = 10  # the broker gives up on a frozen daemon after 15 s, before what it missed is too old to run
_CHUNK_BYTES = 2**18
_LONGEST_HEADER = 2**16 + 4


class Client(mqtt.Client):
    """paho buffers a message of any size, and MQTT 3.1.1 cannot tell the broker a limit. This one keeps to ours."""

    drained = False
    bytes_read = 0

    @property
    def is_oversized(self) -> bool:
        return self._in_packet["remaining_length"] > limits.MESSAGE_BYTES

    def ping(self) -> None:
        self._send_pingreq()

    def _sock_recv(self, bufsize: int) -> bytes:
        if self.is_oversized:
            del self._in_packet["packet"][_LONGEST_HEADER:]
        self.drained = True  # and stays so if there is nothing to read, which raises
        data = super()._sock_recv(min(bufsize, _CHUNK_BYTES))
        self.drained = not data
        self.bytes_read += len(data)
        return data


def _connect(settings: BrokerSettings, client_id: str, will: Message | None) -> Client:
    client = Client(CallbackAPIVersion.VERSION2, client_id=client_id, reconnect_on_failure=False)
    client.connect_timeout = CONNECT_SECONDS
    if settings.username:
        client.username_pw_set(settings.username, settings.password.get_secret_value() if settings.password else None)
    if settings.uses_tls:
        context = tls_context(settings.ca_file)
        if settings.cert_file:
            context.load_cert_chain(settings.cert_file, settings.key_file, password="")  # never prompt for one
        client.tls_set_context(context)
    if will:
        client.will_set(will.topic, will.payload, retain=True)
    client.connect(settings.host, settings.port, _KEEPALIVE_SECONDS)
    if not isinstance(opened := client.socket(), socket.socket):
        raise ConnectionError("the broker closed the connection")
    opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return client


async def open_client(settings: BrokerSettings, client_id: str, will: Message | None) -> Client:
    """Looking a name up and shaking hands both block, so they run on a thread that nothing has to wait for."""
    loop = asyncio.get_running_loop()
    opened: asyncio.Future[Client] = loop.create_future()

    def deliver(result: Client | Exception) -> None:
        if isinstance(result, Client) and opened.cancelled():
            result.disconnect()
        elif isinstance(result, Client):
            opened.set_result(result)
        elif not opened.cancelled():
            opened.set_exception(result)

    def work() -> None:
        result: Client | Exception
        try:
            result = _connect(settings, client_id, will)
        except (OSError, ValueError) as error:
            result = error
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(deliver, result)

    threading.Thread(target=work, name="mqtt-connect", daemon=True).start()
    return await opened
