"""One utterance for Whisper: a glance at little more than its sound, and where that is in doubt a longer window."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from ctranslate2 import StorageView

from housecall.hearing.recognisers import Confidence, Transcript
from housecall.sound.samples import SILENT_PEAK, Samples

if TYPE_CHECKING:
    from housecall.hearing.whisper.recogniser import WhisperRecogniser

log = logging.getLogger(__name__)

LEAST_SCORES = {Confidence.CERTAIN: -0.15, Confidence.SURE: -0.3, Confidence.FAIR: -0.5}
LEAST_SCORE = -1.0
_MOST_NAMES = 80
_SAID_TWICE = re.compile(r"(.{4,})\1$")


@dataclass(frozen=True, slots=True)
class Sound:
    samples: Samples
    encoded: StorageView
    vocabulary: Sequence[str]  # for the prompt
    language: str


@dataclass(frozen=True, slots=True)
class Guess:
    sound: Sound
    text: str
    score: float  # the mean log probability of a token
    rivals: tuple[str, ...]
    close_rivals: tuple[str, ...]
    ran_away: bool
    padded_score: float  # as if a few sure tokens came first, so that short and long sentences compare

    @property
    def has_strayed(self) -> bool:
        """Given unclear sound, the model may say it again, or go on with the prompt's list in place of it."""
        heard, *names = map(_letters, (self.text, *self.sound.vocabulary[:_MOST_NAMES]))
        runs = zip(names, names[1:], [*names[2:], "."], strict=False)
        return self.ran_away or any(heard.endswith(one + two) or one + two + three in heard for one, two, three in runs)

    @property
    def is_said_twice(self) -> bool:
        """By the speaker, or by the model to fill a short window: only the full one tells which."""
        return bool(_SAID_TWICE.search(_letters(self.text)))


class WhisperTranscription:
    def __init__(self, whisper: "WhisperRecogniser", vocabulary: Sequence[str]) -> None:
        self._whisper, self._vocabulary = whisper, vocabulary
        self._samples: Samples = np.zeros(0, np.float32)
        self._glance: Guess | None = None
        self._study: Guess | None = None
        self._language = ""

    def feed(self, samples: Samples) -> None:
        self._samples = np.concatenate([self._samples, samples])
        self._glance, self._study, self._language = None, None, ""

    def decode(self, opening: str = "", closely: bool = False) -> Transcript:
        """A glance needs known words to start from."""
        if np.abs(self._samples).max(initial=0) < SILENT_PEAK:
            return Transcript()
        self._language = self._language or self._whisper.language_of(self._samples, opening)
        if opening and not self._glance:
            self._glance = self._whisper.guess(self._sound(self._whisper.windows.fitted(self._samples)), opening)
        glance = self._glance
        if glance and not (closely or self._study or glance.has_strayed or glance.is_said_twice):
            return _transcript(glance)
        self._study = self._study or self._studied(opening)
        return _transcript(self._study, *([glance.text] if glance and not glance.has_strayed else []))

    def scores(self, lead: str, sentences: Sequence[str]) -> list[float] | None:
        guess = self._study or self._glance
        return self._whisper.scores(guess.sound, lead, sentences) if guess else None

    def _studied(self, opening: str) -> Guess:
        guess = self._whisper.guess(self._sound(self._whisper.windows.padded(self._samples)), opening)
        if guess.has_strayed or guess.is_said_twice:  # then in the form that it was trained on
            return self._whisper.guess(
                Sound(self._samples, self._whisper.windows.full(self._samples), [], self._language), ""
            )
        return guess

    def _sound(self, encoded: StorageView) -> Sound:
        return Sound(self._samples, encoded, self._vocabulary, self._language)


def _transcript(guess: Guess, *earlier: str) -> Transcript:
    log.debug("Whisper scored %r at %.2f", guess.text, guess.score)
    is_a_guess = guess.ran_away or guess.score < LEAST_SCORE
    reached = (level for level, least in LEAST_SCORES.items() if guess.padded_score >= least)
    close, every = (
        tuple(text for text in dict.fromkeys([*earlier, *texts]) if text != guess.text)
        for texts in (guess.close_rivals, guess.rivals)
    )
    return Transcript(
        guess.text, Confidence.GUESS if is_a_guess else max(reached, default=Confidence.UNSURE), every, close
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
