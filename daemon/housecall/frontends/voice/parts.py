"""Bringing up the microphone, the speech models and the voice, and putting them away."""

import asyncio
import logging

from housecall.conversation.assistant import Assistant
from housecall.errors import HousecallError
from housecall.frontends.voice.replies import Replies, Reply
from housecall.frontends.voice.turns import Claim, SpokenTurns
from housecall.hearing.listener import Listener
from housecall.hearing.microphone import Microphone
from housecall.hearing.stop_words import StopWords
from housecall.hearing.utterances import SpeechModels, UtteranceDetector, load_hearing
from housecall.settings.root import Settings
from housecall.sound.echo import Echo
from housecall.speaking.tones import bell
from housecall.speaking.tts import TextToSpeech
from housecall.worker import Worker

log = logging.getLogger(__name__)

RETRY_S = 5.0
RINGS_EVERY_S = 4.0
_LAST_DECODING_S = 4.0


class VoiceParts:
    def __init__(self, settings: Settings, assistant: Assistant, claim: Claim) -> None:
        self._settings, self._assistant = settings, assistant
        self._hearing: SpeechModels | None = None
        self._fault: str | None = None
        self._recognising = Worker("recogniser")
        echo = Echo() if settings.voice.interruptible else None
        self.tts = TextToSpeech(settings.voice, settings.language, echo)
        self.microphone = Microphone(settings.microphone.device, echo)
        replies = Replies(self.microphone, self.tts, interruptible=settings.voice.interruptible)
        self.turns = SpokenTurns(assistant, replies, self.tts, claim, chime=settings.wake.chime)

    @property
    def faults(self) -> dict[str, str]:
        faults = {
            "microphone": self.microphone.fault,
            "recogniser": self.turns.recogniser_fault if self._hearing else self._fault,
            "speaker": self.tts.fault or self.tts.speaker.fault,
        }
        return {part: fault for part, fault in faults.items() if fault}

    @property
    def wake_phrase(self) -> str | None:
        return self._hearing.wake.phrase if self._hearing else None

    async def start(self) -> None:
        await self.microphone.open()  # first, so that a machine without one never pays for the models
        await self._load()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.microphone.keep_open())
            await self.microphone.has_opened.wait()
            hearing = await self._load_when_possible()
            how = f'for "{hearing.wake.phrase}"' if hearing.wake.phrase else "without a wake word"
            log.info("Listening %s, with %s", how, hearing.recogniser.name)
            detector = UtteranceDetector(self.microphone, hearing, self._recognising, self._assistant.vocabulary)
            stop_words = StopWords(self._assistant.language)
            await self.turns.run(Listener(detector, self.turns, self._settings.speech.pause, stop_words))

    async def say(self, text: str) -> None:
        await self.turns.announce(Reply(text))

    async def ring(self, text: str) -> None:
        await self.turns.announce(Reply(text, bell(), linger_s=RINGS_EVERY_S))

    def close(self) -> None:
        self.microphone.close()
        self.tts.close()
        self._recognising.close(patience=_LAST_DECODING_S)

    async def _load_when_possible(self) -> SpeechModels:
        while self._hearing is None:
            reported = self._fault
            try:
                with self.microphone.deaf():
                    await asyncio.sleep(RETRY_S if reported else 0)
                    await self._load()
            except (HousecallError, ImportError) as error:
                if str(error) != reported:
                    log.warning("Not listening: %s", error)
        return self._hearing

    async def _load(self) -> None:
        def load() -> SpeechModels:
            hearing = load_hearing(self._settings.speech, self._settings.wake, self._settings.language)
            hearing.warm_up()
            return hearing

        with self.microphone.deaf():
            try:
                self._hearing = await self._recognising.run(load)
            except (HousecallError, ImportError) as error:
                self._fault = str(error)
                raise
            await self.tts.warm_up()
