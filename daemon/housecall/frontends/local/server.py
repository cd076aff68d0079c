"""The daemon's end of the Unix socket. Only its own user can connect."""

import asyncio
import json
import logging
import socket
from collections.abc import Callable, Coroutine, Mapping
from contextlib import closing, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from housecall.conversation.assistant import Assistant, Service
from housecall.conversation.turn import Request
from housecall.errors import HousecallError
from housecall.frontends.local.client import connect
from housecall.frontends.mcp.service import call_tool, list_tools
from housecall.paths import make_private
from housecall_devices.settings import BrokerSettings

log = logging.getLogger(__name__)

_RETRY_S = 1


class LocalServer:
    def __init__(
        self,
        path: Path,
        assistant: Assistant,
        services: Mapping[str, Service],
        broker: BrokerSettings | None,
        hub_url: str | None = None,
    ) -> None:
        """The demo has no `broker`."""
        self._path, self._assistant, self._broker = path, assistant, broker
        self._services, self._hub_url = services, hub_url
        self._knows_the_home = asyncio.Event()
        self.fault: str | None = None

    async def run(self) -> None:
        """It listens at once, or a command would go round the daemon, and answers once the home is known or the
        broker is found to be away. The demo and the home share one socket, which only the home's daemon waits for."""
        if not hasattr(socket, "AF_UNIX"):
            return None
        while True:
            if other := connect(self._path):
                other.close()
                why = f"the demo or another daemon answers at {self._path}"
            else:
                try:
                    return await self._serve()
                except OSError as error:
                    why = f"{self._path}: {error}"
            if (fault := f"`housecall ask` cannot reach this daemon: {why}.") != self.fault:
                log.warning("%s", fault)
            if self._broker is None:
                return None
            self.fault = fault
            await asyncio.sleep(_RETRY_S)

    async def _serve(self) -> None:
        make_private(self._path.parent)
        server = await asyncio.start_unix_server(partial(_attend, self._respond), self._path, start_serving=False)
        try:
            self._path.chmod(0o600)
            await server.start_serving()
            self.fault = None
            await self._assistant.switchboard.ready()
            self._knows_the_home.set()
            await asyncio.Event().wait()
        finally:
            server.close()
            self._path.unlink(missing_ok=True)

    async def _respond(self, request: object) -> dict[str, Any]:
        await self._knows_the_home.wait()
        match request:
            case {"service": str(name), "request": asked} if name in self._services:
                return {"response": await self._services[name](asked)}
        return await respond(self._assistant, self._broker, request, self._hub_url)


async def _attend(
    serve: Callable[[object], Coroutine[None, None, dict[str, Any]]],
    reader: asyncio.StreamReader,
    writer: asyncio.StreamWriter,
) -> None:
    with closing(writer), suppress(ConnectionError, asyncio.CancelledError):
        try:
            responding = asyncio.create_task(serve(json.loads(await reader.readline())))
            # A command that was interrupted while it waited its turn must not go out afterwards.
            hung_up = asyncio.create_task(reader.read(1))
            hung_up.add_done_callback(lambda _: responding.cancel())
            response = await responding
        except ValueError:
            response = {"error": "That request is too long, or is not JSON."}
        except HousecallError as error:
            response = {"error": str(error)}
        writer.write(json.dumps(response).encode() + b"\n")
        await writer.drain()


async def respond(
    assistant: Assistant, broker: BrokerSettings | None, request: object, hub_url: str | None = None
) -> dict[str, Any]:
    match request:
        case {"ask": str(text), "area": str() | None as area, **more}:
            return await take_turn(assistant, text, area, more.get("attended") is True, _texts(more.get("choices")))
        case {"read": str(text), "area": str() | None as area}:
            return asdict(assistant.commands(area).read(text))
        case {"near": list(transcripts), "area": str() | None as area}:
            return {"sentences": assistant.commands(area).near(_texts(transcripts))}
        case {"describe": True}:
            return {
                "broker": broker and [broker.host, broker.port],
                "hub": hub_url,
                "vocabulary": assistant.vocabulary(),
            }
        case {"forget": str() | None as text}:
            return {"forgotten": await assistant.dialogue.decider.learned.forget(text)}
        case {"list_tools": True}:
            return {"tools": list_tools(assistant)}
        case {"call_tool": str(name), "arguments": dict(arguments), "area": str() | None as area}:
            return await call_tool(assistant, name, arguments, area)
        case _:
            raise HousecallError("The daemon does not know that request. Restart it after an upgrade.")


def _texts(listed: object) -> tuple[str, ...]:
    return tuple(one for one in listed if isinstance(one, str)) if isinstance(listed, list) else ()


async def take_turn(
    assistant: Assistant, text: str, area: str | None, attended: bool = False, choices: tuple[str, ...] = ()
) -> dict[str, Any]:
    text = text.encode(errors="replace").decode()  # an argument can hold bytes that are no text
    turn = await assistant.answer(Request(text, area, conversation="ask", attended=attended, choices=choices))
    has_broker = assistant.switchboard.has_source
    return turn.as_json() | {"explanation": turn.explanation, "has_broker": has_broker}
