"""One connection to the broker, run by the asyncio loop. It is never reopened, so nothing in it can go out late."""

import asyncio
import logging
import socket
import struct
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from paho.mqtt.client import MQTTMessage
from paho.mqtt.reasoncodes import ReasonCode

from housecall_devices import limits
from housecall_devices.link.client import Client
from housecall_devices.orders import Message, Problem

log = logging.getLogger(__name__)

_LOGIN_REFUSALS = ("Bad user name or password", "Not authorized")
_PACKETS_AT_A_TIME = 100
# A broker answers a subscription after all that came before it, and even if its ACL forbids the topic.
_ROUND_TRIP_FILTER = "housecall/round-trip"
_ASK_AGAIN_SECONDS = 1
# In ticks of a second. Ticks stand still while this process does, so its own pauses are not blamed on the broker.
_PING_EVERY, _MOST_SILENT = 3, 8


@dataclass(frozen=True, slots=True)
class Incoming:
    topic: str
    payload: bytes
    retained: bool
    arrived: float = 0  # by `time.monotonic`. Behind a backlog, when that began: it may have waited so long


class Connection:
    def __init__(self, client: Client, on_message: Callable[[Incoming], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._client = client
        self._socket = cast(socket.socket, client.socket())
        self._descriptor = self._socket.fileno()
        self._on_message = on_message
        self._round_trips: dict[int | None, asyncio.Future[None]] = {}
        self._subscribing: dict[int | None, Sequence[str]] = {}
        self._arrived: deque[Incoming] = deque()
        self._reading_since: float | None = None
        self.accepted: asyncio.Future[None] = self._loop.create_future()
        self.ended: asyncio.Future[tuple[Problem, str]] = self._loop.create_future()
        client.on_connect = self._connected
        client.on_message = self._received
        client.on_subscribe = self._subscribed
        client.on_socket_close = lambda *_: self._end("unreachable", "the connection was lost")
        self._loop.add_reader(self._descriptor, self._read)
        self._tick(1, 0, 0)

    @property
    def is_open(self) -> bool:
        return self.accepted.done() and not self.ended.done()

    @property
    def bytes_read(self) -> int:
        return self._client.bytes_read

    def publish(self, message: Message, retain: bool) -> bool:
        self._client.publish(message.topic, message.payload, qos=0, retain=retain)
        self._finish_writing()
        return self.is_open

    def subscribe(self, filters: Sequence[str]) -> None:
        self._subscribing[self._client.subscribe([(topic, 0) for topic in filters])[1]] = filters
        self._finish_writing()

    def unsubscribe(self, topic_filter: str) -> None:
        self._client.unsubscribe(topic_filter)
        self._finish_writing()

    async def round_trip(self) -> bool:
        """Waits until the broker has dealt with all that was sent so far. False if the connection ends first."""
        answered: asyncio.Future[Any] = self._loop.create_future()
        while not answered.done() and self.is_open:  # a broker whose queue is full drops its answer too
            self._round_trips[self._client.subscribe(_ROUND_TRIP_FILTER)[1]] = answered
            self._finish_writing()
            await asyncio.wait((answered, self.ended), timeout=_ASK_AGAIN_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        return answered.done()

    def close(self) -> None:
        if not self.ended.done():
            self._client.disconnect()
            self._end("unreachable", "the connection was closed")
            self._socket.close()

    def abort(self, problem: Problem, why: str) -> None:
        """Also discards what the kernel has not delivered, which it would send whenever the network came back."""
        if not self.ended.done():
            self._end(problem, why)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self._socket.close()

    def _end(self, problem: Problem, why: str) -> None:
        if not self.ended.done():
            self._loop.remove_reader(self._descriptor)
            self._loop.remove_writer(self._descriptor)
            self.ended.set_result((problem, why))

    def _tick(self, count: int, bytes_before: int, silent: int) -> None:
        silent = silent + 1 if self.bytes_read == bytes_before else 0
        if silent >= _MOST_SILENT:
            self.abort("unreachable", "it has stopped answering")
        if not self.ended.done():
            if count % _PING_EVERY == 0:
                self._client.ping()
                self._finish_writing()
            self._loop.call_later(1, self._tick, count + 1, self.bytes_read, silent)

    def _read(self) -> None:
        self._reading_since = self._reading_since or time.monotonic()
        for _ in range(_PACKETS_AT_A_TIME):
            if self.ended.done():
                return
            try:
                self._client.loop_read()
            except (ValueError, KeyError, struct.error):
                self.abort("unreachable", "what answers there does not speak MQTT")
            while self._arrived:  # outside paho's callback, in which nothing can be written at once
                self._on_message(self._arrived.popleft())
            if self._client.drained:
                self._reading_since = None
                break
        else:
            self._loop.call_soon(self._read)  # TLS may hold more than the socket shows
        # By default mosquitto holds its next message back until we acknowledge, which Linux delays by 40 ms.
        with suppress(OSError, AttributeError):
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        self._finish_writing()

    def _finish_writing(self) -> None:
        if not self.ended.done() and self._client.want_write():
            self._loop.add_writer(self._descriptor, self._write)

    def _write(self) -> None:
        self._loop.remove_writer(self._descriptor)
        self._client.loop_write()
        self._finish_writing()

    def _connected(self, _client: Any, _data: Any, _flags: Any, reason: ReasonCode, _properties: Any) -> None:
        if reason.is_failure:
            self._end("refused_login" if str(reason) in _LOGIN_REFUSALS else "unreachable", str(reason).lower())
        elif not self.accepted.done():
            self.accepted.set_result(None)

    def _received(self, _client: Any, _data: Any, message: MQTTMessage) -> None:
        if self._client.is_oversized:
            log.warning("Ignored a message of over %d bytes on %r", limits.MESSAGE_BYTES, message.topic)
        else:
            arrived = self._reading_since or time.monotonic()
            self._arrived.append(Incoming(message.topic, bytes(message.payload), bool(message.retain), arrived))

    def _subscribed(self, _client: Any, _data: Any, mid: int, reasons: list[ReasonCode], _properties: Any) -> None:
        if (answered := self._round_trips.pop(mid, None)) and not answered.done():
            answered.set_result(None)
        filters = zip(self._subscribing.pop(mid, ()), reasons, strict=False)
        if refused := [topic for topic, reason in filters if reason.is_failure]:
            log.warning("The broker does not allow reading %d topics, such as %r", len(refused), refused[0])
