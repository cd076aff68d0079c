"""Takes what the speaker plays out of what the microphone hears."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from pywebrtc_audio import EchoCanceller

from housecall.sound.samples import RATE, Samples, resample

BLOCK = RATE // 100
_TAIL_S = 0.6  # for the devices' buffers and the room


class Echo:
    """Both sides run in real time, so a sound that is begun now stays in step with the capture."""

    def __init__(self) -> None:
        self._canceller = EchoCanceller(RATE)
        self._to_come: Iterator[Samples] = iter(())

    def expect(self, samples: Samples, rate: int) -> None:
        """Called on the speaker's thread, as a sound begins."""
        sound = resample(samples, rate, RATE)
        padded = np.pad(sound, (0, int(_TAIL_S * RATE) - len(sound) % BLOCK))
        self._to_come = iter(padded.reshape(-1, BLOCK))

    def cut_short(self) -> None:
        self._to_come = islice(self._to_come, int(_TAIL_S * RATE) // BLOCK)

    def removed_from(self, block: Samples) -> Samples:
        """Called on the microphone's thread. While nothing plays it costs nothing, and changes nothing."""
        played = next(self._to_come, None)
        return block if played is None else self._canceller.process(block, played)
