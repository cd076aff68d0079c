"""A microphone across the network. Its sound comes in runs, each begun by the device."""

import asyncio
import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from housecall.hearing.frame_buffer import BUFFER_S, FrameBuffer, Overrun, SoundLost
from housecall.hearing.framer import Framer
from housecall.sound.samples import FRAME, FRAME_S, Samples
from housecall.stations.lag import Lag

log = logging.getLogger(__name__)

STALL_S = 3.0
_SILENCE_AFTER_S = 7.0  # follows the end of a run, so that whatever waits for a pause gets one
_SILENCE = np.zeros(FRAME, np.float32)


class RunCause(Enum):
    STREAM = auto()  # the wake word is to be found in it
    WOKEN = auto()  # by the device's own wake word, or its button
    HELD = auto()  # it lasts for as long as a button is held
    ANSWER = auto()  # we asked the device to listen


@dataclass(slots=True)
class Run:
    cause: RunCause
    is_attended: bool = False  # a listener has taken it up
    silence_left: int | None = None  # frames, once the device has sent all


class RemoteMicrophone(FrameBuffer):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self.run: Run | None = None
        self.has_stalled = False
        self.stop_was_said = False  # as the device itself heard
        self.lag = Lag()
        self._frames_since_late = math.inf
        self._has_fallen_behind = False
        self._framer, self._rate = Framer(None), 0
        self._news = asyncio.Event()

    @property
    def is_drained(self) -> bool:
        """Whether all that the device will send in this run has been taken."""
        return not self.is_behind and (self.run is None or self.run.silence_left is not None)

    def begin(self, cause: RunCause) -> Run:
        if self.run and self.run.cause is cause is RunCause.STREAM:  # it only paused, as while nobody spoke
            self.run.silence_left = None
            return self.run
        self.lose_sound()
        self.history.clear()
        self.run, self._rate, self._has_fallen_behind = Run(cause), 0, False
        self._frames_since_late = math.inf
        self._news.set()
        return self.run

    def feed(self, samples: Samples, rate: int) -> None:
        """`samples` has a column for each channel."""
        if self.run and self.run.silence_left is None and len(samples):
            if rate != self._rate:
                self._framer, self._rate = Framer(None), rate
            self.has_stalled = False
            self.keep(frames := self._framer.cut(samples, rate))
            self._frames_since_late = 0 if self.lag.is_late else self._frames_since_late + len(frames)
            self.lag.note_sound(len(samples) / rate)

    def note_as_late(self) -> None:
        """The sound so far was held up on its way."""
        self._frames_since_late = 0

    def came_late(self, seconds: float) -> bool:
        """Whether any of the last `seconds` of sound that were taken was held up on its way."""
        return self._frames_since_late < self.waiting + seconds / FRAME_S

    def finish(self) -> None:
        """The device has sent all."""
        if self.run and self.run.silence_left is None:
            self.run.silence_left = int(_SILENCE_AFTER_S / FRAME_S)
            self._changed.set()

    def end(self) -> None:
        self.run, self.has_stalled = None, False
        self.lose_sound()

    def say_stop(self) -> None:
        self.stop_was_said = True
        self._news.set()

    async def next_run(self) -> Run | None:
        """The one that is open, or else the next. None if "stop" was said first."""
        while not (self.run or self.stop_was_said):
            self._news.clear()
            await self._news.wait()
        return None if self.stop_was_said else self.run

    def attend(self, run: Run) -> bool:
        """False if it was attended already."""
        is_new, run.is_attended = not run.is_attended, True
        self._lost &= not is_new
        return is_new

    @contextmanager
    def deaf(self) -> Iterator[None]:
        """A device that sends in runs keeps its own voice out of them, and begins one the moment it is silent."""
        with super().deaf() if self.run and self.run.cause is RunCause.STREAM else nullcontext():
            yield

    async def _more_sound(self) -> None:
        if self.run is None or self.run.silence_left == 0:
            return self.end()
        if self.run.silence_left:
            self.run.silence_left -= 1
            self._frames_since_late += 1
            self.history.append(_SILENCE)
            return self._frames.append(_SILENCE)
        try:
            async with asyncio.timeout(STALL_S):
                await self._changed.wait()
        except TimeoutError:
            if self._frames:  # it was this machine that stood still
                return None
            if is_news := not (self.has_stalled or self.is_muted or self._deafened):
                log.warning("The satellite %s has stopped sending sound", self._name)
                self.has_stalled = True
            self.lose_sound(Overrun if is_news else SoundLost)
        return None

    def _fell_behind(self) -> None:
        if not self._has_fallen_behind:
            log.warning("Recognition is %.0f s behind the satellite %s; that sound is dropped", BUFFER_S, self._name)
        self._has_fallen_behind = True
        self.lose_sound()


class SoundRateLimit:
    """Holds a sender to a few times the pace of real sound, so that a flood cannot take the processor."""

    BURST_S, PACE = 15.0, 4.0

    def __init__(self) -> None:
        self._left_s, self._at = self.BURST_S, time.monotonic()

    def spend(self, seconds: float) -> float:
        """Returns how long the sender would have to wait to be within it again."""
        before, self._at = self._at, time.monotonic()
        self._left_s = min(self._left_s + (self._at - before) * self.PACE, self.BURST_S) - seconds
        return max(0, -self._left_s / self.PACE)
