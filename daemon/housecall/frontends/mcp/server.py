"""The MCP server on stdio. It only relays: the guard is with the assistant, here or in the daemon."""

import json
import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from housecall.errors import HousecallError

Relay = Callable[[dict[str, Any]], Awaitable[dict[str, Any]]]  # takes the requests of the daemon's socket

_LARGEST_CALL = 32_000  # characters of JSON
_INSTRUCTIONS = (
    "These tools work a real home. Take the exact names of devices and rooms from list_devices. "
    "A call with neither device nor room acts in the default room. Each result tells what the devices reported. "
    "Whatever needs a person's confirmation, such as unlocking a door, is refused and cannot be confirmed from here."
)


async def serve_mcp(relay: Relay, area: str | None) -> None:
    """Runs until the client closes stdin."""

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        try:
            return types.ListToolsResult.model_validate(await relay({"list_tools": True}))
        except HousecallError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None

    async def call_tool(_context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        request = {"call_tool": params.name, "arguments": params.arguments or {}, "area": area}
        try:
            if len(json.dumps(request)) > _LARGEST_CALL:
                raise HousecallError(f"A call may be {_LARGEST_CALL:,} characters of JSON at most.")
            return types.CallToolResult.model_validate(await relay(request))
        except HousecallError as error:
            return types.CallToolResult(content=[types.TextContent(type="text", text=str(error))], is_error=True)

    server: Server[Any] = Server(
        "housecall",
        version=version("housecall"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        with redirect_stdout(sys.stderr):  # or what a user's function printed would be flushed to the client at exit
            await server.run(incoming, outgoing, server.create_initialization_options())
