"""`housecall browser`."""

import os
from typing import Annotated

import typer

from housecall.cli.options import with_settings
from housecall.errors import HousecallError
from housecall.settings.root import Settings


@with_settings
def browser(
    settings: Settings,
    topic: Annotated[str | None, typer.Option(help="The screen's topic.", show_default="PREFIX/browser")] = None,
) -> None:
    """Make this desktop a screen: open the web pages that a daemon sends to it."""
    import asyncio

    from housecall.cli.browser.agent import serve
    from housecall.desktop import has_desktop

    topic = f"{settings.prefix}/browser" if topic is None else topic.strip()
    if not topic or not topic.isprintable() or set(topic) & {"+", "#"}:
        raise HousecallError(f"--topic must be one MQTT topic, without + or #, not {topic!r}.")
    if settings.broker is None:
        raise HousecallError("The browser agent needs the daemon's broker. Name it with --broker HOST:PORT.")
    if not (has_desktop() or os.environ.get("BROWSER")):
        raise HousecallError("There is no desktop to open pages on. Set DISPLAY, WAYLAND_DISPLAY or BROWSER.")
    asyncio.run(serve(settings.broker, topic))
