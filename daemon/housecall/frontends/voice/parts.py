"""Bringing up the stations, and putting them away."""

import asyncio
from contextlib import suppress

from housecall import paths
from housecall.conversation.assistant import Assistant
from housecall.frontends.voice.engines import SpeechEngines
from housecall.frontends.voice.local import LocalStation
from housecall.frontends.voice.satellite import SatelliteStation
from housecall.frontends.voice.station import SharedParts, Station
from housecall.frontends.voice.turns import StationParts
from housecall.settings.root import Settings
from housecall.settings.satellites import PAGE_STATION, station_id
from housecall.sound.portaudio import SoundFault
from housecall.stations.arbiter import Arbiter, Claim
from housecall.stations.browser import BrowserLink
from housecall.stations.own_voice import OwnVoice
from housecall.stations.satellites import SatelliteLinks


class VoiceParts:
    def __init__(self, settings: Settings, assistant: Assistant, claim: Claim) -> None:
        self.engines = SpeechEngines(settings)
        self._shared = shared = SharedParts(settings, assistant, self.engines, Arbiter(claim), OwnVoice())
        self._links, self._loudspeakers = SatelliteLinks(settings), assistant.announcer.loudspeakers
        self.local = LocalStation(shared) if settings.audio else None
        self.satellites = [SatelliteStation(one, self._links, shared) for one in settings.satellites]
        self.stations: list[Station] = [*filter(None, [self.local]), *self.satellites]
        by_id = {station.id: station for station in self.stations}
        for station in self.satellites:
            if station.settings.speaker and (better := by_id.get(station_id(station.settings.speaker))):
                station.replies.better_speaker = better.play
        are_better = {station_id(one.speaker) for one in settings.satellites if one.speaker}
        is_asked_for = settings.voice.output or paths.LOCAL_STATION in are_better
        speakers = self.satellites if self.local and self.local.is_absent and not is_asked_for else self.stations
        self._loudspeakers += sorted(speakers, key=lambda station: station.id not in are_better)

    @property
    def faults(self) -> dict[str, str]:
        local = self.local if self.local and not self.local.is_absent else None
        failures = (station.turns.recogniser_fault for station in self.stations)
        faults = {
            "microphone": local and local.microphone.fault,
            "recogniser": self.engines.fault or next(filter(None, failures), None),
            "speaker": self.engines.tts.fault or (local and local.speaker.fault),
            "satellites": " ".join(filter(None, (station.link.trouble for station in self.satellites))),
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
        try:
            async with asyncio.TaskGroup() as tasks:
                for run in (*([self.local.run] if self.local else []), *(station.run for station in self.satellites)):
                    tasks.create_task(run())
                await asyncio.Event().wait()
        finally:
            await self._links.close()

    async def serve_a_page(self, link: BrowserLink, room: str | None, conversation: str) -> None:
        """Until cancelled. Raises `HousecallError` if there is no speech model."""
        await self.engines.load()
        station = Station(StationParts(PAGE_STATION, room, conversation, link.microphone, link), self._shared)
        self._loudspeakers.append(station)
        try:
            await station.listen(lambda _: None)
        finally:
            self._loudspeakers.remove(station)

    def close(self) -> None:
        if self.local:
            self.local.microphone.close()
            self.local.speaker.close()
        self.engines.close()
