"""What all satellites share: a microphone, and a connection that is taken up again by itself."""

import asyncio
import logging
import time

from housecall.errors import HousecallError
from housecall.settings.satellites import SatelliteSettings
from housecall.stations.link import StationLink
from housecall.stations.microphone import RemoteMicrophone

log = logging.getLogger(__name__)

RETRY_S = 0.5
_LONGEST_RETRY_S = 5.0
_STEADY_S = 30.0  # a connection that ends sooner for the same cause is not logged again


class Satellite(StationLink):
    def __init__(self, settings: SatelliteSettings) -> None:
        self.settings = settings
        self.microphone = RemoteMicrophone(settings.label)
        self.is_connected = False
        self.fault: str | None = None
        self._logged: str | None = None

    @property
    def trouble(self) -> str | None:
        if self.is_connected and self.microphone.has_stalled:
            return f"The satellite {self.settings.label} has stopped sending sound."
        return self.fault

    async def run(self) -> None:
        """Keeps it connected, until cancelled."""
        delay = RETRY_S
        while True:
            began = time.monotonic()
            try:
                await self._serve()
            except Exception as error:
                if self.is_connected and time.monotonic() - began > _STEADY_S:
                    delay, self._logged = RETRY_S, None
                self._fail(error)
            finally:
                self.is_connected = False
                self.microphone.end()
            await asyncio.sleep(delay)
            delay = min(delay * 1.5, _LONGEST_RETRY_S)

    async def _serve(self) -> None:
        """One connection. It ends only by raising."""
        raise NotImplementedError

    def _connected(self) -> None:
        log.log(logging.DEBUG if self._logged else logging.INFO, "The satellite %s is connected", self.settings.label)
        self.is_connected, self.fault = True, None

    def _fail(self, error: Exception) -> None:
        is_expected = isinstance(error, HousecallError)
        why = str(error) if is_expected else f"failed ({error!r})"
        self.fault = f"The satellite {self.settings.label} at {self.settings.address} {why.rstrip('.')}."
        if self._logged is None:  # once for each time that it is away, however the cause changes meanwhile
            log.warning("%s", self.fault, exc_info=None if is_expected else error)
        self._logged = self.fault
