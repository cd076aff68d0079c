"""Where utterances begin and end. Time is counted in sound, so a slow machine lags but hears the same."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from housecall.hearing.recognisers import Recogniser, load_recogniser
from housecall.hearing.utterance import Utterance
from housecall.hearing.voice_detector import CLICK_S, VoiceDetector
from housecall.hearing.wake_word import WakeWord, load_wake_word
from housecall.settings.audio import SpeechSettings, WakeSettings
from housecall.sound.samples import FRAME_S, RATE, Samples
from housecall.worker import Worker

LONGEST_S = 20.0
DECODE_AFTER_S = 0.15  # of silence, so that the words are ready by the time the pause has run out
_STUDY_AFTER_S, _STUDY_TAKES_S = 0.45, 0.3  # words that call for a long pause get a closer look meanwhile
_JOINING_S = 1.2
_LEAD_FRAMES = 10  # kept from before the voice detector fires
_WAKE_WORD_FRAMES = 50
_WAKE_WORD_ALONE_S = 1.2
_QUIETEST = 1e-7  # in power; some microphones send pure zeros
_NOISE_RISE = 1.01  # for each frame: 1.4 dB a second


class Source(Protocol):
    @property
    def is_behind(self) -> bool: ...

    async def frame(self, unhurried: bool = False) -> Samples:
        """`unhurried` allows it to come a tenth of a second late."""


@dataclass(frozen=True)
class SpeechModels:
    wake: WakeWord
    recogniser: Recogniser
    detector: VoiceDetector

    def warm_up(self) -> None:
        """The first decoding is slow, and should not be the user's."""
        transcription = self.recogniser.begin([], opening=(self.wake.spotter and self.wake.phrase) or "")
        transcription.feed(np.random.default_rng(0).normal(0, 0.01, RATE // 2).astype(np.float32))
        self.wake.removed_from(transcription.text(), spotted=False)


def load_hearing(speech: SpeechSettings, wake: WakeSettings, language: str) -> SpeechModels:
    # In a variable, because freeing a spotter while an exception is on its way out loses the exception.
    wake_word = load_wake_word(wake, language)
    return SpeechModels(wake_word, load_recogniser(speech, language), VoiceDetector())


class UtteranceDetector:
    def __init__(
        self, source: Source, hearing: SpeechModels, worker: Worker, vocabulary: Callable[[], Sequence[str]]
    ) -> None:
        self.clock = 0.0
        self.wake = hearing.wake
        self._recogniser, self._detector = hearing.recogniser, hearing.detector
        self._source, self._worker, self._vocabulary = source, worker, vocabulary
        self._recent: deque[Samples] = deque(maxlen=_WAKE_WORD_FRAMES)
        self._noise = 1.0

    async def wake_word(self) -> Utterance:
        """An utterance that holds the wake word so far. Until it comes only the spotter runs, to keep idling cheap."""
        spotted = False
        while not spotted:
            frame, spotted = await self._next(unhurried=True)
            self._recent.append(frame)
        self._detector.reset()
        voiced = [self._detector.is_voiced(frame) for frame in self._recent]
        frames_ago = len(voiced) - voiced.index(True) if any(voiced) else len(voiced)
        came_first = frames_ago * FRAME_S < _WAKE_WORD_ALONE_S
        utterance = self._begin(frames_ago, (), opening=(self.wake.phrase or "") if came_first else "")
        utterance.has_wake_word = True
        return utterance

    async def speech(self, deadline: float = float("inf"), likely: Sequence[str] = ()) -> Utterance | None:
        """An utterance that has just begun, or None once the clock reaches `deadline`."""
        run = 0
        while run or self.clock < deadline:
            frame, _ = await self._next()
            self._recent.append(frame)
            run = run + 1 if self._detector.is_voiced(frame) else 0
            if run * FRAME_S > CLICK_S:
                return self._begin(run, likely)
        return None

    async def extend(self, utterance: Utterance) -> None:
        frame, spotted = await self._next()
        utterance.has_wake_word |= spotted
        await utterance.add(frame, self._detector.is_voiced(frame))

    async def finish(self, utterance: Utterance, pause_after: Callable[[str], float]) -> str | None:
        """Its words, once they are followed by the pause that they call for; None if it goes on too long."""
        pause = 0.0 if utterance.text is None else pause_after(utterance.text)
        while utterance.length_s - utterance.silence_s < LONGEST_S:
            silence = utterance.silence_s
            # Sound that came in during a slow decoding costs no time to look at, and may hold the rest of the sentence.
            if silence < DECODE_AFTER_S or (self._source.is_behind and silence < _JOINING_S):
                await self.extend(utterance)
            elif utterance.text is None:
                pause = pause_after(await utterance.decode())
            elif silence >= _STUDY_AFTER_S and pause >= _STUDY_AFTER_S + _STUDY_TAKES_S and not utterance.was_studied:
                pause = pause_after(await utterance.study())
            elif silence < pause:
                await self.extend(utterance)
            else:
                return utterance.text
        return None

    async def skip_to_pause(self) -> None:
        silence = 0.0
        while silence < _JOINING_S:
            frame, _ = await self._next()
            silence = 0 if self._detector.is_voiced(frame) else silence + FRAME_S

    def start_afresh(self) -> None:
        """For after a gap in the sound."""
        self._recent.clear()
        self._detector.reset()

    async def _next(self, unhurried: bool = False) -> tuple[Samples, bool]:
        frame = await self._source.frame(unhurried)
        self.clock += FRAME_S
        self._noise = max(_QUIETEST, min(_power(frame), self._noise * _NOISE_RISE))
        return frame, self.wake.spotter is not None and self.wake.spotter.hears_it(frame)

    def _begin(self, frames_ago: int, likely: Sequence[str], opening: str = "") -> Utterance:
        lead = list(self._recent)[-frames_ago - _LEAD_FRAMES :]
        self._recent.clear()
        transcription = self._recogniser.begin(self.wake.ahead_of([*likely, *self._vocabulary()]), opening)
        utterance = Utterance(transcription, self._worker, lead, began_at=self.clock - frames_ago * FRAME_S)
        utterance.loudness_db = 10 * math.log10(max(self._noise, *map(_power, lead)) / self._noise)
        return utterance


def _power(frame: Samples) -> float:
    return float(frame @ frame) / len(frame)
