"""What was to be heard before the wake word. Talk or song that goes on behind a command must not keep it open."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from housecall.sound.samples import Samples

_QUIETEST = 1e-7  # in power; some microphones send pure zeros
_NOISE_RISE = 1.01  # for each frame: 1.4 dB a second
_SMOOTHED = 3  # frames
_LEAST_FRAMES, _LEAST_VOICED = 30, 0.3
_APART = 2.0  # in power: any nearer, and level cannot tell the two apart
_HANGOVER = 5  # frames, for the soft end of a word
_BACKGROUND_OVER = 19  # frames with no voice at all: 0.6 s


class NoiseFloor:
    def __init__(self) -> None:
        self._power = 1.0

    def add(self, frame: Samples) -> None:
        self._power = max(_QUIETEST, min(power_of(frame), self._power * _NOISE_RISE))

    def decibels_above(self, frames: Sequence[Samples]) -> float:
        return 10 * math.log10(max([self._power, *map(power_of, frames)]) / self._power)


class LevelGate:
    """Lets through only what is nearer to the speaker's level than the background is."""

    def __init__(self, least_power: float = 0) -> None:
        self._least_power = least_power
        self._powers: deque[float] = deque(maxlen=_SMOOTHED)
        self._frames_below = self._frames_unvoiced = 0
        self.frames_held_back = 0

    @classmethod
    def between(cls, background: Sequence[Samples], voiced: Sequence[bool], speaker: Sequence[Samples]) -> "LevelGate":
        """It lets everything through unless the background would pass for speech."""
        if len(background) < _LEAST_FRAMES or np.mean(voiced) < _LEAST_VOICED:
            return cls()
        behind, ahead = _peak(background), _peak(speaker)
        return cls(min(behind * _APART, math.sqrt(behind * ahead)) if ahead > behind * _APART else 0)

    def passes(self, frame: Samples, is_voiced: bool) -> bool:
        """Once the background has stopped, it lets everything through: a soft "don't" must not be lost."""
        self._frames_unvoiced = 0 if is_voiced else self._frames_unvoiced + 1
        if self._frames_unvoiced >= _BACKGROUND_OVER:
            self._least_power = 0
        self._powers.append(power_of(frame))
        is_above = sum(self._powers) / len(self._powers) >= self._least_power
        self._frames_below = 0 if is_above else self._frames_below + 1
        is_open = self._frames_below <= _HANGOVER
        self.frames_held_back += is_voiced and not is_open
        return is_voiced and is_open


def power_of(frame: Samples) -> float:
    return float(frame @ frame) / len(frame)


def _peak(frames: Sequence[Samples]) -> float:
    return float(np.percentile(np.convolve([*map(power_of, frames)], np.ones(_SMOOTHED) / _SMOOTHED), 97))
