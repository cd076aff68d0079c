"""One stretch of speech, handed to the recogniser as it comes."""

from collections.abc import Callable, Sequence

import numpy as np

from housecall.hearing.recognisers import Transcription
from housecall.sound.samples import FRAME_S, Samples
from housecall.sound.worker import Worker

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
        self._transcription = transcription
        self._worker = worker
        self._unfed = list(lead)

    async def add(self, frame: Samples, voiced: bool) -> None:
        self._unfed.append(frame)
        self.length_s += FRAME_S
        if voiced:
            self.voiced_s += FRAME_S
            self.silence_s, self.text = 0.0, None
        else:
            self.silence_s += FRAME_S
        if self.text is None and len(self._unfed) >= _FEED_FRAMES:
            await self._feed_then(lambda: "")

    async def decode(self) -> str:
        self.text = await self._feed_then(self._transcription.text)
        return self.text

    async def _feed_then(self, finish: Callable[[], str]) -> str:
        unfed, self._unfed = self._unfed, []

        def work() -> str:
            if unfed:
                self._transcription.feed(np.concatenate(unfed))
            return finish()

        return await self._worker.run(work, DECODING_S)
