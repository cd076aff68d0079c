"""Blocking work, in order, away from the event loop."""

import asyncio
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

T = TypeVar("T")
_Job = tuple[Callable[[], Any], Future[Any]]
_MOST_THREADS = 4


class Worker:
    """One daemon thread. Unlike an executor's, it never holds up the exit, and it is abandoned if it hangs."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._threads: list[threading.Thread] = []
        self._start()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        """Work that is cancelled before its turn is skipped."""
        result: Future[T] = Future()
        self._jobs.put((work, result))
        return result

    async def run(self, work: Callable[[], T], timeout: float | None = None) -> T:
        return await self.result(self.submit(work), timeout)

    async def result(self, submitted: Future[T], timeout: float | None) -> T:
        try:
            async with asyncio.timeout(timeout):
                return await asyncio.wrap_future(submitted)
        except TimeoutError:
            self._threads = [thread for thread in self._threads if thread.is_alive()]
            if len(self._threads) < _MOST_THREADS:
                self._jobs.put(None)
                self._start()
            raise TimeoutError(f"no answer within {timeout:.0f} s") from None

    def close(self, patience: float = 1) -> None:
        """Lets work under way finish, since native code that returns into an exiting Python can abort it."""
        finished = self.submit(lambda: None)
        self._jobs.put(None)
        wait([finished], patience)

    def _start(self) -> None:
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._threads.append(threading.Thread(target=_serve, args=[self._jobs], name=self._name, daemon=True))
        self._threads[-1].start()


def _serve(jobs: queue.SimpleQueue[_Job | None]) -> None:
    for work, result in iter(jobs.get, None):
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except Exception as error:
                result.set_exception(error)
