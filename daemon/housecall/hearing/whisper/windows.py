"""Whisper's encoder, given less than the 30 s that it was trained on: its time grows with the window."""

from functools import cached_property
from typing import Any

import numpy as np
from ctranslate2 import StorageView

from housecall.hearing.whisper.log_mel import STEPS_PER_S, log_mel
from housecall.sound.samples import RATE, Samples, raised

FULL_S = 30
_SHORT_S, _MIDDLE_S = 10, 15
_ROOM_TO_END_S = 3
WORD_OR_TWO_S = 1.4
_MARGIN_S = 1
_SILENCE_THINNED_BY = 3


class Windows:
    def __init__(self, model: Any) -> None:
        self._model = model

    def fitted(self, samples: Samples) -> StorageView:
        """Only the sound is encoded. Silence encoded earlier is put after it, or the decoder would say it twice."""
        sound = np.array(self._encode(samples, min(FULL_S, len(samples) / RATE + _MARGIN_S)))
        rest = self._silence[:, sound.shape[1] :: _SILENCE_THINNED_BY]
        return StorageView.from_array(np.concatenate([sound, rest], axis=1))

    def padded(self, samples: Samples) -> StorageView:
        """Slower than `fitted`, and a little more exact."""
        seconds = len(samples) / RATE
        # In the shortest, a lone "yes" is too often taken for a name in the prompt.
        windows = (_MIDDLE_S,) if seconds < WORD_OR_TWO_S else (_SHORT_S, _MIDDLE_S)
        return self._encode(samples, next((one for one in windows if seconds + _ROOM_TO_END_S < one), FULL_S))

    def full(self, samples: Samples) -> StorageView:
        return self._encode(samples, FULL_S)

    @cached_property
    def _silence(self) -> Samples:
        noise = np.random.default_rng(0).normal(0, 0.03, RATE).astype(np.float32)
        return np.array(self._encode_as_it_is(noise, _MIDDLE_S))

    def _encode(self, samples: Samples, window_s: float) -> StorageView:
        return self._encode_as_it_is(raised(samples), window_s)

    def _encode_as_it_is(self, samples: Samples, window_s: float) -> StorageView:
        features = log_mel(samples, self._model.n_mels, int(window_s * STEPS_PER_S))
        return self._model.encode(StorageView.from_array(features[None]))
