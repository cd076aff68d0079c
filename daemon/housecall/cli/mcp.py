"""`housecall mcp`."""

import asyncio
import signal
import sys
from contextlib import AsyncExitStack, redirect_stdout
from functools import partial
from importlib.util import find_spec

import typer

from housecall.cli.options import with_settings
from housecall.errors import HousecallError
from housecall.frontends.local.client import relay_to_daemon, running_daemon
from housecall.settings.models import ChatSettings, ModelSettings
from housecall.settings.root import Settings


@with_settings
def mcp(settings: Settings, context: typer.Context) -> None:
    """Offer the home's functions to other agents, over MCP on stdin and stdout."""
    if find_spec("mcp") is None:
        raise HousecallError("This needs Housecall's extra `mcp`. In the checkout: pip install '.[mcp]'")
    if sys.stdin.isatty():
        print("Waiting for an MCP client, which usually starts this command itself. Ctrl+C ends it.", file=sys.stderr)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the SDK reads stdin on a thread that cannot be cancelled
    own_process = settings.demo or context.params["broker"]
    if not own_process and _daemon_serves(settings, has_own_file=bool(context.params["config"])):
        from housecall.frontends.mcp.server import serve_mcp

        asyncio.run(serve_mcp(partial(relay_to_daemon, settings.name), settings.area))
    else:
        asyncio.run(_in_this_process(settings))


def _daemon_serves(settings: Settings, has_own_file: bool) -> bool:
    daemon = running_daemon(settings.name)
    if daemon is None or ((has_own_file or settings.hub_url) and not daemon.is_for(settings)):
        return False
    if daemon.is_demo:
        print("Calls go to the demo that is running, and to no real device.", file=sys.stderr)
    return True


async def _in_this_process(settings: Settings) -> None:
    from housecall.app.assembly import lone_assistant
    from housecall.frontends.local.server import respond
    from housecall.frontends.mcp.server import serve_mcp

    # The caller is the model. An MCP server of its own would go unused, and might be this very command.
    unused = {"model": ModelSettings(enabled=False), "chat": ChatSettings(enabled=False), "mcp_servers": ()}
    async with AsyncExitStack() as lifetime:
        with redirect_stdout(sys.stderr):  # users' files may print as they load
            assistant = await lifetime.enter_async_context(lone_assistant(settings.model_copy(update=unused)))
        await serve_mcp(partial(respond, assistant, None), None)
