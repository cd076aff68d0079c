"""The spectrogram that Whisper reads."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from housecall.sound.samples import RATE, Samples

STEPS_PER_S = 100
_WINDOW = 400
_HOP = RATE // STEPS_PER_S
_SILENT = -10.0


def log_mel(samples: Samples, bands: int, steps: int) -> NDArray[np.float32]:
    """An array of `bands` by `steps`. Only the sound is analysed: the silence that pads it is a constant."""
    padded = np.pad(np.pad(samples, (0, _WINDOW)), (_WINDOW // 2, 0), mode="reflect")
    windows = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::_HOP][:steps]
    power = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW + 1)[:-1])) ** 2
    levels = np.full((bands, steps), _SILENT, np.float32)
    # Not a matrix product, after which BLAS's threads would spin on the cores that Whisper needs.
    levels[:, : len(power)] = np.log10(np.maximum(np.einsum("bf,sf->bs", _filters(bands), power), 10**_SILENT))
    return np.asarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


@cache
def _filters(bands: int) -> NDArray[np.float64]:
    """Triangles of equal area on Slaney's mel scale, which is linear up to 1 kHz (15 mel) and logarithmic above."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / growth, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(growth * (mels - 15)))[:, None]
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    triangles = np.maximum(0, np.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle)))
    return np.asarray(triangles * 2 / (high - low))
