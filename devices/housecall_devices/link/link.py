"""A link to the broker that mends itself."""

import asyncio
import logging
import ssl
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Self

from paho.mqtt.matcher import MQTTMatcher

from housecall_devices.link.client import CONNECT_SECONDS, open_client
from housecall_devices.link.connection import Connection, Incoming
from housecall_devices.orders import Message, Problem
from housecall_devices.settings.broker import BrokerSettings

log = logging.getLogger(__name__)

Handler = Callable[[Incoming], None]

_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 0.1, 2.0
_STEADY_SECONDS = 5
LAST_LOOK_SECONDS = 0.01  # if it was this process that stood still, the answer lies unread
_QUEUE_LENGTH = 1000  # mosquitto's default. It silently drops the retained messages that do not fit
_FILTERS_AT_A_TIME = 250
_TOO_MANY = "%s holds over %d messages. If devices are missing, raise max_queued_messages in mosquitto.conf."
_ADVICE: dict[Problem, str] = {
    "unreachable": "Cannot reach the MQTT broker at %s (%s). Check that it is running, and broker.address.",
    "refused_login": "The MQTT broker at %s refused the login (%s). Check broker.username and broker.password.",
    "tls": "TLS with the MQTT broker at %s failed (%s). Check its port and broker.ca_file.",
}


class Link:
    def __init__(self, settings: BrokerSettings, client_id: str, will: Message | None = None) -> None:
        self.settings = settings
        self.problem: Problem | None = None
        self.fault: str | None = None  # the problem in words, with what to do about it
        self._client_id = client_id
        self._will = will
        self._connection: Connection | None = None
        self._handlers: dict[str, list[Handler]] = {}
        self._wildcards = MQTTMatcher()  # type: ignore[no-untyped-call]
        self._unsent: dict[str, None] = {}  # filters, in order
        self._parts: dict[str, Sequence[str]] = {}
        self._retained_count = 0
        self._subscriber: asyncio.Task[None] | None = None
        self._on_connect: list[Callable[[], object]] = []
        self._on_disconnect: list[Callable[[], object]] = []
        self._attempted = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._keeper = asyncio.create_task(self._keep_connected())
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [task for task in (self._keeper, self._subscriber) if task]
        for task in tasks:
            task.cancel()
        if self._connection:
            self._connection.close()
        await asyncio.wait(tasks)

    @property
    def connected(self) -> bool:
        return self._connection is not None and self._connection.is_open

    async def wait_connected(self, timeout: float | None) -> bool:
        """Returns early, with False, if the last attempt failed."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):  # in Python 3.11, `wait_for` can swallow a cancellation
                await self._attempted.wait()
        return self.connected

    def on_connect(self, callback: Callable[[], object]) -> None:
        """Calls back after each connection, and at once if there is one."""
        self._on_connect.append(callback)
        if self.connected:
            callback()

    def on_disconnect(self, callback: Callable[[], object]) -> None:
        self._on_disconnect.append(callback)

    def subscribe(self, topic_filter: str, handler: Handler, parts: Sequence[str] = ()) -> None:
        """`parts` are narrower filters, for reading its retained messages in turns if there are too many at once."""
        if parts:
            self._parts[topic_filter] = parts
        handlers = self._handlers.setdefault(topic_filter, [])
        handlers.append(handler)
        if _has_wildcard(topic_filter):
            self._wildcards[topic_filter] = handlers
        self._unsent[topic_filter] = None
        self._start_subscribing()

    def unsubscribe(self, topic_filter: str, handler: Handler) -> None:
        self._handlers[topic_filter].remove(handler)
        if self._handlers[topic_filter]:
            return
        del self._handlers[topic_filter]
        self._unsent.pop(topic_filter, None)
        if _has_wildcard(topic_filter):
            del self._wildcards[topic_filter]  # type: ignore[no-untyped-call]
        if self._connection and self.connected:
            self._connection.unsubscribe(topic_filter)

    def publish(self, message: Message, retain: bool = False) -> bool:
        """Sends at once or not at all."""
        try:
            return self._connection is not None and self.connected and self._connection.publish(message, retain)
        except ValueError as error:
            log.warning("Cannot publish on %r: %s", message.topic, error)
            return False

    async def flush(self, timeout: float) -> bool:
        """Whether the broker has all that was published, and has sent what it retains for every subscription."""
        connection = self._connection
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while connection and await connection.round_trip():
                    if not self._subscriber or self._subscriber.done():
                        return True
                    await asyncio.wait([self._subscriber])
        return False

    async def confirm(self, timeout: float) -> bool:
        """Whether the link carried what was just published. A dead one is dropped, so that nothing arrives late."""
        if not (connection := self._connection):
            return False
        heard = connection.bytes_read
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                return await connection.round_trip()
        await asyncio.sleep(LAST_LOOK_SECONDS)
        if connection.bytes_read == heard:
            connection.abort("unreachable", "it has stopped answering")
        return connection.is_open

    async def _keep_connected(self) -> None:
        clock, delay = asyncio.get_running_loop().time, _FIRST_RETRY_SECONDS
        while True:
            started = clock()
            problem, why = await self._connect_and_serve()
            if problem != self.problem:
                self.fault = _ADVICE[problem] % (f"{self.settings.host}:{self.settings.port}", why)
                log.warning("%s", self.fault)
            self.problem = problem
            self._attempted.set()
            steady = clock() - started > _STEADY_SECONDS
            delay = _FIRST_RETRY_SECONDS if steady else min(delay * 2, _LONGEST_RETRY_SECONDS)
            await asyncio.sleep(delay)

    async def _connect_and_serve(self) -> tuple[Problem, str]:
        try:
            client = await open_client(self.settings, self._client_id, self._will)
        except (OSError, ValueError) as error:
            in_handshake = self.settings.uses_tls and isinstance(error, ConnectionResetError)
            return "tls" if isinstance(error, ssl.SSLError) or in_handshake else "unreachable", str(error)
        connection = self._connection = Connection(client, self._dispatch)
        either = (connection.accepted, connection.ended)
        await asyncio.wait(either, timeout=CONNECT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if not connection.is_open:
            connection.abort("unreachable", "it does not answer")
            return connection.ended.result()
        if self.problem:
            log.info("Connected to the MQTT broker at %s:%d", self.settings.host, self.settings.port)
        self.problem = self.fault = None
        self._unsent, self._subscriber = dict.fromkeys(self._handlers), None
        self._start_subscribing()
        self._attempted.set()
        _call_each(self._on_connect)
        ending = await asyncio.shield(connection.ended)
        _call_each(self._on_disconnect)
        return ending

    def _start_subscribing(self) -> None:
        if self._connection and self.connected and (not self._subscriber or self._subscriber.done()):
            self._subscriber = asyncio.create_task(self._send_subscriptions(self._connection))

    async def _send_subscriptions(self, connection: Connection) -> None:
        while self._unsent and connection.is_open:
            batch = list(islice(self._unsent, _FILTERS_AT_A_TIME))
            for topic_filter in batch:
                del self._unsent[topic_filter]
            if not await self._read_retained(connection, batch):
                await self._read_in_turns(connection, batch)

    async def _read_retained(self, connection: Connection, filters: Sequence[str]) -> bool:
        """False if so many messages came that the broker may have dropped others."""
        before = self._retained_count
        if filters and connection.is_open:
            connection.subscribe(filters)
            await connection.round_trip()
        return self._retained_count - before < _QUEUE_LENGTH

    async def _read_in_turns(self, connection: Connection, filters: Sequence[str]) -> None:
        await self._read_retained(connection, [each for each in filters if not _has_wildcard(each)])
        for topic_filter in filter(_has_wildcard, filters):
            for part in self._parts.get(topic_filter, [topic_filter]):
                if not await self._read_retained(connection, [part]):
                    log.warning(_TOO_MANY, part, _QUEUE_LENGTH)
                if part not in self._handlers and connection.is_open:
                    connection.unsubscribe(part)

    def _dispatch(self, incoming: Incoming) -> None:
        self._retained_count += incoming.retained
        matches = (self._handlers.get(incoming.topic, ()), *self._wildcards.iter_match(incoming.topic))  # type: ignore[no-untyped-call]
        for handler in [handler for handlers in matches for handler in handlers]:
            try:
                handler(incoming)
            except Exception as error:
                log.warning("Could not use a message on %.200r: %.200r", incoming.topic, error)


def _has_wildcard(topic_filter: str) -> bool:
    return "+" in topic_filter or "#" in topic_filter


def _call_each(callbacks: list[Callable[[], object]]) -> None:
    for callback in callbacks:
        try:
            callback()
        except Exception:
            log.exception("A callback of the broker link failed")
