"""One connection to Home Assistant. It is never reopened, so nothing in it can go out late."""

import asyncio
import json
import logging
import socket
import struct
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import aiohttp

from housecall_devices import limits
from housecall_devices.link.link import LAST_LOOK_SECONDS
from housecall_devices.orders import Problem
from housecall_devices.protocols.protocol import explain
from housecall_devices.tls import tls_context

log = logging.getLogger(__name__)

CONNECT_SECONDS = 5
# In ticks of a second, which stand still while this process does. A message counts only once it is whole.
_PING_EVERY, _MOST_SILENT, _MOST_SILENT_WHILE_LOADING = 5, 15, 60
_SILENT = "it has stopped answering"


class HubFault(Exception):
    """The connection could not be made, or has ended."""

    def __init__(self, problem: Problem, why: str) -> None:
        super().__init__(why)
        self.problem: Problem = problem


class CommandRefused(Exception):
    def __init__(self, code: object, why: object) -> None:
        super().__init__(why)
        self.code = code


class HubConnection:
    def __init__(self, websocket: aiohttp.ClientWebSocketResponse) -> None:
        self._websocket = websocket
        self._loop = asyncio.get_running_loop()
        self._last_id = 0
        self._outgoing: asyncio.Queue[str] = asyncio.Queue()
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._subscribers: dict[int, Callable[[Any], None]] = {}
        self._heard = self._loads = 0
        self.ended: asyncio.Future[HubFault] = self._loop.create_future()

    @property
    def is_open(self) -> bool:
        return not self.ended.done()

    def send(self, command: Mapping[str, Any], on_event: Callable[[Any], None] | None = None) -> asyncio.Future[Any]:
        """Its result, which raises `CommandRefused` or `HubFault`."""
        answer = self._loop.create_future()
        number = self._last_id = self._last_id + 1
        answer.add_done_callback(lambda _: answer.cancelled() or answer.exception())  # it need not be awaited
        if not self.is_open:
            answer.set_exception(self.ended.result())
            return answer
        self._answers[number] = answer
        if on_event:
            self._subscribers[number] = on_event
        self._outgoing.put_nowait(json.dumps({"id": number, **command}))
        return answer

    def subscribe(self, command: Mapping[str, Any], on_event: Callable[[Any], None]) -> Callable[[], None]:
        """Returns what ends it."""
        self.send(command, on_event)
        number = self._last_id

        def unsubscribe() -> None:
            self._subscribers.pop(number, None)
            self.send({"type": "unsubscribe_events", "subscription": number})

        return unsubscribe

    async def load(self, command: Mapping[str, Any], on_event: Callable[[Any], None] | None = None) -> Any:
        """As `send`, for an answer so large that it may hold up all others."""
        self._loads += 1
        try:
            answer = await self.send(command, on_event)
            if on_event:
                await self.send({"type": "ping"})  # a subscription's first event follows its result
            return answer
        finally:
            self._loads -= 1

    async def confirm(self, timeout: float) -> bool:
        heard = self._heard
        await asyncio.wait([pong := self.send({"type": "ping"})], timeout=timeout)
        if not pong.done():
            await asyncio.sleep(LAST_LOOK_SECONDS)
        if self._heard == heard and not self._loads:
            self.abort(_SILENT)
        return self.is_open or (pong.done() and not pong.exception())

    def abort(self, why: str) -> None:
        """Also discards what the kernel has not delivered, which it would send whenever the network came back."""
        if not self.is_open:
            return
        self.ended.set_result(fault := HubFault("unreachable", why))
        with suppress(OSError):
            if own := self._websocket.get_extra_info("socket"):
                own.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        for answer in self._answers.values():
            if not answer.done():
                answer.set_exception(fault)

    async def read(self) -> None:
        why = "the connection was lost"
        try:
            while self.is_open and (message := await _receive(self._websocket)) is not None:
                self._heard += 1
                self._dispatch(message)
        except HubFault as fault:
            why = str(fault)
        finally:
            self.abort(why)

    async def write(self) -> None:
        with suppress(aiohttp.ClientError, OSError):
            while (text := await self._outgoing.get()) and self.is_open:
                await self._websocket.send_str(text)
        self.abort("the connection was lost")

    async def watch(self) -> None:
        silent = 0
        while self.is_open:
            heard = self._heard
            await asyncio.sleep(1)
            silent = silent + 1 if self._heard == heard else 0
            if silent >= (_MOST_SILENT_WHILE_LOADING if self._loads else _MOST_SILENT):
                self.abort(_SILENT)
            elif silent == _PING_EVERY:
                self.send({"type": "ping"})

    def _dispatch(self, message: dict[str, Any]) -> None:
        if not isinstance(number := message.get("id"), int):
            return
        if message.get("type") == "event" and number in self._subscribers:
            try:
                self._subscribers[number](message["event"])
            except Exception as error:
                log.warning("Could not use an event from Home Assistant: %.200r", error)
        elif (answer := self._answers.pop(number, None)) and not answer.done():
            if message.get("success", True):
                answer.set_result(message.get("result"))
            else:
                refusal = message["error"] if isinstance(message.get("error"), dict) else {}
                answer.set_exception(CommandRefused(refusal.get("code"), refusal.get("message")))


@asynccontextmanager
async def connect(url: str, token: str, ca_file: Path | None) -> AsyncIterator[HubConnection]:
    """Raises `HubFault`."""
    async with aiohttp.ClientSession() as session:
        connection = HubConnection(await _log_in(session, url, token, ca_file))
        tasks = [asyncio.create_task(job) for job in (connection.read(), connection.write(), connection.watch())]
        try:
            yield connection
        finally:
            connection.abort("the connection was closed")
            for task in tasks:
                task.cancel()


async def _log_in(
    session: aiohttp.ClientSession, url: str, token: str, ca_file: Path | None
) -> aiohttp.ClientWebSocketResponse:
    try:
        trust = await asyncio.to_thread(tls_context, ca_file) if ca_file else True
    except OSError:
        raise HubFault("tls", f"no certificate can be read from {ca_file}") from None
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            websocket = await session.ws_connect(f"{url}/api/websocket", ssl=trust, max_msg_size=limits.HUB_BYTES)
            if (await _receive(websocket) or {}).get("type") != "auth_required":
                raise HubFault("unreachable", "what answers there is not Home Assistant")
            if not token:
                raise HubFault("refused_login", "there is none")
            await websocket.send_json({"type": "auth", "access_token": token})
            verdict = (await _receive(websocket) or {}).get("type")
    except TimeoutError:
        raise HubFault("unreachable", "it does not answer") from None
    except aiohttp.WSServerHandshakeError as error:
        likely = "it may have banned this machine" if error.status == 403 else "that is not Home Assistant's answer"
        raise HubFault("unreachable", f"HTTP {error.status}: {likely}") from None
    except aiohttp.ClientConnectorCertificateError as error:
        why = getattr(error.certificate_error, "verify_message", "").rstrip(".")
        raise HubFault("tls", f"its certificate is not trusted: {why}") from None
    except aiohttp.ClientConnectorSSLError as error:
        is_plain = getattr(error.os_error, "reason", None) in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE")
        raise HubFault("tls", "it speaks plain http" if is_plain else explain(error.os_error)) from None
    except aiohttp.ServerDisconnectedError:
        hint = ", as it would if it expects https" if url.startswith("http:") else ""
        raise HubFault("unreachable", f"it hung up{hint}") from None
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise HubFault("unreachable", explain(error)) from None
    if verdict == "auth_invalid":
        raise HubFault("refused_login", "it is wrong, or was revoked")
    if verdict != "auth_ok":
        raise HubFault("unreachable", "the connection was lost")
    return websocket


async def _receive(websocket: aiohttp.ClientWebSocketResponse) -> dict[str, Any] | None:
    """None at the end."""
    message = await websocket.receive()
    if getattr(message.data, "code", None) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG:
        raise HubFault("unreachable", f"it sent a message of over {limits.HUB_BYTES // 2**20} MiB")
    if message.type is not aiohttp.WSMsgType.TEXT:
        return None
    with suppress(ValueError, RecursionError):
        if isinstance(table := json.loads(message.data), dict):
            return table
    raise HubFault("unreachable", "it sent something that is not its protocol")
