"""Blocking work that a command must be able to give up on."""

from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from housecall.worker import Worker

T = TypeVar("T")


async def on_a_thread(work: Callable[[], T], timeout: float | None = None) -> T:
    """Unlike `asyncio.to_thread`, it does not hold up the exit when the work hangs."""
    with closing(Worker("command")) as worker:
        return await worker.run(work, timeout)
