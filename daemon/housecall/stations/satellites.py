"""The link for each satellite in the settings. A protocol's library is loaded only if it is used."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING

from housecall import paths
from housecall.errors import HousecallError
from housecall.settings.root import Settings
from housecall.settings.satellites import SatelliteSettings
from housecall.settings.secrets import read_secret
from housecall.stations.satellite import Satellite
from housecall.store.satellite_keys import KeyStore

if TYPE_CHECKING:
    from housecall.stations.esphome.reply_server import ReplyServer
    from housecall.stations.esphome.satellite import OnConnection


class SatelliteLinks:
    def __init__(self, settings: Settings) -> None:
        self.keys = KeyStore(paths.satellite_keys_file(paths.state_folder(settings.name)))
        self._reply_port = settings.voice.reply_port
        self._server: ReplyServer | None = None

    def link_to(self, satellite: SatelliteSettings, on_connection: "OnConnection | None" = None) -> Satellite:
        if satellite.wyoming:
            from housecall.stations.wyoming_satellite import WyomingSatellite

            return WyomingSatellite(satellite)
        from housecall.stations.esphome.reply_server import ReplyServer
        from housecall.stations.esphome.satellite import EsphomeSatellite

        self._server = self._server or ReplyServer(self._reply_port)
        return EsphomeSatellite(satellite, partial(self.key_of, satellite), self._server, on_connection)

    def key_of(self, satellite: SatelliteSettings) -> str | None:
        """Raises `HousecallError`, whose text goes on from the satellite's name."""
        if satellite.key_variable and not (key := read_secret(satellite.key_variable)):
            raise HousecallError(f"needs its key, and {satellite.key_variable} is not set")
        try:
            return key if satellite.key_variable else self.keys.load().get(satellite.address)
        except HousecallError as error:
            raise HousecallError(f"may need its key, and {error}") from None

    @asynccontextmanager
    async def trying(self, satellite: SatelliteSettings) -> AsyncIterator[Satellite]:
        """One connection, outside a daemon. Raises `HousecallError` if it cannot be made."""
        link = self.link_to(satellite)
        serving, connected = asyncio.create_task(link.serve_once()), asyncio.create_task(link.has_connected.wait())
        try:
            await asyncio.wait([serving, connected], return_when=asyncio.FIRST_COMPLETED)
            if serving.done():
                raise HousecallError(link.fault_of(serving.exception()))
            yield link
        finally:
            for task in (serving, connected):
                task.cancel()
            await asyncio.wait([serving])
            await self.close()

    async def close(self) -> None:
        if self._server:
            await self._server.close()
