"""A model that decodes the whole utterance at each pause. The library gives one transcript, and no scores."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from housecall.errors import HousecallError
from housecall.hearing.recognisers import Confidence, Transcript
from housecall.hearing.sherpa.families import loading_of
from housecall.languages.text import simplified
from housecall.sound.samples import RATE, SILENT_PEAK, Samples, raised

INSTALL = "sherpa-onnx is not installed. Install Housecall's extra `sherpa`, or choose another `engine` under [speech]."
_SHORTEST_S = 0.2  # some models cannot take less


class SherpaRecogniser:
    def __init__(self, folder: Path, language: str | None) -> None:
        self.name = f"sherpa-onnx ({folder.name})"
        try:
            from sherpa_onnx import OfflineRecognizer
        except ImportError as error:
            raise HousecallError(INSTALL) from error
        loading = loading_of(folder, language)
        threads = int(os.environ.get("OMP_NUM_THREADS", min(4, os.cpu_count() or 1)))
        try:
            self._model = getattr(OfflineRecognizer, loading.method)(**loading.options, num_threads=threads)
        except (RuntimeError, ValueError) as error:
            raise HousecallError(
                f"The model in {folder} is damaged ({error}). Delete it, and run `housecall setup`."
            ) from error

    def begin(self, vocabulary: Sequence[str]) -> "_Transcription":
        return _Transcription(self._text_of)

    def begins_with(self, samples: Samples, phrase: str) -> bool:
        return True  # a model may not know the wake word's language, and would then never wake

    def _text_of(self, samples: Samples) -> str:
        stream = self._model.create_stream()
        stream.accept_waveform(RATE, raised(samples))
        self._model.decode_stream(stream)
        text = str(stream.result.text).strip()
        return simplified(text.lower() if text.isupper() else text)  # English Zipformers write only capitals


class _Transcription:
    def __init__(self, text_of: Callable[[Samples], str]) -> None:
        self._text_of = text_of
        self._samples: Samples = np.zeros(0, np.float32)
        self._transcript: Transcript | None = None

    def feed(self, samples: Samples) -> None:
        self._samples, self._transcript = np.concatenate([self._samples, samples]), None

    def decode(self, opening: str = "", closely: bool = False) -> Transcript:
        if len(self._samples) < _SHORTEST_S * RATE or np.abs(self._samples).max() < SILENT_PEAK:
            return Transcript()
        self._transcript = self._transcript or Transcript(self._text_of(self._samples), Confidence.FAIR)
        return self._transcript

    def scores(self, lead: str, sentences: Sequence[str]) -> None:
        return None
