"""A microphone that is kept open, captured into a bounded buffer as 16 kHz mono frames."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from housecall.hearing.frame_buffer import FrameBuffer, Overrun
from housecall.hearing.framer import Framer
from housecall.sound.echo import Echo
from housecall.sound.portaudio import SoundFault, close_stream, open_stream
from housecall.sound.samples import FRAME_S, RATE, Samples
from housecall.worker import Worker

log = logging.getLogger(__name__)

STALL_S = 3.0
RETRY_S = 1.0
_LONGEST_RETRY_S = 8.0
_OPENING_S = 15.0
_GAP_OF_A_WORD_S = 0.4  # with the device's buffer; what is lost may have been "don't"
_UNHURRIED_BLOCKS = 3  # waking the loop costs more than the work that it then does


class Microphone(FrameBuffer):
    def __init__(self, name: str | None, echo: Echo | None = None) -> None:
        super().__init__()
        self._name, self._echo = name, echo
        self._loop = asyncio.get_running_loop()
        self._worker = Worker("microphone")
        self._reopening = threading.Lock()
        self._stream: Any = None
        self._sound_came = asyncio.Event()
        self._fault: str | None = None
        self.has_opened = asyncio.Event()
        self._last_sound: float | None = None
        self._last_block = math.inf
        self._mute_changed = asyncio.Event()

    @property
    def fault(self) -> str | None:
        if self.is_muted:
            return None
        return self._fault or (None if self.is_healthy() else "The microphone has stopped sending sound.")

    @property
    def level(self) -> float:
        return super().level if self.is_healthy() else 0.0

    def set_muted(self, muted: bool) -> None:
        """A muted microphone is closed, so that nothing is captured at all."""
        if muted != self.is_muted:
            super().set_muted(muted)
            self._last_sound = None
            self._mute_changed.set()

    def is_healthy(self) -> bool:
        """False from when sound stops coming until it comes again. A microphone that was never there is no fault."""
        return self._last_sound is None or time.monotonic() - self._last_sound < STALL_S

    async def open(self) -> None:
        """Opens it afresh, which also finds devices that were plugged in since. Raises SoundFault."""
        if self.is_muted:
            return
        try:
            await self._worker.run(self._reopen, _OPENING_S)
        except (SoundFault, TimeoutError) as error:
            self._fault = str(error) if isinstance(error, SoundFault) else "The sound system does not answer."
            raise SoundFault(self._fault) from error
        self._fault = None
        self._sound_came.clear()
        with suppress(TimeoutError):  # a sound server can take over a second to get going
            async with asyncio.timeout(STALL_S):
                await self._sound_came.wait()
        self.has_opened.set()

    async def keep_open(self) -> None:
        """Runs until cancelled."""
        while True:
            self._mute_changed.clear()
            async with asyncio.TaskGroup() as tasks:
                keeping = tasks.create_task(self._keep_closed() if self.is_muted else self._keep_open())
                await self._mute_changed.wait()
                keeping.cancel()

    def close(self) -> None:
        self._worker.submit(self._close)
        self._worker.close()

    async def _keep_closed(self) -> None:
        with suppress(TimeoutError):
            await self._worker.run(self._close, _OPENING_S)

    async def _keep_open(self) -> None:
        while True:
            if self._stream is not None:
                await self._until_silent()
                log.warning("The microphone has stopped sending sound; opening it again")
            await self._open_when_possible()
            log.info("The microphone is open")

    async def _until_silent(self) -> None:
        # A stream whose device has gone raises nothing: it just stops calling back.
        while True:
            before = self._last_sound
            await asyncio.sleep(STALL_S / 2)
            if self._last_sound == before:
                await asyncio.sleep(STALL_S / 2)
                if self._last_sound == before:
                    self._last_sound = before or time.monotonic() - STALL_S
                    return

    async def _open_when_possible(self) -> None:
        delay = RETRY_S
        while True:
            reported = self._fault
            self.lose_sound()
            try:
                return await self.open()
            except SoundFault as fault:
                if str(fault) != reported:
                    log.warning("Waiting for a microphone: %s", fault)
            await asyncio.sleep(delay)
            delay = min(delay * 1.25, _LONGEST_RETRY_S)

    def _reopen(self) -> None:
        with self._reopening:  # an abandoned attempt may come back to life
            self._close()
            captured = partial(self._captured, Framer(self._echo), [])
            self._stream = open_stream(self._name, "input", RATE, FRAME_S, captured)

    def _close(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            close_stream(stream)

    def _captured(self, framer: Framer, held: list[Samples], block: Samples, *details: Any) -> None:
        """Called on PortAudio's thread."""
        before, self._last_block = self._last_block, time.monotonic()
        if details[-1].input_overflow and self._last_block - before > _GAP_OF_A_WORD_S:
            held.clear()
            self._post(self._overflowed)
        held.append(block.copy())
        if self._unhurried and len(held) < _UNHURRIED_BLOCKS:
            return
        blocks, held[:] = np.concatenate(held), []
        if (stream := self._stream) is not None and (frames := framer.cut(blocks, int(stream.samplerate))):
            self._post(partial(self._keep, frames))

    def _post(self, work: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(work)

    def _overflowed(self) -> None:
        log.warning("The machine was too busy to capture some sound; any sentence under way is dropped")
        self.lose_sound(Overrun)

    def _keep(self, frames: list[Samples]) -> None:
        if self.is_muted:
            return
        self._last_sound = time.monotonic()
        self._sound_came.set()
        self.keep(frames)
