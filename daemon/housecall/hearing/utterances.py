"""Where utterances begin and end. Time is counted in sound, so a slow machine lags but hears the same."""

import math
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from housecall.hearing.background import LevelGate, NoiseFloor
from housecall.hearing.recognisers import Recogniser, load_recogniser
from housecall.hearing.second_look import Heard
from housecall.hearing.sounds_like import may_hold
from housecall.hearing.utterance import DECODING_S, Utterance
from housecall.hearing.voice_detector import CLICK_S, VoiceDetector
from housecall.hearing.wake_word import WakeWord, load_wake_word
from housecall.languages.text import tokens
from housecall.settings.audio import SpeechSettings, WakeSettings
from housecall.sound.samples import FRAME_S, RATE, Samples, gain_for
from housecall.worker import Worker

LONGEST_S = 20.0
DECODE_AFTER_S = 0.12  # of silence, so that the words are ready by the time the pause has run out
_STUDY_AFTER_S, _STUDY_TAKES_S = 0.45, 0.3  # words that call for a long pause get a closer look meanwhile
_JOINING_S = 1.2
_LEAD_FRAMES, _COMMAND_LEAD_FRAMES = 10, 30  # kept from before the voice detector fires, which is late in noise
_WAKE_WORD_FRAMES, _BACKGROUND_FRAMES = 50, 100
_JOINED_WAKE_WORD_FRAMES = 40
_WAKE_WORD_ALONE_S = 1.2
_WAKE_WORD_CHECKED_S = 1.7


class FrameSource(Protocol):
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
        transcription = self.recogniser.begin([])
        transcription.feed(np.random.default_rng(0).normal(0, 0.01, RATE // 2).astype(np.float32))
        transcript = transcription.decode((self.wake.spotter and self.wake.phrase) or "")
        self.wake.removed_from(transcript.text, spotted=False)


def load_hearing(speech: SpeechSettings, wake: WakeSettings, language: str) -> SpeechModels:
    # In a variable, because freeing a spotter while an exception is on its way out loses the exception.
    wake_word = load_wake_word(wake, language)
    return SpeechModels(wake_word, load_recogniser(speech, language), VoiceDetector())


class UtteranceDetector:
    def __init__(
        self, source: FrameSource, hearing: SpeechModels, worker: Worker, vocabulary: Callable[[], Sequence[str]]
    ) -> None:
        self.clock = 0.0
        self.wake = hearing.wake
        self._recogniser, self._detector = hearing.recogniser, hearing.detector
        self._source, self._worker, self._vocabulary = source, worker, vocabulary
        self._recent: deque[Samples] = deque(maxlen=_WAKE_WORD_FRAMES + _BACKGROUND_FRAMES)  # in no utterance's words
        self._noise, self._gate = NoiseFloor(), LevelGate()
        self._gain = 1.0  # for the voice detector, which misses a faint voice

    @property
    def held_back_s(self) -> float:
        """Speech since the wake word that was too soft to tell from the talk behind it."""
        return self._gate.frames_held_back * FRAME_S

    async def wake_word(self) -> Utterance:
        """An utterance that holds the wake word so far. Until it comes only the spotter runs, to keep idling cheap."""
        spotted = False
        while not spotted:
            frame, spotted = await self._next(unhurried=True)
            self._recent.append(frame)
        self._detector.reset()
        frames = list(self._recent)
        before, own = slice(-_WAKE_WORD_FRAMES), slice(-_WAKE_WORD_FRAMES, None)
        self._gain = gain_for(np.concatenate(frames[own]))
        voiced = [self._detector.is_voiced(frame * self._gain) for frame in frames]
        self._gate = LevelGate.between(frames[before], voiced[before], frames[own])
        voiced = [*map(self._gate.passes, frames[own], voiced[own])]
        self._gate.frames_held_back = 0
        frames_ago = len(voiced) - voiced.index(True) if any(voiced) else len(voiced)
        utterance = self._begin(frames_ago)
        utterance.opening = (self.wake.phrase or "") if frames_ago * FRAME_S < _WAKE_WORD_ALONE_S else ""
        utterance.has_wake_word = True
        return utterance

    async def was_a_false_wake(self, utterance: Utterance) -> bool:
        """For an utterance that ends with the wake word."""
        samples, phrase = utterance.samples[-int(_WAKE_WORD_CHECKED_S * RATE) :], self.wake.phrase or ""

        def is_missing() -> bool:
            if self._recogniser.begins_with(samples, phrase):
                return False
            transcription = self._recogniser.begin([phrase])
            transcription.feed(samples)
            transcript = transcription.decode(closely=True)
            return not any(may_hold(text, phrase) for text in (transcript.text, *transcript.close_rivals))

        return await self._worker.run(is_missing, DECODING_S)

    async def speech(self, deadline: float = math.inf, likely: Sequence[str] = ()) -> Utterance | None:
        """An utterance that has just begun, or None once the clock reaches `deadline`."""
        run = await self._voiced_frames(deadline)
        return self._begin(run, likely) if run else None

    async def command(self, deadline: float, wake_word: Utterance | None) -> Utterance | None:
        """The same after a wake. Decoding it as if it had closely followed the word is quicker and more exact."""
        if not (run := await self._voiced_frames(deadline)):
            return None
        before = wake_word.frames_to_last_word[-_JOINED_WAKE_WORD_FRAMES:] if wake_word else ()
        utterance = self._begin(run, lead_frames=_COMMAND_LEAD_FRAMES, before=before)
        utterance.opening = (self.wake.phrase or "") if wake_word else ""
        utterance.voiced_s = run * FRAME_S
        return utterance

    async def extend(self, utterance: Utterance) -> None:
        frame, spotted = await self._next()
        utterance.has_wake_word |= spotted
        if voiced := self._is_voiced(frame):
            self._recent.clear()
        else:  # the next utterance may have begun in it, too softly to tell
            self._recent.append(frame)
        await utterance.add(frame, voiced)

    async def finish(
        self, utterance: Utterance, check: Callable[[], Awaitable[Heard]], pause_after: Callable[[Heard], float]
    ) -> Heard | None:
        """What was said, once it is followed by the pause that it calls for; None if it goes on too long."""
        pause = pause_after(utterance.heard) if utterance.heard else 0.0
        while utterance.length_s - utterance.silence_s < LONGEST_S:
            silence, heard = utterance.silence_s, utterance.heard
            has_time = silence >= _STUDY_AFTER_S and pause >= _STUDY_AFTER_S + _STUDY_TAKES_S
            # Sound that came in during a slow decoding costs no time to look at, and may hold the rest of the sentence.
            if silence < DECODE_AFTER_S or (self._source.is_behind and silence < _JOINING_S):
                await self.extend(utterance)
            elif utterance.transcript is None:
                await utterance.decode()
            elif heard is None:
                utterance.heard = await check()
                pause = pause_after(utterance.heard)
            elif has_time and not (heard.is_settled or utterance.was_studied):
                before = tokens(utterance.text)
                is_the_same = tokens((await utterance.decode(closely=True)).text) == before
                utterance.heard = heard if is_the_same and heard.text else None
            elif silence < pause:
                await self.extend(utterance)
            else:
                return heard
        return None

    async def skip_to_pause(self) -> None:
        silence = 0.0
        while silence < _JOINING_S:
            frame, _ = await self._next()
            silence = 0 if self._is_voiced(frame) else silence + FRAME_S

    def start_afresh(self) -> None:
        """For after a gap in the sound."""
        self._recent.clear()
        self._detector.reset()

    def forget_the_speaker(self) -> None:
        """Whoever speaks next may be softer, or louder."""
        self._gate, self._gain = LevelGate(), 1.0

    async def _next(self, unhurried: bool = False) -> tuple[Samples, bool]:
        frame = await self._source.frame(unhurried)
        self.clock += FRAME_S
        self._noise.add(frame)
        return frame, self.wake.spotter is not None and self.wake.spotter.hears_it(frame)

    def _is_voiced(self, frame: Samples) -> bool:
        return self._gate.passes(frame, self._detector.is_voiced(frame * self._gain))

    async def _voiced_frames(self, deadline: float) -> int:
        run = 0
        while run * FRAME_S <= CLICK_S and (run or self.clock < deadline):
            frame, _ = await self._next()
            self._recent.append(frame)
            run = run + 1 if self._is_voiced(frame) else 0
        return run

    def _begin(
        self,
        frames_ago: int,
        likely: Sequence[str] = (),
        lead_frames: int = _LEAD_FRAMES,
        before: Sequence[Samples] = (),
    ) -> Utterance:
        lead = list(self._recent)[-frames_ago - lead_frames :]
        self._recent.clear()
        transcription = self._recogniser.begin(self.wake.ahead_of([*likely, *self._vocabulary()]))
        utterance = Utterance(transcription, self._worker, [*before, *lead], self.clock - frames_ago * FRAME_S)
        utterance.loudness_db = self._noise.decibels_above(lead)
        return utterance
