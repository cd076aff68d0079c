"""The stations, for the page and the command line: JSON in, JSON out."""

from typing import TYPE_CHECKING, Any

from housecall.conversation.assistant import Assistant
from housecall.errors import HousecallError
from housecall.frontends.voice.frontend import VoiceFrontend
from housecall.languages.language import phrase
from housecall.settings.satellites import station_id

if TYPE_CHECKING:
    from housecall.frontends.voice.station import Station


class StationService:
    def __init__(self, voice: VoiceFrontend, assistant: Assistant) -> None:
        self._voice, self._announcer, self._language = voice, assistant.announcer, assistant.language

    async def respond(self, request: Any) -> list[dict[str, Any]]:
        """Raises `HousecallError`."""
        match request:
            case {"mute": str(name), "muted": bool(muted)}:
                self._named(name).set_own_mute(muted)
            case {"test": str(name)}:
                station = self._named(name)
                if not await station.say(self._language.say(phrase("announce.test", name=station.name)), chimes=True):
                    raise HousecallError(station.fault or self._language.say(phrase("announce.unreached", rooms=name)))
        return [self._listed(station) for station in self._voice.stations]

    def _named(self, name: str) -> "Station":
        for station in self._voice.stations:
            if station.id == station_id(name):
                return station
        names = ", ".join(station.name for station in self._voice.stations) or "none"
        raise HousecallError(f'No station is called "{name}". There are: {names}.')

    def _listed(self, station: "Station") -> dict[str, Any]:
        return {
            "name": station.name,
            "room": station.room,
            "kind": station.kind,
            "address": station.address,
            "fault": station.fault,
            "muted": station.microphone.is_muted,
            "volume": station.volume,
            "quiet": self._announcer.is_quiet(station.room),
        }
