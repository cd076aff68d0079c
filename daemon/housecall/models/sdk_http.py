"""The HTTP client that the OpenAI and Anthropic SDKs send through."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx2

from housecall.models.connection import CONNECT_SECONDS, key_headers
from housecall.models.server import ModelFault
from housecall.settings.models import LanguageModelSettings

# The SDKs also take keys, account names and whole headers from the environment, which may be for another server.
_HEADERS_SENT = {"host", "user-agent", "accept", "content-type", "content-length", "anthropic-version"}
_LONGEST_BODY = 4 * 2**20  # bytes


class LimitedBody(httpx2.AsyncByteStream):
    """The SDKs would keep all of an endless line or error in memory."""

    def __init__(self) -> None:
        self.size = 0

    async def wrap(self, response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        self._stream, response.stream = response.stream, self

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self.size += len(chunk)
            if self.size > _LONGEST_BODY:
                raise ModelFault("endless")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


class HttpClients:
    def __init__(self, settings: LanguageModelSettings) -> None:
        self._settings = settings
        self._tls = httpx2.create_ssl_context(trust_env=False)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[tuple[httpx2.AsyncClient, LimitedBody]]:
        """For one request, since a shared pool would keep the connection of a cancelled one open."""
        key, body = key_headers(self._settings), LimitedBody()

        async def set_headers(request: httpx2.Request) -> None:
            kept = {name: value for name, value in request.headers.items() if name in _HEADERS_SENT}
            request.headers = httpx2.Headers(kept | key)

        async with httpx2.AsyncClient(
            verify=self._tls,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            trust_env=False,
            follow_redirects=False,
            event_hooks={"request": [set_headers], "response": [body.wrap]},
        ) as client:
            yield client, body
