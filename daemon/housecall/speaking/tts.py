"""Sentences into sound: the next one is made while this one plays."""

import asyncio
import logging
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable
from functools import lru_cache

import numpy as np

from housecall.errors import ServerAway
from housecall.languages.language import language_of
from housecall.languages.text import tokens
from housecall.settings.audio import VoiceSettings
from housecall.sound.samples import Sound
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

    def __init__(self, settings: VoiceSettings, *languages: str) -> None:
        """The usual language comes first. The voice of another is loaded when it is first needed."""
        self._settings, self._languages = settings, languages
        self._voices: dict[str, Voice] = {}
        self._stand_in: Voice | None = None  # for a server that is away
        self._worker = Worker("voice")
        self._remembered = lru_cache(_KEPT_SOUNDS)(self._synthesize)
        self.fault: str | None = None

    async def warm_up(self) -> None:
        await self._sound_of("1")

    async def speak(
        self, sentences: AsyncIterable[str], play: Callable[[AsyncIterator[Sound]], Awaitable[bool]], cues: bool = True
    ) -> bool:
        """Returns what `play` does. With `cues`, a soft tone fills a long wait for the first sentence."""
        sounds: asyncio.Queue[Sound | None] = asyncio.Queue(1)

        async def synthesize() -> None:
            async for sentence in sentences:
                waiting.cancel()
                if sound := await self._sound_of(sentence):
                    await sounds.put(sound)
            waiting.cancel()
            await sounds.put(None)

        async def show_life() -> None:
            await asyncio.sleep(CUE_AFTER_S)
            if cues:
                await sounds.put(cue())

        async def in_order() -> AsyncIterator[Sound]:
            while sound := await sounds.get():
                yield sound

        async with asyncio.TaskGroup() as tasks:
            waiting, making = tasks.create_task(show_life()), tasks.create_task(synthesize())
            played = await play(in_order())
            waiting.cancel()
            making.cancel()
        return played

    def close(self) -> None:
        for voice in filter(None, (*self._voices.values(), self._stand_in)):
            voice.close()
        self._worker.close()

    async def _sound_of(self, sentence: str) -> Sound | None:
        try:
            (samples, rate), fault = await self._worker.run(lambda: self._by_any_voice(sentence), _SYNTHESIS_S)
        except Exception as error:
            if str(error) != self.fault:
                log.warning("Replies are not spoken: %s", error)
            self.fault = str(error)
            return None
        if fault and fault != self.fault:
            log.warning("Speaking with pyttsx3 meanwhile: %s", fault)
        self.fault = fault
        # Silence before it delays the reply, and silence after it delays the listening for an answer.
        audible, margin = np.flatnonzero(np.abs(samples) > 0.005), int(_MARGIN_S * rate)
        return (samples[max(0, audible[0] - margin) : audible[-1] + margin], rate) if len(audible) else None

    def _by_any_voice(self, sentence: str) -> tuple[Sound, str | None]:
        """With the reason, if it is not the voice that was asked for."""
        try:
            return (self._remembered if len(sentence) <= _LONGEST_KEPT else self._synthesize)(sentence), None
        except ServerAway as away:
            self._stand_in = self._stand_in or load_voice(VoiceSettings(), self._languages[0])
            return self._stand_in.synthesize(sentence), str(away)

    def _synthesize(self, sentence: str) -> Sound:
        usual, words = self._languages[0], tokens(sentence)
        # A voice for another script can get through a name in Latin letters, but not the other way round.
        language = language_of([word for word in words if not word.isascii()] or words, usual)
        language = language if language in self._languages else usual
        if language not in self._voices:
            self._voices[language] = load_voice(self._settings.speaking(language, usual), language)
        return self._voices[language].synthesize(sentence)
