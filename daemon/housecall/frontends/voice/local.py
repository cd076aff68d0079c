"""This machine's sound card as a station."""

import asyncio
import logging

from housecall import paths
from housecall.frontends.voice.station import CONVERSATION, SharedParts, Station
from housecall.frontends.voice.turns import StationParts
from housecall.hearing.microphone import Microphone
from housecall.hearing.utterances import SpeechModels
from housecall.sound.echo import Echo
from housecall.speaking.speaker import Speaker
from housecall.stations.link import SoundCard

log = logging.getLogger(__name__)


class LocalStation(Station):
    microphone: Microphone
    kind = "local"

    def __init__(self, shared: SharedParts) -> None:
        settings = shared.settings
        echo = Echo() if settings.voice.interruptible else None
        self.speaker = Speaker(settings.voice.output, echo)
        microphone, room = Microphone(settings.microphone.device, echo), shared.assistant.area
        parts = StationParts(paths.LOCAL_STATION, room, CONVERSATION, microphone, SoundCard(self.speaker))
        super().__init__(parts, shared, interruptible=settings.voice.interruptible)
        self._is_optional = bool(settings.satellites) and settings.microphone.device is None

    @property
    def is_absent(self) -> bool:
        """A machine that serves satellites need have no sound of its own."""
        return self._is_optional and not self.microphone.has_opened.is_set()

    @property
    def fault(self) -> str | None:
        return self.microphone.fault or self.speaker.fault

    async def run(self) -> None:
        def tell(hearing: SpeechModels) -> None:
            how = f'for "{hearing.wake.phrase}"' if hearing.wake.phrase else "without a wake word"
            log.info("Listening %s, with %s", how, hearing.recogniser.name)

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.microphone.keep_open())
            await self.microphone.has_opened.wait()
            if self not in (loudspeakers := self._shared.assistant.announcer.loudspeakers):  # it was absent
                loudspeakers.insert(0, self)
            await self.listen(tell)
