"""The sounds that are not speech. They are pure tones, which the voice detector does not take for words."""

import numpy as np

from housecall.sound.samples import Sound

_RATE = 22050


def chime() -> Sound:
    """Go ahead."""
    return _notes((880, 1319), 0.14, 0.2)


def cue() -> Sound:
    """The answer is on its way."""
    return _notes((587,), 0.15, 0.08)


def ding() -> Sound:
    """Here comes an announcement."""
    return _notes((1319, 1047), 0.22, 0.35)


def bell() -> Sound:
    return _notes((1047, 1319, 1568) * 2, 0.25, 0.6)


def _notes(pitches: tuple[int, ...], each_s: float, peak: float) -> Sound:
    seconds = np.arange(int(each_s * _RATE)) / _RATE
    loudness = peak * np.minimum(seconds / 0.01, 1) * (1 - seconds / seconds[-1]) ** 2
    return np.concatenate([loudness * np.sin(2 * np.pi * hz * seconds) for hz in pitches], dtype=np.float32), _RATE
