"""Takes what the speaker plays out of what the microphone hears.

WebRTC's canceller alone also silences whoever talks over a loud echo, so most of the echo is subtracted ahead of it.
"""

import numpy as np
from numpy.typing import NDArray
from pywebrtc_audio import EchoCanceller

from housecall.sound.echo_path import BLOCK, EchoPath
from housecall.sound.samples import RATE, Samples, resample

_TAIL = int(0.6 * RATE)  # for the devices' buffers and the room
_CHIME_S = 0.3  # it is taken for no word, and cancelling it would silence the first word of a command


class Echo:
    """Both sides run in real time, so a sound that is begun now stays in step with the capture."""

    def __init__(self) -> None:
        self._canceller = EchoCanceller(RATE)
        self._path: EchoPath | None = None
        self._held: tuple[Samples, NDArray[np.float64]] | None = None  # the latest block, and its cleaned first part

    def expect(self, samples: Samples, rate: int) -> None:
        """Called on the speaker's thread, as a sound begins."""
        if len(samples) / rate > _CHIME_S:
            self._path = EchoPath(resample(samples, rate, RATE))

    def cut_short(self) -> None:
        if path := self._path:
            path.sound = path.sound[: path.position]

    def removed_from(self, block: Samples) -> Samples:
        """Called on the microphone's thread. It lags by a block while a sound plays, and otherwise changes nothing."""
        path, held, self._held = self._path, self._held, None
        if path is None or path.position >= len(path.sound) + _TAIL:
            return block if held is None else np.concatenate([self._suppressed(held[0], np.zeros_like(block)), block])
        previous, begun = held or (np.zeros_like(block), None)
        cleaned = path.without_echo(previous, block)
        self._held = block, cleaned[BLOCK:]
        if begun is None:
            return block[:0]
        return self._suppressed((begun + cleaned[:BLOCK]).astype(np.float32), path.played(path.position, BLOCK))

    def _suppressed(self, heard: Samples, played: Samples) -> Samples:
        return self._canceller.process(heard, played)
