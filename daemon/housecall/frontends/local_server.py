"""The daemon's end of the Unix socket. Only its own user can connect."""

import asyncio
import json
import logging
import socket
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Request
from housecall.errors import HousecallError
from housecall.frontends.local_client import connect

log = logging.getLogger(__name__)


async def serve_locally(path: Path, assistant: Assistant) -> None:
    if not hasattr(socket, "AF_UNIX"):
        return
    if other := connect(path):
        other.close()
        log.warning("Another daemon answers at %s, so `housecall ask` goes there. Give each a `name`.", path)
        return
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        server = await asyncio.start_unix_server(partial(_attend, assistant), path, start_serving=False)
    except OSError as error:
        log.warning("`housecall ask` cannot reach this daemon: %s: %s", path, error)
        return
    try:
        path.chmod(0o600)  # noqa: ASYNC240
        await server.start_serving()
        await asyncio.Event().wait()
    finally:
        server.close()
        path.unlink(missing_ok=True)  # noqa: ASYNC240


async def _attend(assistant: Assistant, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with closing(writer), suppress(ConnectionError, asyncio.CancelledError):
        try:
            response = await respond(assistant, json.loads(await reader.readline()))
        except ValueError:
            response = {"error": "That request is too long, or is not JSON."}
        except HousecallError as error:
            response = {"error": str(error)}
        writer.write(json.dumps(response).encode() + b"\n")
        await writer.drain()


async def respond(assistant: Assistant, request: object) -> dict[str, Any]:
    match request:
        case {"ask": str(text), "area": str() | None as area}:
            turn = await assistant.answer(Request(text, area, conversation="ask"))
            return turn.as_json() | {"explanation": turn.explanation}
        case {"vocabulary": True}:
            return {"vocabulary": assistant.vocabulary()}
        case {"forget": str() | None as text}:
            return {"forgotten": await assistant.understanding.learned.forget(text)}
        case _:
            raise HousecallError("The daemon does not know that request. Restart it after an upgrade.")
