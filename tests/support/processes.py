"""Starting and waiting for the real servers that tests run against."""

import asyncio
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(ready, timeout=30):
    """Returns the first true value of `ready()`."""
    deadline = time.monotonic() + timeout
    while not (value := ready()):
        assert time.monotonic() < deadline, f"still not so after {timeout} s"
        time.sleep(0.02)
    return value


async def eventually(ready, timeout=60):
    """`wait_until`, for a test that must keep the event loop running."""
    async with asyncio.timeout(timeout):
        while not (value := ready()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return value


@contextmanager
def running(command, **options):
    """A process that is ended, with its children, when the block ends."""
    process = subprocess.Popen(command, **{"stdin": subprocess.DEVNULL, "start_new_session": True} | options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
