"""Sentences into sound: the next one is made while this one plays."""

import asyncio
import logging
from collections.abc import AsyncIterable
from functools import lru_cache

import numpy as np

from housecall.settings.audio import VoiceSettings
from housecall.sound.echo import Echo
from housecall.sound.samples import Samples
from housecall.speaking.speaker import Speaker
from housecall.speaking.tones import cue
from housecall.speaking.voices import Voice, load_voice
from housecall.worker import Worker

log = logging.getLogger(__name__)

CUE_AFTER_S = 1.0
_SYNTHESIS_S = 60.0
_MARGIN_S = 0.05
_KEPT_SOUNDS, _LONGEST_KEPT = 24, 60  # replies to commands are short, and come again


class TextToSpeech:
    """Nothing here raises: a daemon that cannot speak still works the house."""

    def __init__(self, settings: VoiceSettings, language: str, echo: Echo | None = None) -> None:
        self._settings, self._language = settings, language
        self._voice: Voice | None = None
        self._worker = Worker("voice")
        self._playing = asyncio.Lock()
        self._remembered = lru_cache(_KEPT_SOUNDS)(self._synthesize)
        self.speaker = Speaker(settings.output, echo)
        self.fault: str | None = None

    async def warm_up(self) -> None:
        await self._sound_of("1")

    async def speak(self, sentences: AsyncIterable[str]) -> bool:
        """Returns when all has been said. True if any of it was played."""
        sounds: asyncio.Queue[tuple[Samples, int] | None] = asyncio.Queue(1)

        async def synthesize() -> None:
            async for sentence in sentences:
                waiting.cancel()
                if sound := await self._sound_of(sentence):
                    await sounds.put(sound)
            waiting.cancel()
            await sounds.put(None)

        async def show_life() -> None:
            await asyncio.sleep(CUE_AFTER_S)
            await sounds.put(cue())

        played = False
        async with self._playing, asyncio.TaskGroup() as tasks:
            waiting = tasks.create_task(show_life())
            tasks.create_task(synthesize())
            while sound := await sounds.get():
                played |= await self.speaker.play(*sound)
        return played

    async def play(self, tone: tuple[Samples, int]) -> None:
        async with self._playing:
            await self.speaker.play(*tone)

    def close(self) -> None:
        if self._voice:
            self._voice.close()
        self._worker.close()
        self.speaker.close()

    async def _sound_of(self, sentence: str) -> tuple[Samples, int] | None:
        synthesize = self._remembered if len(sentence) <= _LONGEST_KEPT else self._synthesize
        try:
            samples, rate = await self._worker.run(lambda: synthesize(sentence), _SYNTHESIS_S)
        except Exception as error:
            if str(error) != self.fault:
                log.warning("Replies are not spoken: %s", error)
            self.fault = str(error)
            return None
        self.fault = None
        # Silence before it delays the reply, and silence after it delays the listening for an answer.
        audible, margin = np.flatnonzero(np.abs(samples) > 0.005), int(_MARGIN_S * rate)
        return (samples[max(0, audible[0] - margin) : audible[-1] + margin], rate) if len(audible) else None

    def _synthesize(self, sentence: str) -> tuple[Samples, int]:
        self._voice = self._voice or load_voice(self._settings, self._language)
        return self._voice.synthesize(sentence)
