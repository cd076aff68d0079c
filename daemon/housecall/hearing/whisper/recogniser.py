"""Whisper on CTranslate2, with a prompt of the home's names."""

import logging
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from housecall.errors import HousecallError
from housecall.hearing.whisper.tokens import Tokens
from housecall.hearing.whisper.windows import WORD_OR_TWO_S, Windows
from housecall.languages.language import load_language
from housecall.languages.text import tokens as words_of
from housecall.sound.samples import RATE, Samples

log = logging.getLogger(__name__)

_PROMPT_TOKENS = 80
_BEAMS = 3
_MOST_TOKENS = 220
_TOKENS_PER_S = 12  # more than anyone says, in either language
_CERTAIN, _SURE, _LEAST_SCORE = -0.15, -0.4, -1.0  # mean log probability of a token
_CLOSE_RIVAL = 1.0  # in log probability of the whole sentence
_SILENCE = 1e-3
_REPEATS = re.compile(r"(.{8,}?)\1{2,}")
_SAID_TWICE = re.compile(r"(.{4,})\1$")
_NOT_SPEECH = re.compile(r"\[.*?\]|\(.*?\)|（.*?）|♪")


@dataclass(frozen=True, slots=True)
class Guess:
    text: str
    score: float
    rivals: list[str]
    close_rivals: list[str]
    ran_away: bool


class WhisperRecogniser:
    def __init__(self, folder: Path, language: str) -> None:
        self.name = f"Whisper ({folder.name})"
        try:
            self._tokens = Tokens(folder)
            threads = 0 if "OMP_NUM_THREADS" in os.environ else min(4, os.cpu_count() or 1)  # 0 takes that variable
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
        except MemoryError as error:
            raise HousecallError(f"{self.name} is too large for this machine's memory, or is damaged.") from error
        except (OSError, RuntimeError, ValueError) as error:
            raise HousecallError(
                f"The Whisper model in {folder} is damaged ({error}). Delete it, and run `housecall setup`."
            ) from error
        if language != "en" and not self._model.is_multilingual:
            raise HousecallError(f"{self.name} knows only English. Choose a model without `.en` under [speech].")
        self._windows = Windows(self._model)
        task = [f"<|{language}|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._start = ["<|startoftranscript|>", *task, "<|notimestamps|>"]
        self._comma, self._stop = ("，", "。") if language == "zh" else (",", ".")
        self._opposites = [set(pair) for pair in load_language(language).data("voice")["opposites"]]
        self._simplify = None
        if language == "zh":
            from opencc import OpenCC

            self._simplify = OpenCC("t2s").convert

    def begin(self, vocabulary: Sequence[str], opening: str = "") -> "_Transcription":
        return _Transcription(self, vocabulary, opening)

    def glance(self, samples: Samples, vocabulary: Sequence[str], opening: str) -> Guess:
        return self._decode(self._windows.fitted(samples), samples, vocabulary, opening)

    def study(self, samples: Samples, vocabulary: Sequence[str], opening: str) -> Guess:
        guess = self._decode(self._windows.padded(samples), samples, vocabulary, opening)
        if guess.ran_away or _recites(guess.text, vocabulary):
            return self._decode(self._windows.full(samples), samples, [], "")  # the form that it was trained on
        return guess

    def are_opposites(self, one: str, other: str) -> bool:
        return set(words_of(one)) ^ set(words_of(other)) in self._opposites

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

    def _decode(self, encoded: Any, samples: Samples, vocabulary: Sequence[str], opening: str) -> Guess:
        seconds = len(samples) / RATE
        prompt = self._prompt(vocabulary, as_list=seconds < WORD_OR_TWO_S) + self._start
        most_tokens = min(_MOST_TOKENS, 8 + int(_TOKENS_PER_S * seconds))
        (result,) = self._model.generate(
            encoded,
            [prompt + (self._tokens.encode(f" {opening}") if opening else [])],
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
            max_length=most_tokens + max(most_tokens, len(prompt)),  # at most half may be new
            return_scores=True,
        )
        text, *rivals = map(self._text, result.sequences)
        best, *others = (score * len(tokens) for score, tokens in zip(result.scores, result.sequences, strict=True))
        close = [rival for rival, score in zip(rivals, others, strict=True) if best - score < _CLOSE_RIVAL]
        ran_away = len(result.sequences[0]) >= most_tokens or bool(_REPEATS.search(text + " "))
        return Guess(text, result.scores[0], rivals, close, ran_away)

    def _text(self, tokens: list[str]) -> str:
        text = " ".join(_NOT_SPEECH.sub("", self._tokens.decode(tokens)).split())
        return str(self._simplify(text)) if self._simplify else text


def _recites(text: str, vocabulary: Sequence[str]) -> bool:
    """Given unclear sound, the model may go on with the prompt's list in place of what was said."""
    heard, *names = ("".join(filter(str.isalnum, one)).casefold() for one in (text, *vocabulary[:_PROMPT_TOKENS]))
    runs = zip(names, names[1:], [*names[2:], "."], strict=False)
    return any(heard.endswith(one + two) or one + two + three in heard for one, two, three in runs)


class _Transcription:
    """A glance is enough where the model is sure, which it seldom is without known words to start from."""

    def __init__(self, whisper: WhisperRecogniser, vocabulary: Sequence[str], opening: str) -> None:
        self.rivals: list[str] = []
        self._whisper, self._vocabulary, self._opening = whisper, vocabulary, opening
        self._samples: Samples = np.zeros(0, np.float32)
        self._glance: Guess | None = None
        self._study: Guess | None = None

    def feed(self, samples: Samples) -> None:
        self._samples = np.concatenate([self._samples, samples])
        self._glance = self._study = None

    def text(self, closely: bool = False) -> str:
        if np.abs(self._samples).max(initial=0) < _SILENCE:
            return ""
        heard = self._samples, self._vocabulary, self._opening
        if self._opening and not self._glance:
            self._glance = self._whisper.glance(*heard)
        if self._glance and not self._study and self._holds(self._glance, _CERTAIN if closely else _SURE):
            return self._trusted(self._glance)
        self._study = self._study or self._whisper.study(*heard)
        return self._trusted(self._study)

    def _trusted(self, guess: Guess) -> str:
        doubts = [*guess.close_rivals, *([self._glance.text] if self._glance else [])]
        self.rivals = list(dict.fromkeys([guess.text, *doubts, *guess.rivals]))
        if guess.ran_away or guess.score < _LEAST_SCORE:
            log.debug("Whisper only guessed at %r (%.2f)", guess.text, guess.score)
            return ""
        if any(self._whisper.are_opposites(guess.text, doubt) for doubt in doubts):
            log.debug("Whisper could not tell %r from its opposite", guess.text)
            return ""
        del self.rivals[0]
        return guess.text

    def _holds(self, glance: Guess, least_score: float) -> bool:
        return not (
            glance.score < least_score
            or glance.ran_away
            or _SAID_TWICE.search("".join(filter(str.isalnum, glance.text)).casefold())
            or _recites(glance.text, self._vocabulary)
            or any(self._whisper.are_opposites(glance.text, rival) for rival in glance.close_rivals)
        )
