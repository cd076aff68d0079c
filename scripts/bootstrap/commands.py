"""Running other programs, so that none outlives the script."""

import asyncio
import os
import shutil
import signal
import subprocess
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TextIO

Output = TextIO | int | None  # a log, DEVNULL, or None for the terminal
_SECONDS_TO_STOP = 10


class StepFailed(Exception):
    """Its text is the reason, or empty where the failing program's own output gives that."""


def run_until_stopped(main: Callable[[], Coroutine[Any, Any, int]]) -> int:
    """Ctrl-C, SIGTERM or a closed terminal cancels `main`, once, so that its tidying up is not cut short."""
    received: list[int] = []

    async def with_signals() -> int:
        task = asyncio.create_task(main())

        def stop(number: int) -> None:
            if not received:
                received.append(number)
                task.cancel()

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
        await asyncio.wait([task])
        return 128 + received[0] if task.cancelled() else task.result()

    return asyncio.run(with_signals())


@cache
def _end_with_parent() -> list[str]:
    """Has Linux end the program even if this script is killed outright."""
    prefix = ["setpriv", "--pdeathsig", "TERM"]
    if shutil.which("setpriv") and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
        return prefix
    return []


@asynccontextmanager
async def running(*command: str | Path, **options: Any) -> AsyncIterator[asyncio.subprocess.Process]:
    """With `process_group=0`, the program's children are ended with it."""
    process = await asyncio.create_subprocess_exec(*_end_with_parent(), *command, **options)
    try:
        yield process
    finally:
        send = os.killpg if options.get("process_group") == 0 else os.kill
        for number in (signal.SIGTERM, signal.SIGKILL):
            if process.returncode is None:
                with suppress(ProcessLookupError, PermissionError, TimeoutError):
                    send(process.pid, number)
                    await asyncio.wait_for(process.wait(), _SECONDS_TO_STOP)


def detached(output: Output) -> dict[str, Any]:
    """Options for a program that reads nothing, and that Ctrl-C does not reach."""
    errors = subprocess.STDOUT if output else None
    return {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors, "process_group": 0}


async def run(*command: str | Path, output: Output = None) -> None:
    """What nobody is watching gives way to the daemon."""
    async with running(*(["nice"] if output else []), *command, **detached(output)) as process:
        if await process.wait():
            raise StepFailed
