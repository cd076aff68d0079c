"""What all satellites share: a microphone, and a connection that is taken up again by itself."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from housecall.errors import HousecallError
from housecall.settings.satellites import SatelliteSettings
from housecall.stations.link import Countdown, StationLink
from housecall.stations.microphone import RemoteMicrophone

log = logging.getLogger(__name__)

RETRY_S = 0.5
_LONGEST_RETRY_S = 5.0
_STEADY_S = 30.0  # a connection that ends sooner for the same cause is not logged again

TimerChange = Literal["started", "updated", "cancelled", "finished"]


class Satellite(StationLink):
    def __init__(self, settings: SatelliteSettings) -> None:
        self.settings = settings
        self.microphone = RemoteMicrophone(settings.label)
        self.is_connected = False
        self.has_connected = asyncio.Event()
        self.fault: str | None = None
        self._logged: str | None = None
        self._timers: tuple[Sequence[Countdown], float] = (), 0  # and when they were so
        self._shown: dict[str, Countdown] = {}  # a device keeps these while it is away

    @property
    def trouble(self) -> str | None:
        if self.is_connected and self.microphone.has_stalled:
            return f"The satellite {self.settings.label} has stopped sending sound."
        return self.fault

    def show(self, timers: Sequence[Countdown]) -> None:
        self._timers = timers, time.monotonic()
        if self.is_connected:
            self._show(timers)

    async def run(self) -> None:
        """Keeps it connected, until cancelled."""
        delay = RETRY_S
        while True:
            began = time.monotonic()
            try:
                await self.serve_once()
            except Exception as error:
                if self.is_connected and time.monotonic() - began > _STEADY_S:
                    delay, self._logged = RETRY_S, None
                self._fail(error)
            finally:
                self.is_connected = False
                self.microphone.end()
            await asyncio.sleep(delay)
            delay = min(delay * 1.5, _LONGEST_RETRY_S)

    async def serve_once(self) -> None:
        """One connection. It ends only by raising."""
        raise NotImplementedError

    def fault_of(self, error: BaseException | None) -> str:
        why = str(error) if isinstance(error, HousecallError) else f"failed ({error!r})"
        return f"The satellite {self.settings.label} at {self.settings.address} {why.rstrip('.')}."

    def _tell_timer(self, change: TimerChange, timer: Countdown) -> None:
        raise NotImplementedError

    def _show(self, timers: Sequence[Countdown], *, afresh: bool = False) -> None:
        before, self._shown = self._shown, {timer.id: timer for timer in timers}
        for gone in before.keys() - self._shown.keys():
            if not before[gone].has_finished:
                self._tell_timer("cancelled", before[gone])
        for timer in timers:
            if timer.has_finished and timer != before.get(timer.id):
                self._tell_timer("finished", timer)
            elif not timer.has_finished and (afresh or timer != before.get(timer.id)):
                self._tell_timer("updated" if timer.id in before and not afresh else "started", timer)

    def _connected(self) -> None:
        log.log(logging.DEBUG if self._logged else logging.INFO, "The satellite %s is connected", self.settings.label)
        self.is_connected, self.fault = True, None
        self.has_connected.set()
        timers, since_s = self._timers[0], round(time.monotonic() - self._timers[1])
        self._show([replace(one, left_s=max(one.left_s - since_s * one.is_running, 0)) for one in timers], afresh=True)

    def _fail(self, error: Exception) -> None:
        self.fault = self.fault_of(error)
        if self._logged is None:  # once for each time that it is away, however the cause changes meanwhile
            log.warning("%s", self.fault, exc_info=None if isinstance(error, HousecallError) else error)
        self._logged = self.fault
