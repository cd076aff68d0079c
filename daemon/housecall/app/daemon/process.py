"""The daemon as a process: its signals, its watchdog, and building every part afresh when the settings change."""

import asyncio
import gc
import logging
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from housecall import systemd
from housecall.app.daemon.checked_settings import CheckedSettings
from housecall.app.daemon.folder_lock import StateFolderLock
from housecall.app.daemon.running import RunningDaemon, open_daemon
from housecall.errors import HousecallError
from housecall.frontends.terminal import Keyboard, has_terminal
from housecall.settings.root import Settings

log = logging.getLogger(__name__)

_SECONDS_TO_STOP = 7  # systemd kills after 10
_SECONDS_TO_BEGIN = 180  # as systemd allows for the start
_SECONDS_TO_LET_GO = 2  # for so long, its last timers can hold a `RunningDaemon` in memory
_SECONDS_TO_CLOSE = 1  # a terminal may send its SIGHUP just before it closes


async def serve(settings: Settings, reload: Callable[[], Settings]) -> None:
    """Runs until SIGTERM, Ctrl+C, or the end of its terminal or of typed input."""
    try:
        await _Daemon(CheckedSettings.of(settings), reload).run()
    except* HousecallError as errors:
        raise errors.exceptions[0] from None


class _Daemon:
    def __init__(self, checked: CheckedSettings, reload: Callable[[], Settings]) -> None:
        self._checked, self._reload = checked, reload
        self._fallback: CheckedSettings | None = None  # the last that worked, while a new one is on trial
        self._folder_lock = StateFolderLock()
        self._running: RunningDaemon | None = None
        self._not_running_since = time.monotonic()
        self._keyboard = Keyboard(on_end=self._stop)
        self._reload_asked = asyncio.Event()
        self._fault: str | None = None
        self._was_muted = self._is_stopping = False

    async def run(self) -> None:
        self._serving = asyncio.create_task(self._serve())
        watchdog = asyncio.create_task(systemd.keep_watchdog(self._is_healthy))
        with suppress(NotImplementedError):  # Windows
            self._take_signals()
        try:
            with suppress(asyncio.CancelledError):
                await self._serving
        finally:
            watchdog.cancel()
            self._folder_lock.release()

    def _take_signals(self) -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, self._stop)
        ends_with_terminal = has_terminal() and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN  # not under nohup

        def hung_up(action: Callable[[], None]) -> None:
            (self._stop if ends_with_terminal and not has_terminal() else action)()

        def reload() -> None:
            self._reload_asked.set()
            loop.call_later(_SECONDS_TO_CLOSE, hung_up, lambda: None)

        loop.add_signal_handler(signal.SIGHUP, hung_up, reload)

    def _stop(self) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            systemd.notify("STOPPING=1")
            self._serving.cancel()
            # Should a library swallow the first.
            asyncio.get_running_loop().call_later(_SECONDS_TO_STOP, self._serving.cancel)

    def _is_healthy(self) -> bool:
        if self._running:
            return self._running.is_healthy()
        return time.monotonic() - self._not_running_since < _SECONDS_TO_BEGIN

    async def _serve(self) -> None:
        while not self._is_stopping:
            try:
                self._checked, self._fallback = await self._serve_until_reload(), self._checked
            except Exception as error:
                if self._fallback is None:
                    raise
                self._refuse(error)
                self._checked, self._fallback = self._fallback, None
            _free_memory()
            asyncio.get_running_loop().call_later(_SECONDS_TO_LET_GO, _free_memory)

    async def _serve_until_reload(self) -> CheckedSettings:
        """Returns the new settings."""
        self._folder_lock.take(self._checked.settings.state_folder)
        async with open_daemon(
            self._checked, self._keyboard, lambda: {"settings": self._fault}, self._was_muted
        ) as running:
            if self._fallback:
                log.info("The new settings are in force")
            self._running, self._fallback = running, None
            checked = await self._next_settings(running)
            await running.until_quiet()
            self._running, self._not_running_since = None, time.monotonic()
        self._was_muted = running.mute.is_muted
        return checked

    async def _next_settings(self, running: RunningDaemon) -> CheckedSettings:
        while True:
            running.health.show_changes()
            systemd.notify("READY=1")
            await self._reload_asked.wait()
            self._reload_asked.clear()
            systemd.notify(f"RELOADING=1\nMONOTONIC_USEC={time.monotonic_ns() // 1000}")
            self._fault = None
            try:
                if not self._checked.is_for(settings := self._reload()):
                    return CheckedSettings.of(settings)
                log.info("The settings have not changed")
            except Exception as error:
                self._refuse(error)

    def _refuse(self, error: BaseException) -> None:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        is_expected = isinstance(error, HousecallError)
        self._fault = f"The old settings stay in force. {error if is_expected else repr(error)}"
        log.error("%s", self._fault, exc_info=None if is_expected else error)


def _free_memory() -> None:
    """A `RunningDaemon` is frozen once it has begun, and would otherwise stay in memory with its speech model."""
    import ctypes

    gc.unfreeze()
    gc.collect()
    gc.freeze()
    with suppress(AttributeError):  # only glibc has it, and without it keeps much of what each old model took
        ctypes.CDLL(None).malloc_trim(0)
