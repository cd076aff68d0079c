"""Whether two microphones heard the same speech, and which of them is nearer to it."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from housecall.sound.samples import FRAME, RATE, Samples

_HOP = FRAME // 2
_BAND_EDGES = np.unique(np.geomspace(200, 4000, 21) * FRAME // RATE).astype(int)
_WINDOW = np.hanning(FRAME).astype(np.float32)
_RANGE_DB = 30  # what is further below the peak is the room's own noise and echo
_MOST_CLARITY_DB = 40
_OVERHANG = 0.25  # of the speech, which the other microphone may have missed at either end
_SMOOTHING = 25  # steps


@dataclass(frozen=True, slots=True)
class Comparison:
    similarity: float  # up to 1
    nearer_by_db: float  # the other microphone, than the one that heard `speech`

    @property
    def is_the_same(self) -> bool:
        """From far off it sounds less alike, and it is less likely that somebody else spoke there."""
        return self.similarity >= float(np.interp(abs(self.nearer_by_db), (5, 25), (0.55, 0.3)))

    @property
    def is_the_same_but_nearer(self) -> bool:
        return self.is_the_same and self.nearer_by_db > 0


def compare(speech: Samples, other: Samples) -> Comparison:
    """Looks for `speech` anywhere in `other`."""
    if min(len(speech), len(other)) < 4 * FRAME:
        return Comparison(0, 0)
    ours, theirs = _bands(speech), _bands(other)
    steps = len(ours)
    margin = max(int(steps * _OVERHANG), (steps - len(theirs) + 1) // 2)
    wanted = _pattern(ours)
    windows = sliding_window_view(np.pad(_pattern(theirs), ((margin, margin), (0, 0))), wanted.shape)[:, 0]
    sizes = np.sqrt(np.einsum("wtb,wtb->w", windows, windows) * np.square(wanted).sum()) + 1e-9
    similarity = np.einsum("wtb,tb->w", windows, wanted) / sizes
    start = int(similarity.argmax()) - margin
    return Comparison(float(similarity.max()), _nearness(theirs[max(start, 0) : start + steps]) - _nearness(ours))


def _bands(samples: Samples) -> NDArray[np.float32]:
    """The power at each step, in each band."""
    power = np.square(np.abs(np.fft.rfft(sliding_window_view(samples, FRAME)[::_HOP] * _WINDOW)))
    return np.add.reduceat(power, _BAND_EDGES, axis=1)[:, :-1].astype(np.float32) + np.float32(1e-9)


def _pattern(bands: NDArray[np.float32]) -> NDArray[np.float32]:
    """How each band moves about its own recent level, which neither the room nor the microphone changes much."""
    levels = 10 * np.log10(np.maximum(bands, bands.max(axis=0) / 10 ** (_RANGE_DB / 10)))
    padded = np.pad(levels, ((_SMOOTHING // 2, _SMOOTHING // 2), (0, 0)), mode="edge")
    moving = levels - sliding_window_view(padded, _SMOOTHING, axis=0).mean(axis=2)
    return np.asarray(moving - 0.5 * moving.mean(axis=1, keepdims=True), np.float32)


def _nearness(bands: NDArray[np.float32]) -> float:
    """From further off, speech is quieter, and noise and echo fill its gaps. Gain can hide only the first."""
    quiet, loud = np.percentile(10 * np.log10(bands.sum(axis=1)), [5, 90])
    return float(loud + min(loud - quiet, _MOST_CLARITY_DB))
