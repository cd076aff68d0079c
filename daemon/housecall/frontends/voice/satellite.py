"""A satellite as a station, with the timers of its room and its own media player."""

import asyncio
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from housecall.conversation.announcer import room_key
from housecall.frontends.voice.station import CONVERSATION, SharedParts, Station
from housecall.frontends.voice.turns import StationParts
from housecall.languages.language import phrase
from housecall.settings.satellites import SatelliteSettings
from housecall.stations.link import Countdown
from housecall.stations.satellite import Satellite
from housecall.stations.satellites import SatelliteLinks
from housecall_devices.device import Kind

if TYPE_CHECKING:
    from housecall.stations.esphome.connection import DeviceConnection
    from housecall.stations.esphome.player import SatellitePlayer


class SatelliteStation(Station):
    link: Satellite

    def __init__(self, settings: SatelliteSettings, links: SatelliteLinks, shared: SharedParts) -> None:
        self.settings, name = settings, settings.label
        link = links.link_to(settings, self._offer_its_player)
        super().__init__(StationParts(name, settings.room, f"{CONVERSATION} {name}", link.microphone, link), shared)
        self.kind, self.address = settings.kind, settings.address
        self._player: SatellitePlayer | None = None

    @property
    def fault(self) -> str | None:
        is_waiting = not self.link.is_connected  # for a speech model, or for the first answer
        return self.link.trouble or (f"The satellite {self.name} is not connected yet." if is_waiting else None)

    async def run(self) -> None:
        """It connects only once it can listen, or the first words would be lost."""
        is_ready, schedules = asyncio.Event(), self._shared.assistant.schedules
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.listen(lambda _: is_ready.set()))
            await is_ready.wait()
            with schedules.watching(self._show_timers) if schedules else nullcontext():
                self._show_timers()
                await self.link.run()

    def _show_timers(self) -> None:
        schedules = self._shared.assistant.schedules
        self.link.show(
            [
                Countdown(str(entry.id), entry.label, entry.when.seconds or 0, left_s, entry.paused_with is None, rings)
                for entry, left_s, rings in (schedules.countdowns() if schedules else ())
                if room_key(entry.area) == room_key(self.room)
            ]
        )

    def _offer_its_player(self, device: "DeviceConnection") -> AbstractContextManager[None]:
        """Unless its room has a player already, which is sure to be the better one."""
        from housecall.stations.esphome.player import SatellitePlayer

        assistant, room = self._shared.assistant, self.settings.room
        players = (one for one in assistant.switchboard.home.devices if one.kind is Kind.PLAYER)
        if device.player and not self._player and all(room_key(one.room) != room_key(room) for one in players):
            self._player = SatellitePlayer(self.id, assistant.language.say(phrase("announce.player", room=room)), room)
            assistant.switchboard.add(self._player)
        return self._player.reached_by(device) if self._player else nullcontext()
