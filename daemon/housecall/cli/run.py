"""`housecall run`."""

import asyncio
import logging

from housecall.cli.options import Options, with_options


@with_options
def run(options: Options) -> None:
    """Run the daemon: listen, work the devices, and answer."""
    from housecall.app.daemon.process import serve

    settings = options.load()
    if not settings.demo:  # the demo shows its turns itself
        for package in map(logging.getLogger, ("housecall", "housecall_devices")):
            package.setLevel(package.level or logging.INFO)
    asyncio.run(serve(settings, options.load))
