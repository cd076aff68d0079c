"""A Wyoming server as the recogniser. It tells neither how sure it is nor what else it might have heard."""

import asyncio
from collections.abc import Sequence

import numpy as np

from housecall.hearing.recognisers import Transcript
from housecall.sound.samples import RATE, Samples, pcm16
from housecall.wyoming_connection import asking

ANSWERS_WITHIN_S = 15.0
_FORMAT = {"rate": RATE, "width": 2, "channels": 1}
_LONGEST_TEXT = 2000


class WyomingRecogniser:
    def __init__(self, address: str, language: str, model: str | None) -> None:
        self.name = f"the Wyoming server at {address}"
        self._address = address
        self._options = {"language": language} | ({"name": model} if model else {})

    def begin(self, vocabulary: Sequence[str]) -> "_Transcription":
        return _Transcription(self)

    def begins_with(self, samples: Samples, phrase: str) -> bool:
        return True

    async def transcribe(self, samples: Samples) -> str:
        """Raises `ServerAway`."""
        async with asking(self._address, "speech", ANSWERS_WITHIN_S) as server:
            await server.write("transcribe", **self._options)
            await server.write("audio-start", **_FORMAT)
            for start in range(0, len(samples), RATE):
                await server.write("audio-chunk", pcm16(samples[start : start + RATE]), **_FORMAT)
            await server.write("audio-stop")
            text = (await server.read_until("transcript")).data.get("text")
        return " ".join(text[:_LONGEST_TEXT].encode(errors="replace").decode().split()) if isinstance(text, str) else ""


class _Transcription:
    """More may follow a pause, so each decoding sends all the sound afresh."""

    def __init__(self, recogniser: WyomingRecogniser) -> None:
        self._recogniser = recogniser
        self._pieces: list[Samples] = []
        self._transcript: Transcript | None = Transcript()

    def feed(self, samples: Samples) -> None:
        self._pieces.append(samples)
        self._transcript = None

    def decode(self, opening: str = "", closely: bool = False) -> Transcript:
        if self._transcript is None:
            self._transcript = Transcript(asyncio.run(self._recogniser.transcribe(np.concatenate(self._pieces))))
        return self._transcript

    def scores(self, lead: str, sentences: Sequence[str]) -> list[float] | None:
        return None
