"""Telling systemd how the service is doing. Without systemd, nothing happens."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable

log = logging.getLogger(__name__)


def notify(text: str) -> None:
    """Sends lines such as `READY=1`, `STATUS=...` or `STOPPING=1`."""
    address = os.environ.get("NOTIFY_SOCKET")
    if not address:
        return
    if address.startswith("@"):
        address = "\0" + address[1:]
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.setblocking(False)
            channel.sendto(text.encode(), address)
    except OSError as error:
        log.warning("systemd could not be told %r: %s", text, error)


async def keep_watchdog(is_healthy: Callable[[], bool]) -> None:
    """Feeds the watchdog until cancelled. A blocked loop or lasting ill health starves it, and systemd restarts us."""
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    own_id = str(os.getpid())
    if not microseconds.isdecimal() or not int(microseconds) or os.environ.get("WATCHDOG_PID", own_id) != own_id:
        await asyncio.Event().wait()
    was_healthy = True
    while True:
        if healthy := is_healthy():
            notify("WATCHDOG=1")
        elif was_healthy:
            log.warning("Audio has stopped advancing. Unless it comes back, systemd will restart Housecall.")
        was_healthy = healthy
        await asyncio.sleep(int(microseconds) / 4e6)  # so that one bad moment costs no restart
