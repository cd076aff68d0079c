"""Each satellite. Nothing is played."""

import asyncio

from housecall.cli.doctor.finding import Finding, bounded
from housecall.cli.threads import on_a_thread
from housecall.frontends.local.client import ask_daemon
from housecall.settings.root import Settings
from housecall.settings.satellites import SatelliteSettings

_FIX = "Check its power, its Wi-Fi and its address under [[satellites]]. `housecall satellites` finds it."


async def check_satellites(settings: Settings) -> list[Finding]:
    checks = (bounded(f"satellite {one.label}", _FIX, _check(settings, one)) for one in settings.satellites)
    return [finding for findings in await asyncio.gather(*checks) for finding in findings]


async def _check(settings: Settings, satellite: SatelliteSettings) -> list[Finding]:
    """A satellite serves one program, so a daemon that has it is asked instead."""
    from housecall.stations.satellites import SatelliteLinks

    check, fault = f"satellite {satellite.label}", None
    told = await on_a_thread(lambda: ask_daemon(settings.name, {"service": "stations", "request": {}}))
    if known := [one for one in (told["response"] if told else ()) if one["address"] == satellite.address]:
        fault = known[0]["fault"]
    else:
        links = SatelliteLinks(settings)
        try:
            async with links.trying(satellite):
                pass
        finally:
            await links.close()
    return [
        Finding(check, not fault, fault or f"answers at {satellite.address}, in {satellite.room}", _FIX * bool(fault))
    ]
