"""One stretch of speech, handed to the recogniser as it comes."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from housecall.hearing.recognisers import Transcript, Transcription
from housecall.hearing.second_look import Heard
from housecall.sound.samples import FRAME_S, Samples, as_wav
from housecall.worker import Worker

T = TypeVar("T")

DECODING_S = 30.0
_FEED_FRAMES = 8
_WORDS_FOLLOW_S = 0.35  # of speech after the opening; less may be its own tail, or a cough


class Utterance:
    def __init__(self, transcription: Transcription, worker: Worker, lead: Sequence[Samples], began_at: float) -> None:
        self.began_at = began_at
        self.opening = ""  # words that are known to come first
        self.length_s = len(lead) * FRAME_S
        self.voiced_s = 0.0  # not counting the lead
        self.silence_s = 0.0
        self.has_wake_word = False
        self.counts_from_wake_word = False  # what comes before it may be anyone's words, the daemon's too
        self.loudness_db = 0.0  # of its start, above the room's noise
        self.transcript: Transcript | None = None  # None until it is decoded, and again if more is said
        self.heard: Heard | None = None  # what the transcript comes to, without the wake word
        self.was_studied = False
        self.decoding_s = 0.0  # since the last word
        self._ended = time.monotonic()
        self._frames = list(lead)
        self._transcription = transcription
        self._worker = worker
        self._unfed = list(lead)

    @property
    def text(self) -> str:
        """As the recogniser wrote it, even if that is a mere guess."""
        return self.transcript.text if self.transcript else ""

    @property
    def rivals(self) -> tuple[str, ...]:
        """What else it might have been than what was heard."""
        if not self.transcript:
            return ()
        is_as_written = self.heard and self.heard.text and self.text.endswith(self.heard.text)
        return (*([self.text] if self.text and not is_as_written else []), *self.transcript.rivals)

    @property
    def choices(self) -> tuple[str, ...]:
        return self.heard.choices if self.heard else ()

    @property
    def since_last_word_s(self) -> float:
        return max(self.silence_s, time.monotonic() - self._ended)

    @property
    def samples(self) -> Samples:
        return np.concatenate(self._frames)

    @property
    def frames_to_last_word(self) -> list[Samples]:
        return self._frames[: len(self._frames) - round(self.silence_s / FRAME_S)]

    def wav(self) -> bytes:
        return as_wav(self.samples)

    async def add(self, frame: Samples, voiced: bool) -> None:
        self._frames.append(frame)
        self._unfed.append(frame)
        self.length_s += FRAME_S
        if voiced:
            self.voiced_s += FRAME_S
            self.silence_s, self.transcript, self.heard, self.was_studied = 0.0, None, None, False
            self.decoding_s, self._ended = 0.0, time.monotonic()
        else:
            self.silence_s += FRAME_S
        if self.transcript is None and len(self._unfed) >= _FEED_FRAMES:
            await self._feed()

    async def decode(self, closely: bool = False) -> Transcript:
        if self.transcript is None:
            await self._feed()
        # Without the comma, Whisper may end at the wake word and leave out a command that it finds unclear.
        opening = self.opening + "," * (bool(self.opening) and self.voiced_s > _WORDS_FOLLOW_S)
        self.transcript = await self._timed(lambda: self._transcription.decode(opening, closely))
        self.heard, self.was_studied = None, closely
        return self.transcript

    async def scores(self, lead: str, sentences: Sequence[str]) -> list[float] | None:
        return await self._timed(lambda: self._transcription.scores(lead, sentences))

    async def _feed(self) -> None:
        unfed, self._unfed = self._unfed, []
        if unfed:
            await self._worker.run(lambda: self._transcription.feed(np.concatenate(unfed)), DECODING_S)

    async def _timed(self, work: Callable[[], T]) -> T:
        started = time.monotonic()
        result = await self._worker.run(work, DECODING_S)
        self.decoding_s += time.monotonic() - started
        return result
