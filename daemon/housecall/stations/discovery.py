"""Finding satellites by mDNS."""

import asyncio
from dataclasses import dataclass
from typing import Any, Literal

from zeroconf import IPVersion
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from housecall.errors import HousecallError
from housecall.settings.addresses import format_address
from housecall.stations.esphome.connection import KeyNeeded, connected
from housecall.wyoming_connection import WyomingConnection

BROWSE_S = 3.0
_ESPHOME, _WYOMING = "_esphomelib._tcp.local.", "_wyoming._tcp.local."
_ASK_S = 5.0
_MOST_FOUND, _LONGEST_NAME = 256, 60


@dataclass(frozen=True, slots=True)
class FoundSatellite:
    kind: Literal["wyoming", "esphome"]
    name: str
    address: str  # as it goes into the settings
    numeric_address: str
    room: str | None = None
    has_a_key: bool = False  # then it does not tell whether it has a voice


async def find_satellites() -> list[FoundSatellite]:
    """Plugs, speech servers and the like are left out, where they can be asked. Raises `HousecallError`."""
    seen: dict[str, str] = {}

    def note(service_type: str, name: str, **_: Any) -> None:
        if len(seen) < _MOST_FOUND:
            seen[name] = service_type

    try:
        async with AsyncZeroconf(ip_version=IPVersion.V4Only) as mdns:
            async with AsyncServiceBrowser(mdns.zeroconf, [_ESPHOME, _WYOMING], handlers=[note]):
                await asyncio.sleep(BROWSE_S)
            found = await asyncio.gather(*(_examined(mdns, kind, name) for name, kind in seen.items()))
    except (OSError, RuntimeError) as error:
        raise HousecallError(f"The network cannot be searched ({error}). Give a satellite's address.") from None
    return sorted(filter(None, found), key=lambda one: one.name.casefold())


async def _examined(mdns: AsyncZeroconf, service_type: str, name: str) -> FoundSatellite | None:
    info = AsyncServiceInfo(service_type, name)
    if not (await info.async_request(mdns.zeroconf, _ASK_S * 1000) and info.port and info.parsed_addresses()):
        return None
    host, name = info.parsed_addresses()[0], name.removesuffix(f".{service_type}")
    try:
        async with asyncio.timeout(_ASK_S):
            return await (
                _esphome(info, name, host, info.port) if service_type == _ESPHOME else _wyoming(name, host, info.port)
            )
    except (HousecallError, TimeoutError):
        return None


async def _esphome(info: AsyncServiceInfo, name: str, host: str, port: int) -> FoundSatellite:
    """Its `.local` name outlasts a new lease."""
    has_a_key = "api_encryption" in info.decoded_properties
    if not has_a_key:
        try:
            async with connected(host, port, None):
                pass
        except KeyNeeded:
            has_a_key = True
    name = (info.decoded_properties.get("friendly_name") or name)[:_LONGEST_NAME]
    address = format_address((info.server or host).rstrip(".").lower(), port)
    return FoundSatellite("esphome", name, address, format_address(host, port), has_a_key=has_a_key)


async def _wyoming(name: str, host: str, port: int) -> FoundSatellite | None:
    async with WyomingConnection.opened(host, port) as connection:
        await connection.write("describe")
        satellite = (await connection.read()).data.get("satellite")
    if not isinstance(satellite, dict):
        return None
    name, room = (str(text)[:_LONGEST_NAME] for text in (satellite.get("name") or name, satellite.get("area") or ""))
    return FoundSatellite("wyoming", name, format_address(host, port), format_address(host, port), room or None)
