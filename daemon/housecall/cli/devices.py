"""`housecall devices`."""

import asyncio
import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from housecall.cli.options import JsonFlag, with_settings
from housecall.errors import HousecallError
from housecall.frontends.printing import printable
from housecall.settings.root import Settings
from housecall_devices.device import Device
from housecall_devices.home import Home

if TYPE_CHECKING:
    from rich.table import Table

Row = dict[str, Any]
_STATES_ARRIVE_WITHIN_S = 0.5  # those that are not retained have only just been asked for


@with_settings
def devices(
    settings: Settings,
    skipped: Annotated[bool, typer.Option("--skipped", help="Show what was left out instead, and why.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show the devices by room, with what they can do, their state and where they were found."""
    from rich.console import Console

    found, left_out = asyncio.run(_look(settings))
    rows = left_out if skipped else found
    if as_json:
        print(json.dumps(rows, ensure_ascii=False))
    elif skipped:
        Console().print(_table(["name", "source", "reason"], rows) if rows else "Nothing was skipped.")
    else:
        Console().print(_table(["room", "name", "kind", "abilities", "state", "source"], list(map(_for_reading, rows))))
        if left_out:
            print(f"{len(left_out)} more skipped: `housecall devices --skipped` says why.")


async def _look(settings: Settings) -> tuple[list[Row], list[Row]]:
    from housecall.app.house import survey

    async with survey(settings) as switchboard:
        if not switchboard.link.connected:
            raise HousecallError("The broker cannot be used. `housecall doctor` says why; --demo needs none.")
        await asyncio.sleep(_STATES_ARRIVE_WITHIN_S)
        home = switchboard.home
        by_room = sorted(home.devices, key=lambda device: (device.room is None, device.room or "", device.name))
        left_out = [{"name": one.name, "source": one.source, "reason": one.reason} for one in switchboard.skipped]
        return [_row(home, device) for device in by_room], left_out


def _row(home: Home, device: Device) -> Row:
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


def _for_reading(row: Row) -> Row:
    def spell(trait: str, value: object) -> str:
        if isinstance(value, bool):
            return ("on" if value else "off") if trait in ("power", "value") else trait if value else f"not {trait}"
        shown = f"{round(value, 1):g}" if isinstance(value, float) else str(value)
        return shown if trait in ("value", "motion", "activity", "mode") else f"{trait} {shown}"

    state = ", ".join(spell(trait, value) for trait, value in row["state"].items()) or "unknown"
    return row | {
        "room": row["room"] or "(no room)",
        "kind": f"{row['kind']} ({row['class']})" if row["class"] else row["kind"],
        "abilities": ", ".join(row["abilities"]),
        "state": state if row["available"] else "offline",
    }


def _table(columns: list[str], rows: list[Row]) -> "Table":
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(name.capitalize(), overflow="fold") for name in columns), box=box.SIMPLE_HEAD)
    room = None
    for row in rows:
        shown = row | ({"room": ""} if row.get("room") == room else {})
        room = row.get("room")
        table.add_row(*(Text(printable(str(shown[name]))) for name in columns))
    return table
