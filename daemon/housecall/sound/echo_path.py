"""Learns how the room turns what is played into what is heard, and subtracts that. Other voices stay as they are."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from housecall.sound.samples import RATE, Samples

BLOCK = RATE // 50
Spectrum = NDArray[np.complex128]

_WINDOW = np.sin(np.pi * np.arange(2 * BLOCK) / (2 * BLOCK))  # applied twice, its halves add up to one
_LONGEST_DELAY = RATE * 2 // 5
_LOOK_EVERY, _LOOK_BACK, _RELEARN_FROM = 10, 60, 20  # in blocks
_CLEAR_PEAK = 10  # in standard deviations of the correlation
_SAME_DELAY = BLOCK // 4
_TAPS = 6
_MEMORY = 0.99  # for each block; short, since the clocks of two devices drift apart
_QUIET = 1e-4


class EchoPath:
    """For one sound. Each is delayed differently, since the speaker is opened for it."""

    def __init__(self, sound: Samples) -> None:
        self.sound = sound
        self.position = 0  # of the sound, at the end of what was heard
        self._heard: deque[Samples] = deque(maxlen=_LOOK_BACK)
        self._delay: int | None = None
        self._filter: _Filter | None = None

    def played(self, end: int, length: int) -> Samples:
        """With silence before and after the sound."""
        played, part = np.zeros(length, np.float32), self.sound[max(0, end - length) : max(0, end)]
        played[max(0, length - end) :][: len(part)] = part
        return played

    def without_echo(self, previous: Samples, block: Samples) -> NDArray[np.float64]:
        """Both blocks, faded in and out, to be added to the halves that overlap them."""
        self._heard.append(block)
        self.position += BLOCK
        if self.position // BLOCK % _LOOK_EVERY == 0:
            self._find_delay()
        return np.fft.irfft(self._learn(previous, block, self.position)) * _WINDOW

    def _learn(self, previous: Samples, block: Samples, end: int) -> Spectrum:
        heard = np.fft.rfft(np.concatenate([previous, block]) * _WINDOW)
        if self._filter is None or self._delay is None:
            return heard
        return self._filter.rest(heard, np.fft.rfft(self.played(end - self._delay, 2 * BLOCK) * _WINDOW))

    def _find_delay(self) -> None:
        heard = np.concatenate(self._heard)
        played = self.played(self.position, len(heard) + _LONGEST_DELAY)
        size = 1 << len(played).bit_length()
        cross = np.fft.rfft(played, size) * np.fft.rfft(heard, size).conj()
        likeness = np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9) ** 0.8)[_LONGEST_DELAY::-1])
        delay = int(likeness.argmax())
        is_known = self._delay is not None and abs(delay - self._delay) < _SAME_DELAY
        if not is_known and likeness[delay] > _CLEAR_PEAK * np.sqrt(np.square(likeness).mean()):
            self._delay, self._filter = delay, _Filter()
            past = list(self._heard)[-_RELEARN_FROM:-1]
            for ago in range(len(past) - 1, 0, -1):
                self._learn(past[-ago - 1], past[-ago], self.position - ago * BLOCK)


class _Filter:
    """Recursive least squares for each frequency. It learns little from loud errors, which are someone speaking."""

    def __init__(self) -> None:
        self._played = np.zeros((BLOCK + 1, _TAPS), complex)
        self._weights = np.zeros_like(self._played)
        self._doubt = np.tile(np.eye(_TAPS, dtype=complex), (BLOCK + 1, 1, 1))

    def rest(self, heard: Spectrum, played: Spectrum) -> Spectrum:
        self._played = np.column_stack([played, self._played[:, :-1]])
        error = heard - (self._weights.conj() * self._played).sum(axis=1)
        spread = np.einsum("fij,fj->fi", self._doubt, self._played)
        scale = _MEMORY * (np.abs(error) ** 2 + _QUIET) + (self._played.conj() * spread).sum(axis=1).real
        gain = spread / scale[:, None]
        self._weights += gain * error.conj()[:, None]
        self._doubt -= gain[:, :, None] * spread.conj()[:, None, :]
        # Where nothing is played the doubt would grow without end.
        self._doubt /= np.where(self._doubt[:, 0, 0].real < 1, _MEMORY, 1)[:, None, None]
        rest = heard - (self._weights.conj() * self._played).sum(axis=1)
        return np.where(np.abs(rest) < np.abs(heard), rest, heard)  # a wrong guess must not add an echo of its own
