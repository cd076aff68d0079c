"""Turns a device's blocks of any size, rate and channel count into frames, without the speaker's echo."""

from typing import Any

import numpy as np
import soxr

from housecall.sound.echo import Echo
from housecall.sound.echo_path import BLOCK
from housecall.sound.samples import FRAME, RATE, Samples


class Framer:
    def __init__(self, echo: Echo | None) -> None:
        self._echo = echo
        self._resampler: Any = None
        self._blocks, self._frames = _Cutter(BLOCK), _Cutter(FRAME)

    def cut(self, captured: Samples, rate: int) -> list[Samples]:
        samples = captured.mean(axis=1)
        if rate != RATE:
            self._resampler = self._resampler or soxr.ResampleStream(rate, RATE, 1)
            samples = self._resampler.resample_chunk(samples)
        if self._echo is None:
            return self._frames.cut(samples)
        return self._frames.cut(*map(self._echo.removed_from, self._blocks.cut(samples)))


class _Cutter:
    def __init__(self, size: int) -> None:
        self._size = size
        self._rest: Samples = np.zeros(0, np.float32)

    def cut(self, *pieces: Samples) -> list[Samples]:
        samples = np.concatenate([self._rest, *pieces])
        whole = len(samples) - len(samples) % self._size
        self._rest = samples[whole:]
        return list(samples[:whole].reshape(-1, self._size))
