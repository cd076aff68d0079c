"""`housecall devices`."""

import asyncio
from typing import Annotated

import typer

from housecall.cli.options import JsonFlag, with_settings
from housecall.errors import HousecallError
from housecall.frontends.printing import printable_json
from housecall.settings.root import Settings
from housecall_devices.announcement import Skipped
from housecall_devices.device import Device
from housecall_devices.home import Home


@with_settings
def devices(
    settings: Settings,
    skipped: Annotated[bool, typer.Option("--skipped", help="Show what was left out instead, and why.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show the devices by room, with what they can do, their state and where they were found."""
    home, left_out = asyncio.run(_look(settings))
    if as_json:
        reasons = [{"name": one.name, "source": one.source, "reason": one.reason} for one in left_out]
        print(printable_json(reasons if skipped else [_as_json(home, one) for one in home.devices]))
        return
    from housecall.app.advice import lights_hint
    from housecall.frontends.tables import print_devices, print_skipped
    from housecall.naming.clashes import unnamed

    if skipped:
        print_skipped(left_out)
    else:
        print_devices(home)
        if hint := lights_hint(home):
            print(hint)
        if lacking := unnamed(home):
            print(f"Without a room or a name of their own: {len(lacking)}. `housecall init` or the page names them.")
        if left_out:
            print(f"Skipped: {len(left_out)}. `housecall devices --skipped` says why.")


async def _look(settings: Settings) -> tuple[Home, list[Skipped]]:
    from housecall.app.house import open_switchboard

    async with open_switchboard(settings) as switchboard:
        if not (switchboard.has_source or settings.uses_broker):
            raise HousecallError("Home Assistant gave no devices. `housecall doctor` names the fix.")
        if not switchboard.has_source:
            raise HousecallError(
                "Name a broker that answers with --broker HOST:PORT, or try --homeassistant or --demo."
            )
        await switchboard.refresh(list(switchboard.home.devices))
        return switchboard.home, switchboard.skipped


def _as_json(home: Home, device: Device) -> dict[str, object]:
    return {
        "id": device.id,
        "name": device.name,
        "aliases": device.aliases,
        "room": device.room,
        "kind": device.kind,
        "class": device.device_class,
        "abilities": [trait for trait in device.abilities if device.can_set(trait)],
        "available": home.is_available(device),
        "state": dict(home.state(device)),
        "source": device.source,
    }
