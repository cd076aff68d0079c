"""A connection in the Wyoming protocol, with the limits that its library lacks."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Any, Self

from wyoming.event import Event, async_write_event

from housecall.errors import HousecallError, ServerAway, why_unreachable
from housecall.settings.addresses import host_and_port

LARGEST_JSON = 2**18
LARGEST_PAYLOAD = 2**20
_CONNECT_S = 3.0
_WRITE_S = 5.0


class WyomingFault(HousecallError):
    """Its text goes on from the other side's name: "closed the connection"."""


class HungUp(WyomingFault):
    def __init__(self) -> None:
        super().__init__("closed the connection")


class WyomingConnection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    @classmethod
    @asynccontextmanager
    async def opened(cls, host: str, port: int) -> AsyncIterator[Self]:
        try:
            async with asyncio.timeout(_CONNECT_S):
                reader, writer = await asyncio.open_connection(host, port, limit=LARGEST_JSON)
        except OSError as error:
            raise WyomingFault(f"cannot be reached ({why_unreachable(error)})") from None
        with closing(writer):
            yield cls(reader, writer)

    async def read(self) -> Event:
        """If this is cancelled, the connection is of no more use."""
        try:
            header = _object(await self._reader.readuntil())
            kind, data = header.get("type"), header.get("data") or {}
            if not (isinstance(kind, str) and isinstance(data, dict)):
                raise ValueError
            sizes = _size(header, "data_length", LARGEST_JSON), _size(header, "payload_length", LARGEST_PAYLOAD)
            if sizes[0]:
                data |= _object(await self._reader.readexactly(sizes[0]))
            return Event(kind, data, await self._reader.readexactly(sizes[1]))
        except asyncio.LimitOverrunError:
            raise WyomingFault(f"sent a line of over {LARGEST_JSON // 1024} KiB") from None
        except (ValueError, RecursionError):
            raise WyomingFault("sent something that is not the Wyoming protocol") from None
        except (EOFError, OSError):
            raise HungUp from None

    async def read_until(self, *kinds: str) -> Event:
        """For a service, any of which may answer with an error."""
        while (event := await self.read()).type not in kinds:
            if event.type == "error":
                raise WyomingFault(f"failed ({event.data.get('text')!r:.200})")
            await asyncio.sleep(0)  # so that a time limit can end a flood
        return event

    async def write(self, kind: str, payload: bytes | None = None, /, **data: Any) -> None:
        try:
            async with asyncio.timeout(_WRITE_S):
                await async_write_event(Event(kind, data, payload), self._writer)
        except OSError as error:
            self._writer.transport.abort()
            is_stalled = isinstance(error, TimeoutError)
            raise (WyomingFault("has stopped reading") if is_stalled else HungUp()) from None


@asynccontextmanager
async def asking(address: str, table: str, within_s: float) -> AsyncIterator[WyomingConnection]:
    """One request to the service that the settings name under `table`. Raises `ServerAway`."""
    try:
        async with asyncio.timeout(within_s), WyomingConnection.opened(*host_and_port(address)) as connection:
            yield connection
    except (WyomingFault, TimeoutError) as error:
        why = str(error) or f"did not answer within {within_s:.0f} s"
        raise ServerAway(
            f"The Wyoming server at {address} {why}. Start it, or check `wyoming` under [{table}]."
        ) from None


def sound_format(event: Event) -> tuple[int, int, int]:
    """The rate, the bytes in a sample and the channels of an `audio-chunk`."""
    rate, width, channels = found = [event.data.get(key, 0) for key in ("rate", "width", "channels")]
    if not (type(rate) is int and 8000 <= rate <= 96000 and width in (2, 4) and channels in range(1, 9)):
        raise WyomingFault(f"sent sound in a format that cannot be used (rate, width and channels: {found!r:.60})")
    return rate, int(width), int(channels)


def _object(text: bytes) -> dict[str, Any]:
    if not isinstance(found := json.loads(text), dict):
        raise ValueError
    return found


def _size(header: dict[str, Any], key: str, largest: int) -> int:
    if not isinstance(size := header.get(key) or 0, int) or size < 0:
        raise ValueError
    if size > largest:
        raise WyomingFault(f"sent an event of over {largest // 1024} KiB")
    return size
