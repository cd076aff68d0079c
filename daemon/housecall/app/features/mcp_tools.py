"""The tools that MCP servers lend."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from itertools import count
from typing import TYPE_CHECKING

from housecall.app.features.parts import Parts
from housecall.app.routine_steps import step_faults

if TYPE_CHECKING:
    from mcp.types import Tool as Listed

    from housecall.functions.mcp_client import McpClient

log = logging.getLogger(__name__)


@asynccontextmanager
async def offer_mcp_tools(parts: Parts) -> AsyncIterator[None]:
    """The daemon connects in the background. A lone turn does so only if a model is to see the tools."""
    servers = parts.settings.mcp_servers
    if fault := next(step_faults(parts, more_may_come=bool(servers)), None):
        raise parts.settings.fault("routines", fault)
    if not servers:
        yield
        return
    if not find_spec("mcp"):
        raise parts.settings.fault("mcp_servers", "these need the mcp extra: in the checkout, pip install '.[mcp]'")
    if len({server.name.casefold() for server in servers}) < len(servers):
        raise parts.settings.fault("mcp_servers", "give each server a name of its own")
    clients = _McpServers(parts)
    if parts.is_daemon:
        clients.start()
    else:
        parts.assistant.dialogue.fetch_tools.append(clients.fetch)
    try:
        yield
    finally:
        await clients.aclose()


class _McpServers:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._names: dict[str, list[str]] = {}  # in the catalog, by server
        self._connecting: asyncio.Task[None] | None = None
        self._tried = asyncio.Event()

    def start(self) -> None:
        self._connecting = self._connecting or asyncio.create_task(self._keep_connected())

    async def fetch(self) -> None:
        self.start()
        await self._tried.wait()

    async def aclose(self) -> None:
        if self._connecting:
            self._connecting.cancel()
            await asyncio.wait([self._connecting])

    async def _keep_connected(self) -> None:
        try:
            await asyncio.to_thread(import_module, "housecall.functions.mcp_client")  # the SDK takes a second to load
            from housecall.functions.mcp_client import McpClient

            async with asyncio.TaskGroup() as group:
                clients = [McpClient(server, self._take) for server in self._parts.settings.mcp_servers]
                for client in clients:
                    group.create_task(client.keep_connected())
                await asyncio.gather(*map(_first_attempt, clients))
                for fault in step_faults(self._parts, more_may_come=False):
                    log.warning("The routine %s", fault)
                self._tried.set()
        except ImportError as error:
            log.error("No MCP server can be used: %s. In the checkout, run: pip install '.[mcp]'", error)
            self._tried.set()

    def _take(self, client: "McpClient", listing: Sequence["Listed"]) -> None:
        """Puts a server's tools in the place of those that it had. A name that is taken gets the server's in front."""
        from housecall.functions.mcp_tool import McpTool, identifier, is_among

        server, catalog = client.settings, self._parts.catalog
        for name in self._names.pop(server.name, ()):
            del catalog[name]
        names = self._names[server.name] = []
        for listed in (listed for listed in listing if is_among(listed.name, server.tools)):
            name = identifier(listed.name)
            if name in catalog:
                longer = identifier(f"{server.name} {name}")
                name = next(free for n in count(1) if (free := f"{longer}_{n}".removesuffix("_1")) not in catalog)
            try:
                catalog[name] = McpTool(name, listed, server, client.call)
            except Exception as error:  # whatever is wrong with one schema, the other tools still serve
                log.warning("%r of the MCP server %s is left out: %.200s", listed.name, server.name, error)
            else:
                names.append(name)
        log.info("The MCP server %s offers: %s", server.name, ", ".join(names) or "nothing")


async def _first_attempt(client: "McpClient") -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(client.settings.timeout):
            await client.tried.wait()
