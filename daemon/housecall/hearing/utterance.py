"""One stretch of speech, handed to the recogniser as it comes."""

import time
from collections.abc import Awaitable, Callable, Sequence

import numpy as np

from housecall.hearing.recognisers import Transcription
from housecall.sound.samples import FRAME_S, Samples, as_wav
from housecall.worker import Worker

DECODING_S = 30.0
_FEED_FRAMES = 8


class Utterance:
    def __init__(self, transcription: Transcription, worker: Worker, lead: Sequence[Samples], began_at: float) -> None:
        self.began_at = began_at
        self.length_s = len(lead) * FRAME_S
        self.voiced_s = 0.0  # not counting the lead
        self.silence_s = 0.0
        self.has_wake_word = False
        self.counts_from_wake_word = False  # what comes before it may be anyone's words, the daemon's too
        self.loudness_db = 0.0  # of its start, above the room's noise
        self.text: str | None = None  # None until it is decoded, and again if more is said
        self.was_studied = False
        self.decoding_s = 0.0  # since the last word
        self._ended = time.monotonic()
        self._frames = list(lead)
        self._transcription = transcription
        self._worker = worker
        self._unfed = list(lead)

    @property
    def rivals(self) -> tuple[str, ...]:
        return tuple(self._transcription.rivals)

    @property
    def since_last_word_s(self) -> float:
        return max(self.silence_s, time.monotonic() - self._ended)

    def wav(self) -> bytes:
        return as_wav(np.concatenate(self._frames))

    async def add(self, frame: Samples, voiced: bool) -> None:
        self._frames.append(frame)
        self._unfed.append(frame)
        self.length_s += FRAME_S
        if voiced:
            self.voiced_s += FRAME_S
            self.silence_s, self.text, self.was_studied = 0.0, None, False
            self.decoding_s, self._ended = 0.0, time.monotonic()
        else:
            self.silence_s += FRAME_S
        if self.text is None and len(self._unfed) >= _FEED_FRAMES:
            await self._feed_then(lambda: "")

    async def decode(self) -> str:
        return await self._take_text(self._feed_then(self._transcription.text))

    async def study(self) -> str:
        """A closer look at what was decoded."""
        self.was_studied = True
        return await self._take_text(self._worker.run(lambda: self._transcription.text(closely=True), DECODING_S))

    async def _take_text(self, decoding: Awaitable[str]) -> str:
        started = time.monotonic()
        self.text = await decoding
        self.decoding_s += time.monotonic() - started
        return self.text

    async def _feed_then(self, finish: Callable[[], str]) -> str:
        unfed, self._unfed = self._unfed, []

        def work() -> str:
            if unfed:
                self._transcription.feed(np.concatenate(unfed))
            return finish()

        return await self._worker.run(work, DECODING_S)
