"""Sentences into sound: the next one is made while this one plays."""

import asyncio
import logging
from collections.abc import AsyncIterable

import numpy as np

from housecall.settings.audio import VoiceSettings
from housecall.sound.samples import Samples
from housecall.sound.worker import Worker
from housecall.speaking.speaker import Speaker
from housecall.speaking.voices import Voice, load_voice

log = logging.getLogger(__name__)

_SYNTHESIS_S = 60.0
_CHIME_RATE = 22050
_MARGIN_S = 0.05


class Mouth:
    """Nothing here raises: a daemon that cannot speak still works the house."""

    def __init__(self, settings: VoiceSettings, language: str) -> None:
        self._settings, self._language = settings, language
        self._voice: Voice | None = None
        self._worker = Worker("voice")
        self._fault: str | None = None
        self._playing = asyncio.Lock()
        self._speaker = Speaker(settings.output)

    async def warm_up(self) -> None:
        await self._sound_of("1")

    async def speak(self, sentences: AsyncIterable[str]) -> bool:
        """Returns when all has been said. True if any of it was played."""
        sounds: asyncio.Queue[tuple[Samples, int] | None] = asyncio.Queue(1)

        async def synthesize() -> None:
            async for sentence in sentences:
                if sound := await self._sound_of(sentence):
                    await sounds.put(sound)
            await sounds.put(None)

        played = False
        async with self._playing, asyncio.TaskGroup() as tasks:
            tasks.create_task(synthesize())
            while sound := await sounds.get():
                played |= await self._speaker.play(*sound)
        return played

    async def chime(self) -> None:
        async with self._playing:
            await self._speaker.play(*chime())

    def close(self) -> None:
        if self._voice:
            self._voice.close()
        self._worker.close()
        self._speaker.close()

    async def _sound_of(self, sentence: str) -> tuple[Samples, int] | None:
        try:
            samples, rate = await self._worker.run(lambda: self._synthesize(sentence), _SYNTHESIS_S)
        except Exception as error:
            if str(error) != self._fault:
                log.warning("Replies are not spoken: %s", error)
            self._fault = str(error)
            return None
        self._fault = None
        # Silence before it delays the reply, and silence after it keeps the daemon deaf to an answer.
        audible, margin = np.flatnonzero(np.abs(samples) > 0.005), int(_MARGIN_S * rate)
        return (samples[max(0, audible[0] - margin) : audible[-1] + margin], rate) if len(audible) else None

    def _synthesize(self, sentence: str) -> tuple[Samples, int]:
        self._voice = self._voice or load_voice(self._settings, self._language)
        return self._voice.synthesize(sentence)


def chime() -> tuple[Samples, int]:
    """Two rising notes. They are pure tones, which the voice detector does not take for speech."""
    seconds = np.arange(int(0.14 * _CHIME_RATE)) / _CHIME_RATE
    loudness = 0.2 * np.minimum(seconds / 0.01, 1) * (1 - seconds / seconds[-1]) ** 2
    notes = [loudness * np.sin(2 * np.pi * hertz * seconds) for hertz in (880, 1319)]
    return np.concatenate(notes, dtype=np.float32), _CHIME_RATE
