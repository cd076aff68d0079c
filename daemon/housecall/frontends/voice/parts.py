"""Bringing up the stations, and putting them away."""

import asyncio
import logging
from contextlib import suppress

from housecall import paths
from housecall.conversation.assistant import Assistant
from housecall.frontends.voice.engines import SpeechEngines
from housecall.frontends.voice.station import SharedParts, Station
from housecall.frontends.voice.turns import StationParts
from housecall.hearing.microphone import Microphone
from housecall.hearing.utterances import SpeechModels
from housecall.settings.root import Settings
from housecall.settings.satellites import SatelliteSettings, station_id
from housecall.sound.echo import Echo
from housecall.sound.portaudio import SoundFault
from housecall.speaking.speaker import Speaker
from housecall.stations.arbiter import Arbiter, Claim
from housecall.stations.link import SoundCard
from housecall.stations.own_voice import OwnVoice
from housecall.stations.satellite import Satellite

log = logging.getLogger(__name__)

CONVERSATION = "spoken"


class LocalStation(Station):
    """This machine's sound card."""

    microphone: Microphone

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

    async def run(self) -> None:
        def tell(hearing: SpeechModels) -> None:
            how = f'for "{hearing.wake.phrase}"' if hearing.wake.phrase else "without a wake word"
            log.info("Listening %s, with %s", how, hearing.recogniser.name)

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.microphone.keep_open())
            await self.microphone.has_opened.wait()
            await self.listen(tell)


class VoiceParts:
    def __init__(self, settings: Settings, assistant: Assistant, claim: Claim) -> None:
        self.engines = SpeechEngines(settings)
        self.shared = SharedParts(settings, assistant, self.engines, Arbiter(claim), OwnVoice())
        self.local = LocalStation(self.shared) if settings.audio else None
        self.satellites = {link: self._station_of(link) for link in map(self._link_to, settings.satellites)}
        self.stations: list[Station] = [*filter(None, [self.local]), *self.satellites.values()]
        by_id = {station.id: station for station in self.stations}
        for link, station in self.satellites.items():
            if link.settings.speaker and (better := by_id.get(station_id(link.settings.speaker))):
                station.replies.better_speaker = better.play
        assistant.announcer.loudspeakers += self.stations

    @property
    def faults(self) -> dict[str, str]:
        local = self.local if self.local and not self.local.is_absent else None
        failures = (station.turns.recogniser_fault for station in self.stations)
        faults = {
            "microphone": local and local.microphone.fault,
            "recogniser": self.engines.fault or next(filter(None, failures), None),
            "speaker": self.engines.tts.fault or (local and local.speaker.fault),
            "satellites": " ".join(filter(None, (link.trouble for link in self.satellites))),
        }
        return {part: fault for part, fault in faults.items() if fault}

    async def start(self) -> None:
        if self.local:  # first, so that a machine with nothing to listen to never pays for the models
            with suppress(*[SoundFault] if self.satellites else []):
                await self.local.microphone.open()
        if self.stations:
            with self.stations[0].microphone.deaf():
                await self.engines.load()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            if self.local:
                tasks.create_task(self.local.run())
            for link, station in self.satellites.items():
                tasks.create_task(self._serve(link, station))
            await asyncio.Event().wait()

    def close(self) -> None:
        if self.local:
            self.local.microphone.close()
            self.local.speaker.close()
        self.engines.close()

    async def _serve(self, link: Satellite, station: Station) -> None:
        """It connects only once it can listen, or the first words would be lost."""
        is_ready = asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(station.listen(lambda _: is_ready.set()))
            await is_ready.wait()
            await link.run()

    def _link_to(self, settings: SatelliteSettings) -> Satellite:
        from housecall.stations.wyoming_satellite import WyomingSatellite

        return WyomingSatellite(settings)

    def _station_of(self, link: Satellite) -> Station:
        name, room = link.settings.label, link.settings.room
        return Station(StationParts(name, room, f"{CONVERSATION} {name}", link.microphone, link), self.shared)
