"""`housecall run`."""

import asyncio
import logging

from housecall.cli.options import with_settings
from housecall.settings.root import Settings


@with_settings
def run(settings: Settings) -> None:
    """Run the daemon: listen, work the devices, and answer."""
    from housecall.app.daemon import serve

    if not settings.demo:  # the demo shows its turns itself
        for package in map(logging.getLogger, ("housecall", "housecall_devices")):
            package.setLevel(package.level or logging.INFO)
    asyncio.run(serve(settings))
