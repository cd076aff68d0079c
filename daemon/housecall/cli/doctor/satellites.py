"""Each satellite. Nothing is played."""

import asyncio

from housecall.cli.doctor.diagnosis import Diagnosis, bounded
from housecall.cli.threads import on_a_thread
from housecall.frontends.local.client import ask_service
from housecall.settings.root import Settings
from housecall.settings.satellites import SatelliteSettings

_FIX = "Check its power, its Wi-Fi and its address under [[satellites]]. `housecall satellites` finds it."


async def check_satellites(settings: Settings) -> list[Diagnosis]:
    checks = (bounded("satellite", _FIX, _check(settings, one), f"{one.label}: {_FIX}") for one in settings.satellites)
    return [finding for findings in await asyncio.gather(*checks) for finding in findings]


async def _check(settings: Settings, satellite: SatelliteSettings) -> list[Diagnosis]:
    """A satellite serves one program, so a daemon that has it is asked instead."""
    from housecall.stations.satellites import SatelliteLinks

    fault = None
    stations = await on_a_thread(lambda: ask_service(settings.name, "stations", {}))
    if known := [one for one in stations or () if one["address"] == satellite.address]:
        fault = known[0]["fault"]
    else:
        async with SatelliteLinks(settings).trying(satellite):
            pass
    all_is_well = f"{satellite.label} answers at {satellite.address}"
    return [Diagnosis("satellite", not fault, fault or all_is_well, _FIX if fault else "")]


def unless_needless(finding: Diagnosis, settings: Settings) -> Diagnosis:
    """A machine that serves satellites need have no sound of its own."""
    is_named = {"microphone": settings.microphone.device, "speaker": settings.voice.output}
    is_needless = settings.satellites and finding.check in is_named and not is_named[finding.check]
    if is_needless and finding.detail.startswith(f"No {finding.check} was found"):
        return Diagnosis(finding.check, True, "none, which is fine with satellites")
    return finding
