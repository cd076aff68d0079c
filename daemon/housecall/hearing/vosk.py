"""Vosk, which decodes while the sentence is still being spoken."""

import json
import re
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from housecall.errors import HousecallError
from housecall.sound.samples import RATE, Samples, pcm16

RENEW_AFTER_S = 60.0  # of sound, since what a decoder has learnt of its graph only grows
_UNKNOWN = "[unk]"
_NOISE = re.compile(r"\[\D+\]|<.+>|!sil", re.IGNORECASE)
_GAP_IN_CHINESE = re.compile("(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")


class VoskRecogniser:
    """One decoder serves every utterance: a small model builds its graph as it goes, so a new one is much slower."""

    def __init__(self, folder: Path) -> None:
        self.name = f"Vosk ({folder.name})"
        try:
            import vosk
        except OSError as error:  # its ARM build does not bring that library along
            raise HousecallError(f"Vosk cannot start ({error}). Try: sudo apt install libatomic1") from error
        vosk.SetLogLevel(-1)
        try:
            model = vosk.Model(str(folder))
            self._new_decoder = partial(vosk.KaldiRecognizer, model, RATE)
            self._decoder: Any = self._new_decoder()  # a model that lacks its graph fails only here
        except Exception as error:  # it raises nothing narrower
            raise HousecallError(f"The Vosk model in {folder} is damaged. Delete it; run `housecall setup`.") from error
        self._lock = threading.Lock()  # a thread that was abandoned as hung may still be decoding
        self._under_way: list[str] | None = None  # the words of the utterance whose sound is in the decoder
        self._decoded_s = 0.0

    def begin(self, vocabulary: Sequence[str], opening: str = "") -> "_Transcription":
        # Vosk's only bias is a grammar, which would turn any other word into a listed one at full confidence.
        return _Transcription(self)

    def decode(self, samples: Samples, words: list[str]) -> None:
        """Adds to `words` those that are settled."""
        with self._lock:
            if self._under_way is not words:
                self._settle()
                if self._decoded_s > RENEW_AFTER_S:
                    self._decoder, self._decoded_s = self._new_decoder(), 0.0
                self._under_way = words
            self._decoded_s += len(samples) / RATE
            if self._decoder.AcceptWaveform(pcm16(samples)):
                words += json.loads(self._decoder.Result())["text"].split()

    def finish(self, words: list[str]) -> None:
        with self._lock:
            if self._under_way is words:
                self._settle()

    def _settle(self) -> None:
        if self._under_way is not None:
            self._under_way += json.loads(self._decoder.FinalResult())["text"].split()
            self._under_way = None


class _Transcription:
    rivals = ()

    def __init__(self, recogniser: VoskRecogniser) -> None:
        self._recogniser = recogniser
        self._words: list[str] = []

    def feed(self, samples: Samples) -> None:
        self._recogniser.decode(samples, self._words)

    def text(self, closely: bool = False) -> str:
        self._recogniser.finish(self._words)
        return as_written(self._words)


def as_written(words: Sequence[str]) -> str:
    """The mark of an unknown word stays: without it, "turn off the [unk] light" would mean any light."""
    marked = [_UNKNOWN if word.lower() in (_UNKNOWN, "<unk>") else word for word in words]
    said = [word for word in marked if word == _UNKNOWN or not _NOISE.fullmatch(word)]
    return "" if set(said) == {_UNKNOWN} else _GAP_IN_CHINESE.sub("", " ".join(said))
