"""Vosk, which decodes while the sentence is still being spoken."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import vosk

from housecall.errors import HousecallError
from housecall.sound.samples import RATE, Samples, pcm16


class VoskRecogniser:
    def __init__(self, folder: Path) -> None:
        self.name = f"Vosk ({folder.name})"
        vosk.SetLogLevel(-1)
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # it raises nothing narrower
            raise HousecallError(f"The Vosk model in {folder} is damaged. Delete it; run `housecall setup`.") from error

    def begin(self, vocabulary: Sequence[str], opening: str = "") -> "_Transcription":
        # Vosk's only bias is a grammar, which would turn any other word into a listed one at full confidence.
        return _Transcription(self._model)


class _Transcription:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._decoder: Any = None
        self._words: list[str] = []

    def feed(self, samples: Samples) -> None:
        self._decoder = self._decoder or vosk.KaldiRecognizer(self._model, RATE)
        if self._decoder.AcceptWaveform(pcm16(samples)):
            self._keep(self._decoder.Result())

    def text(self) -> str:
        if self._decoder:
            self._keep(self._decoder.FinalResult())
        return " ".join(self._words)

    def _keep(self, result: str) -> None:
        self._words += [word for word in json.loads(result)["text"].split() if word != "[unk]"]
