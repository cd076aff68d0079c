"""The frames that a microphone has sent and the listener has not yet taken."""

import asyncio
import logging
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np

from housecall.sound.samples import FRAME_S, Samples, meter_level

log = logging.getLogger(__name__)

BUFFER_S = 20.0
HISTORY_S = 12.0
_FRAMES_AT_A_STRETCH = 16
_LEVEL_FRAMES = 6


class SoundLost(Exception):
    """What comes next does not follow from what came before, so a sentence under way cannot be trusted."""


class Overrun(SoundLost):
    """It was lost because the machine could not keep up, which whoever was speaking cannot know."""


class FrameBuffer:
    def __init__(self) -> None:
        self.is_muted = False
        self.history: deque[Samples] = deque(maxlen=int(HISTORY_S / FRAME_S))  # taken or not, the latest last
        self._frames: deque[Samples] = deque()
        self._changed = asyncio.Event()
        self._lost = self._unhurried = False
        self._loss = SoundLost
        self._deafened = 0

    @property
    def level(self) -> float:
        """How loud it is now, from 0 to 1."""
        return meter_level(np.concatenate([*islice(reversed(self.history), _LEVEL_FRAMES)])) if self.history else 0.0

    @property
    def is_behind(self) -> bool:
        return bool(self._frames)

    @property
    def waiting(self) -> int:
        return len(self._frames)

    def set_muted(self, muted: bool) -> None:
        if muted != self.is_muted:
            self.is_muted = muted
            self.history.clear()
            self.lose_sound()

    async def frame(self, unhurried: bool = False) -> Samples:
        if len(self._frames) % _FRAMES_AT_A_STRETCH == 0:
            await asyncio.sleep(0)  # catching up must not hog the loop, nor a busy loop starve it
        while not (self._frames or self._lost):
            self._changed.clear()
            self._unhurried = unhurried
            try:
                await self._more_sound()
            finally:
                self._unhurried = False
        if self._lost:
            self._lost = False
            raise self._loss
        return self._frames.popleft()

    @contextmanager
    def deaf(self) -> Iterator[None]:
        """Throws away what was captured and all that comes during the block."""
        self._deafened += 1
        self.lose_sound()
        try:
            yield
        finally:
            self._deafened -= 1
            self._lost = self.is_muted  # or the listener would wait for an answer that cannot come

    def keep(self, frames: list[Samples]) -> None:
        if self.is_muted:
            return
        self.history.extend(frames)
        if self._deafened:
            return
        if len(self._frames) * FRAME_S >= BUFFER_S:
            self._fell_behind()
        self._frames.extend(frames)
        self._changed.set()

    def lose_sound(self, loss: type[SoundLost] = SoundLost) -> None:
        self._frames.clear()
        self._lost, self._loss = True, loss
        self._changed.set()

    async def _more_sound(self) -> None:
        await self._changed.wait()

    def _fell_behind(self) -> None:
        log.warning("Recognition has fallen %.0f s behind the microphone; that sound is dropped", BUFFER_S)
        self.lose_sound(Overrun)
