"""The recogniser and the voice, which are loaded once and shared by all stations."""

import asyncio
import logging
from dataclasses import replace

from housecall.errors import HousecallError, ServerAway
from housecall.hearing.utterances import SpeechModels, load_hearing
from housecall.hearing.voice_detector import VoiceDetector
from housecall.hearing.wake_word import load_wake_word
from housecall.settings.root import Settings
from housecall.speaking.tts import TextToSpeech
from housecall.worker import Worker

log = logging.getLogger(__name__)

RETRY_S = 5.0
_LAST_DECODING_S = 4.0


class SpeechEngines:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.tts = TextToSpeech(settings.voice, *settings.speech.spoken(settings.language))
        self.recognising = Worker("recogniser")
        self.loaded: SpeechModels | None = None
        self.fault: str | None = None
        self._is_handed_out = False
        self._loading = asyncio.Lock()

    async def load(self) -> SpeechModels:
        """Raises `HousecallError` or `ImportError`."""

        def load() -> SpeechModels:
            hearing = load_hearing(self._settings.speech, self._settings.wake, self._settings.language)
            try:
                hearing.warm_up()
            except ServerAway as away:  # the stations listen all the same, to be able to say so
                log.warning("%s", away)
            return hearing

        async with self._loading:
            if self.loaded is None:
                try:
                    self.loaded, self.fault = await self.recognising.run(load), None
                except (HousecallError, ImportError) as error:
                    self.fault = str(error)
                    raise
                await self.tts.warm_up()
        return self.loaded

    async def for_a_station(self) -> SpeechModels:
        """Waits until they can be loaded. Each station has its own spotter and voice detector, which have a memory."""
        while (loaded := self.loaded) is None:
            await asyncio.sleep(RETRY_S if self.fault else 0)
            reported = self.fault
            try:
                await self.load()
            except (HousecallError, ImportError) as error:
                if str(error) != reported:
                    log.warning("Not listening: %s", error)
        if not self._is_handed_out:
            self._is_handed_out = True
            return loaded
        wake, language = self._settings.wake, self._settings.language
        return await self.recognising.run(
            lambda: replace(loaded, wake=load_wake_word(wake, language), detector=VoiceDetector())
        )

    def close(self) -> None:
        self.tts.close()
        self.recognising.close(patience=_LAST_DECODING_S)
