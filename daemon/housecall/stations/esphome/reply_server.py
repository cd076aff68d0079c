"""Serves the replies that devices fetch: each at an address that cannot be guessed, for as long as it plays."""

import asyncio
import io
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import soundfile
from aiohttp import web

from housecall.errors import HousecallError
from housecall.settings.addresses import format_address
from housecall.sound.samples import Samples

CONTENT_TYPES = {"flac": "audio/flac", "wav": "audio/wav", "mp3": "audio/mpeg"}
MOST_CONNECTIONS = 64


@dataclass(frozen=True, slots=True)
class FileFormat:
    ending: str = "wav"
    rate: int | None = None  # None is any
    channels: int = 1

    def encoded(self, samples: Samples, rate: int) -> bytes:
        frames = np.repeat(np.clip(samples, -1, 1)[:, None], self.channels, axis=1)
        soundfile.write(file := io.BytesIO(), frames, rate, format=self.ending.upper())
        return file.getvalue()


@dataclass(slots=True)
class ServedReply:
    url: str
    body: bytes
    content_type: str
    was_fetched: bool = False


class _CappedServer(web.Server):
    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        """The oldest gives way, so that idle ones cannot shut a device out."""
        super().connection_made(handler, transport)
        transports = [one.transport for one in self.connections if one.transport and not one.transport.is_closing()]
        for oldest in transports[:-MOST_CONNECTIONS]:
            oldest.abort()


class ReplyServer:
    def __init__(self, port: int | None) -> None:
        self._port = port or 0
        self._replies: dict[str, ServedReply] = {}
        self._origins: dict[str, str] = {}  # by this machine's address
        self._runner: web.ServerRunner | None = None
        self._starting = asyncio.Lock()

    async def origin_for(self, device: str) -> str:
        """Listens on the one address of this machine by which `device` reaches it. Raises `HousecallError`."""
        async with self._starting:
            try:
                with socket.socket(socket.AF_INET6 if ":" in device else socket.AF_INET, socket.SOCK_DGRAM) as probe:
                    probe.connect((device, 9))  # which sends nothing
                    own = probe.getsockname()[0]
                if own not in self._origins:
                    self._origins[own] = f"http://{format_address(own, await self._listen(own))}"
            except OSError as error:
                fix = "Check `reply_port` under [voice]"
                raise HousecallError(f"cannot be given replies, which need a port ({error.strerror}). {fix}") from None
            return self._origins[own]

    @contextmanager
    def serving(self, origin: str, body: bytes, ending: str) -> Iterator[ServedReply]:
        path = f"/{secrets.token_urlsafe(24)}.{ending}"
        self._replies[path] = ServedReply(origin + path, body, CONTENT_TYPES[ending])
        try:
            yield self._replies[path]
        finally:
            del self._replies[path]

    async def close(self) -> None:
        if self._runner:
            await self._runner.cleanup()

    async def _listen(self, address: str) -> int:
        if self._runner is None:
            server = _CappedServer(self._respond, access_log=None, keepalive_timeout=10)
            self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
            await self._runner.setup()
        await web.TCPSite(self._runner, address, self._port).start()
        return int(self._runner.addresses[-1][1])

    async def _respond(self, request: web.BaseRequest) -> web.Response:
        if (reply := self._replies.get(request.path)) is None or request.method not in ("GET", "HEAD"):
            return web.Response(status=404)
        reply.was_fetched = True
        return web.Response(body=reply.body, content_type=reply.content_type)
