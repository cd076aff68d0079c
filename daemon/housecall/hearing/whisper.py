"""Whisper on CTranslate2, with a short window and a prompt of the home's names."""

import logging
import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import ctranslate2
import numpy as np

from housecall.errors import HousecallError
from housecall.hearing.log_mel import STEPS_PER_S, log_mel
from housecall.hearing.whisper_tokens import Tokens
from housecall.languages.language import load_language
from housecall.languages.text import tokens as words_of
from housecall.sound.samples import RATE, Samples

log = logging.getLogger(__name__)

_WINDOWS_S = (10, 15, 30)  # the time taken grows with the window, but in a shorter one the model repeats itself
_ROOM_TO_END_S = 3
_PROMPT_TOKENS = 80
_WORD_OR_TWO_S = 1.4
_BEAMS = 3  # they cost little beside the encoder
_MOST_TOKENS = 220
_TOKENS_PER_S = 12  # more than anyone says, in either language
_LEAST_SCORE = -1.0  # mean log probability of a token; below it the words are guesses
_CLOSE_RIVAL = 1.0  # in log probability of the whole sentence
_SILENCE = 1e-3
_REPEATS = re.compile(r"(.{8,}?)\1{2,}")
_NOT_SPEECH = re.compile(r"\[.*?\]|\(.*?\)|（.*?）|♪")


class WhisperRecogniser:
    def __init__(self, folder: Path, language: str) -> None:
        self.name = f"Whisper ({folder.name})"
        try:
            self._tokens = Tokens(folder)
            threads = 0 if "OMP_NUM_THREADS" in os.environ else min(4, os.cpu_count() or 1)  # 0 takes that variable
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
        except (OSError, RuntimeError, ValueError, MemoryError) as error:
            raise HousecallError(
                f"The Whisper model in {folder} is damaged ({error}). Delete it, and run `housecall setup`."
            ) from error
        if language != "en" and not self._model.is_multilingual:
            raise HousecallError(f"{self.name} knows only English. Choose a model without `.en` under [speech].")
        task = [f"<|{language}|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._start = ["<|startoftranscript|>", *task, "<|notimestamps|>"]
        self._comma, self._stop = ("，", "。") if language == "zh" else (",", ".")
        self._opposites = [set(pair) for pair in load_language(language).data("voice")["opposites"]]
        self._simplify = None
        if language == "zh":
            from opencc import OpenCC

            self._simplify = OpenCC("t2s").convert

    def begin(self, vocabulary: Sequence[str], opening: str = "") -> "_Transcription":
        return _Transcription(partial(self.transcribe, vocabulary=vocabulary, opening=opening))

    def transcribe(self, samples: Samples, vocabulary: Sequence[str], opening: str = "") -> str:
        if np.abs(samples).max(initial=0) < _SILENCE:
            return ""
        seconds = len(samples) / RATE
        window = next((window for window in _WINDOWS_S if seconds + _ROOM_TO_END_S < window), _WINDOWS_S[-1])
        if is_brief := seconds < _WORD_OR_TWO_S:
            window = _WINDOWS_S[1]  # in the shortest, a lone "yes" is too often taken for a name in the prompt
        text = self._decode(samples, self._prompt(vocabulary, as_list=is_brief), window, opening)
        if text is None or _recites(text, vocabulary):
            text = self._decode(samples, [], _WINDOWS_S[-1]) or ""  # slower, but the form that it was trained on
        text = " ".join(_NOT_SPEECH.sub("", text).split())
        return str(self._simplify(text)) if self._simplify else text

    def _prompt(self, vocabulary: Sequence[str], as_list: bool) -> list[str]:
        """The model copies the prompt's style: a list with commas suits a word or two, but breaks up a sentence."""
        if not vocabulary:
            return []
        first, *others = vocabulary
        tokens = self._tokens.encode(f" {first}")[:_PROMPT_TOKENS]
        for place, name in enumerate(others):
            comma = self._comma if as_list or place == 0 else ""
            more = self._tokens.encode(f"{comma} {name if name.isupper() else name.lower()}")
            if len(tokens) + len(more) > _PROMPT_TOKENS:
                break
            tokens += more
        return ["<|startofprev|>", *tokens, *self._tokens.encode(self._stop)]

    def _decode(self, samples: Samples, prompt: list[str], window_s: int, opening: str = "") -> str | None:
        """None if the model ran away."""
        features = log_mel(samples, self._model.n_mels, window_s * STEPS_PER_S)
        most_tokens = min(_MOST_TOKENS, 8 + int(_TOKENS_PER_S * len(samples) / RATE))
        (result,) = self._model.generate(
            ctranslate2.StorageView.from_array(features[None]),
            [prompt + self._start + (self._tokens.encode(f" {opening}") if opening else [])],
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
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
        for rival, score in zip(result.sequences[1:], result.scores[1:], strict=True):
            is_close = result.scores[0] * len(tokens) - score * len(rival) < _CLOSE_RIVAL
            if is_close and set(words_of(text)) ^ set(words_of(self._tokens.decode(rival))) in self._opposites:
                log.info("Whisper could not tell %r from its opposite", text)
                return ""
        return text


def _recites(text: str, vocabulary: Sequence[str]) -> bool:
    """Given unclear sound, the model may go on with the prompt's list in place of what was said."""
    heard, *names = ("".join(filter(str.isalnum, one)).casefold() for one in (text, *vocabulary[:_PROMPT_TOKENS]))
    runs = zip(names, names[1:], [*names[2:], "."], strict=False)
    return any(heard.endswith(one + two) or one + two + three in heard for one, two, three in runs)


class _Transcription:
    def __init__(self, transcribe: Callable[[Samples], str]) -> None:
        self._transcribe = transcribe
        self._heard: list[Samples] = []

    def feed(self, samples: Samples) -> None:
        self._heard.append(samples)

    def text(self) -> str:
        return self._transcribe(np.concatenate(self._heard)) if self._heard else ""
