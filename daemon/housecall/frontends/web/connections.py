"""One open page. Its first message has the token; it is then sent what changes, and may ask for things."""

import asyncio
import json
import logging
import time
from contextlib import suppress
from typing import Any

from aiohttp import WSMessage, WSMsgType, web

from housecall.errors import HousecallError
from housecall.frontends.daemon_view import DaemonView
from housecall.frontends.web.access import AccessControl
from housecall.frontends.web.actions import Actions
from housecall.frontends.web.feed import PageFeed
from housecall.frontends.web.push_to_talk import PushToTalk
from housecall.languages.language import phrase

log = logging.getLogger(__name__)

MOST_PAGES = 16
MOST_REQUESTS_AT_ONCE = 16
LONGEST_MESSAGE = 2**15
WRONG_TOKEN, TOO_MANY_PAGES = 4001, 4002  # as the code that a socket is closed with
_SECONDS_TO_GREET = 10
_HEARTBEAT_S = 30
_LATE_S = 10  # by then the page has told its user that it is cut off


class PageConnections:
    def __init__(self, view: DaemonView, access: AccessControl) -> None:
        self._view, self._access = view, access
        self._open: set[asyncio.Task[None]] = set()

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(heartbeat=_HEARTBEAT_S, max_msg_size=LONGEST_MESSAGE, compress=False, timeout=1)
        await socket.prepare(request)
        with suppress(TimeoutError, ConnectionError):
            greeting = _read(await asyncio.wait_for(socket.receive(), _SECONDS_TO_GREET))
            if not self._access.admits(greeting.get("token")):
                await socket.close(code=WRONG_TOKEN)
            elif len(self._open) >= MOST_PAGES:
                await socket.close(code=TOO_MANY_PAGES)
            else:
                self._open.add(connection := asyncio.create_task(PageConnection(self._view, socket).run()))
                connection.add_done_callback(self._open.discard)
                await connection
        return socket

    def end_all(self) -> None:
        for connection in self._open:
            connection.cancel()


class PageConnection:
    def __init__(self, view: DaemonView, socket: web.WebSocketResponse) -> None:
        self._socket, self._language = socket, view.assistant.language
        self._feed, self._actions = PageFeed(view, self._send), Actions(view)
        self._push_to_talk = PushToTalk(view, self._actions.conversation, self._send)
        self._under_way: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        feeding = asyncio.create_task(self._keep_current())
        try:
            async for message in self._socket:
                request = _read(message)
                if message.type is WSMsgType.BINARY or "talk" in request:
                    await self._push_to_talk.take(request.get("talk", message.data), _is_late(request))
                elif "hidden" in request:
                    self._feed.set_hidden(bool(request["hidden"]))
                elif _is_late(request):
                    await self._send({"id": request.get("id"), "error": self._language.say(phrase("turn.too_late"))})
                elif len(self._under_way) >= MOST_REQUESTS_AT_ONCE:
                    await self._send({"id": request.get("id"), "error": self._language.say(phrase("turn.busy"))})
                else:
                    self._under_way.add(task := asyncio.create_task(self._respond(request)))
                    task.add_done_callback(self._under_way.discard)
        finally:
            self._push_to_talk.end()
            for task in (feeding, *self._under_way):  # a command that waits its turn must not go out afterwards
                task.cancel()

    async def _keep_current(self) -> None:
        try:
            await self._feed.run()
        except Exception:
            log.exception("The page could not be kept up to date")
            await self._socket.close()  # it then says that it is not live, and tries again

    async def _respond(self, request: dict[str, Any]) -> None:
        try:
            response = {"result": await self._actions.respond(request)}
            await self._feed.catch_up()  # so that a control never springs back to the state before
        except HousecallError as error:
            response = {"error": str(error)}
        except Exception:
            log.exception("A request from the page failed")
            response = {"error": self._language.say(phrase("turn.failed"))}
        await self._send({"id": request.get("id"), **response})

    async def _send(self, message: dict[str, Any] | bytes) -> None:
        with suppress(ConnectionError):
            await (self._socket.send_bytes(message) if isinstance(message, bytes) else self._socket.send_json(message))


def _is_late(request: dict[str, Any]) -> bool:
    """The page sends back the last reading of our clock that it was sent."""
    return isinstance(clock := request.get("clock"), int | float) and clock < time.monotonic() - _LATE_S


def _read(message: WSMessage) -> dict[str, Any]:
    """Empty if it is no JSON object. Halves of a character, which nothing could store or print, become `?`."""
    with suppress(ValueError, RecursionError):
        if message.type is WSMsgType.TEXT and isinstance(request := json.loads(message.data), dict):
            return dict(json.loads(json.dumps(request, ensure_ascii=False, allow_nan=False).encode(errors="replace")))
    return {}
