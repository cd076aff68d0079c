"""Whisper on CTranslate2, with a short window and a prompt of the home's names."""

import logging
import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import ctranslate2
import numpy as np

from housecall.errors import HousecallError
from housecall.hearing.log_mel import STEPS_PER_S, log_mel
from housecall.hearing.whisper_tokens import Tokens
from housecall.sound.samples import RATE, Samples

log = logging.getLogger(__name__)

_SHORT_WINDOW_S, _FULL_WINDOW_S = 15, 30  # in one much shorter, the model repeats itself
_PROMPT_TOKENS = 80
_MOST_TOKENS = 220
_TOKENS_PER_S = 12  # more than anyone says, in either language
_LEAST_SCORE = -1.0  # mean log probability of a token; below it the words are guesses
_SILENCE = 1e-3
_REPEATS = re.compile(r"(.{8,}?)\1{2,}")
_NOT_SPEECH = re.compile(r"\[.*?\]|\(.*?\)|（.*?）|♪")


class WhisperRecogniser:
    def __init__(self, folder: Path, language: str) -> None:
        self.name = f"Whisper ({folder.name})"
        try:
            self._tokens = Tokens(folder)
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=min(4, os.cpu_count() or 1)
            )
        except (OSError, RuntimeError, ValueError, MemoryError) as error:
            raise HousecallError(
                f"The Whisper model in {folder} is damaged ({error}). Delete it, and run `housecall setup`."
            ) from error
        if language != "en" and not self._model.is_multilingual:
            raise HousecallError(f"{self.name} knows only English. Choose a model without `.en` under [speech].")
        task = [f"<|{language}|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._start = ["<|startoftranscript|>", *task, "<|notimestamps|>"]
        self._comma, self._stop = ("，", "。") if language == "zh" else (", ", ".")
        self._simplify = None
        if language == "zh":
            from opencc import OpenCC

            self._simplify = OpenCC("t2s").convert

    def begin(self, vocabulary: Sequence[str]) -> "_Transcription":
        return _Transcription(self, vocabulary)

    def transcribe(self, samples: Samples, vocabulary: Sequence[str]) -> str:
        if np.abs(samples).max(initial=0) < _SILENCE:
            return ""
        window = _SHORT_WINDOW_S if len(samples) / RATE < _SHORT_WINDOW_S - 3 else _FULL_WINDOW_S
        text = self._decode(samples, self._prompt(vocabulary), window)
        if text is None or _recites(text, vocabulary):
            text = self._decode(samples, [], _FULL_WINDOW_S) or ""  # slower, but the form that it was trained on
        text = " ".join(_NOT_SPEECH.sub("", text).split())
        return str(self._simplify(text)) if self._simplify else text

    def _prompt(self, vocabulary: Sequence[str]) -> list[str]:
        tokens: list[str] = []
        for name in vocabulary:
            more = self._tokens.encode((self._comma if tokens else " ") + name)
            if len(tokens) + len(more) > _PROMPT_TOKENS:
                break
            tokens += more
        return ["<|startofprev|>", *tokens, *self._tokens.encode(self._stop)] if tokens else []

    def _decode(self, samples: Samples, prompt: list[str], window_s: int) -> str | None:
        """None if the model ran away."""
        features = log_mel(samples, self._model.n_mels, window_s * STEPS_PER_S)
        most_tokens = min(_MOST_TOKENS, 8 + int(_TOKENS_PER_S * len(samples) / RATE))
        (result,) = self._model.generate(
            ctranslate2.StorageView.from_array(features[None]),
            [prompt + self._start],
            beam_size=1,
            max_length=most_tokens + max(most_tokens, len(prompt) + len(self._start)),  # at most half may be new
            return_scores=True,
        )
        tokens = result.sequences[0]
        text = self._tokens.decode(tokens)
        if len(tokens) >= most_tokens or _REPEATS.search(text):
            log.debug("Whisper ran away: %r", text)
            return None
        if result.scores[0] < _LEAST_SCORE:
            log.debug("Whisper only guessed at %r (%.2f)", text, result.scores[0])
            return ""
        return text


def _recites(text: str, vocabulary: Sequence[str]) -> bool:
    """Given unclear sound, the model may go on with the prompt's list in place of what was said."""
    items = [item.strip().casefold() for item in re.split(r"[,.，。、]", text)]
    return not set(pairwise(items)).isdisjoint(pairwise(name.casefold() for name in vocabulary[:_PROMPT_TOKENS]))


class _Transcription:
    def __init__(self, recogniser: WhisperRecogniser, vocabulary: Sequence[str]) -> None:
        self._recogniser = recogniser
        self._vocabulary = vocabulary
        self._heard: list[Samples] = []

    def feed(self, samples: Samples) -> None:
        self._heard.append(samples)

    def text(self) -> str:
        return self._recogniser.transcribe(np.concatenate(self._heard), self._vocabulary) if self._heard else ""
