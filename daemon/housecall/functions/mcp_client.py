"""The connection to one MCP server, which is made again whenever it fails."""

import asyncio
import logging
import os.path
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, ContentBlock, EmbeddedResource, TextContent, TextResourceContents
from mcp.types import Tool as Listed

from housecall.calls.tool import Result
from housecall.errors import HousecallError
from housecall.functions.described import result_of
from housecall.languages.language import phrase
from housecall.settings.mcp import McpServerSettings
from housecall.settings.secrets import read_secret

log = logging.getLogger(__name__)
CHECK_EVERY_S = 15
RECONNECTS_WITHIN_S = 5  # for a call that finds the server away
_STARTS_WITHIN_S = 120  # it may have to be downloaded
_LONGEST_PAUSE_S = 60
_MOST_PAGES = 20
_CONNECTION_CLOSED = -32000
_EMPTY: tuple[object, ...] = (
    None,
    {},
    {"result": None},
    {"result": []},
    {"result": ""},
)  # as the Python SDK wraps them


class McpClient:
    def __init__(self, settings: McpServerSettings, on_tools: Callable[["McpClient", Sequence[Listed]], None]) -> None:
        self.settings = settings
        self.tried = asyncio.Event()  # the first attempt to connect is over, one way or the other
        self._on_tools = on_tools
        self._client: Client | None = None
        self._up = asyncio.Event()
        self._needed = asyncio.Event()  # ends the wait for the next check or attempt

    async def keep_connected(self) -> None:
        pause, told = 1, None
        while True:
            try:
                await self._serve()
            except Exception as error:
                if self._client:
                    pause, told = 1, None
                if told != (cause := self._hidden(_cause(error))):
                    log.warning("The MCP server %s is out of reach, and will be tried again: %s", self._name, cause)
                told = cause
            self._client = None
            self._up.clear()
            self.tried.set()
            await self._rest(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_S)

    async def call(self, name: str, arguments: dict[str, Any], read_only: bool) -> Result:
        """A call is never sent twice: the first may have gone through."""
        if not self._up.is_set():
            self._needed.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(RECONNECTS_WITHIN_S):
                    await self._up.wait()
        if not (self._client and self._up.is_set()):
            return self._failure("unreachable")
        try:
            async with asyncio.timeout(self.settings.timeout):
                answer = await self._client.call_tool(name, arguments)
        except Exception as error:
            log.warning("%s of the MCP server %s failed: %s", name, self._name, self._hidden(_cause(error)))
            self._up.clear()  # until a check shows that it still answers
            self._needed.set()
            return self._failure(
                "refused" if isinstance(error, MCPError) and error.code != _CONNECTION_CLOSED else "lost"
            )
        return self._result(name, answer, read_only)

    @property
    def _name(self) -> str:
        return self.settings.name

    async def _serve(self) -> None:
        async with asyncio.timeout(_STARTS_WITHIN_S) as starting, self._connection() as client:
            starting.reschedule(None)
            known = None
            try:
                while True:  # listing shows both that it is alive and what has changed
                    async with asyncio.timeout(self.settings.timeout):
                        tools = await _all_tools(client)
                    if tools != known:
                        self._on_tools(self, known := tools)
                    self._client = client
                    self._up.set()
                    self.tried.set()
                    await self._rest(CHECK_EVERY_S)
            finally:
                self._up.clear()

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[Client]:
        settings = self.settings
        if settings.url is None:
            program, *args = map(os.path.expanduser, settings.command)
            env = settings.env | {variable: _secret(variable) for variable in settings.secrets}
            started = StdioServerParameters(command=program, args=args, env=env, cwd=settings.folder)
            async with Client(started, cache=None) as client:
                yield client
            return
        headers = {"Authorization": f"Bearer {_secret(settings.key_variable)}"} if settings.key_variable else {}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(10, read=None), trust_env=False) as http,
            Client(streamable_http_client(settings.url, http_client=http), cache=None) as client,
        ):
            yield client

    async def _rest(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._needed.wait()
        self._needed.clear()

    def _result(self, name: str, answer: CallToolResult, read_only: bool) -> Result:
        text = self._hidden("\n".join(filter(None, map(_text_of, answer.content))))
        if answer.is_error:
            log.warning("%s of the MCP server %s failed: %.300r", name, self._name, text)
            return self._failure("refused")
        found = text.strip() or answer.structured_content
        if found not in _EMPTY:
            return result_of(found)
        return Result(phrase("tools.nothing") if read_only else phrase("tools.done", server=self._name))

    def _failure(self, key: str) -> Result:
        return Result(phrase(f"tools.{key}", server=self._name), failed=True)

    def _hidden(self, text: str) -> str:
        """Servers and libraries like to repeat what they were given."""
        variables = filter(None, (*self.settings.secrets, self.settings.key_variable))
        for secret in filter(None, (*map(read_secret, variables), self.settings.url)):
            text = text.replace(secret, "***")
        return text


async def _all_tools(client: Client) -> list[Listed]:
    tools: list[Listed] = []
    cursor = None
    for _ in range(_MOST_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools


def _text_of(block: ContentBlock) -> str | None:
    """Servers hand over a file's contents as an embedded resource."""
    held = block.resource if isinstance(block, EmbeddedResource) else block
    return held.text if isinstance(held, TextContent | TextResourceContents) else None


def _secret(variable: str) -> str:
    if (secret := read_secret(variable)) is None:
        raise HousecallError(f"set {variable}, in the environment or as a systemd credential")
    return secret


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return "it did not answer in time" if isinstance(error, TimeoutError) else str(error) or type(error).__name__
