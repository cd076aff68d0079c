"""`housecall satellites`."""

import asyncio
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from housecall.cli.options import JsonFlag, Options, with_options
from housecall.cli.prompts import can_ask, confirm, tell
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_service
from housecall.frontends.printing import printable_json

if TYPE_CHECKING:
    from housecall.cli.satellites.pairing import Pairing
    from housecall.settings.root import Settings
    from housecall.stations.discovery import FoundSatellite


def _named(help: str, metavar: str = "NAME") -> Any:
    return typer.Option(help=help, metavar=metavar, show_default=False)


@with_options
def satellites(
    options: Options,
    add: Annotated[str | None, _named("Pair one, by its name or address.", "NAME|HOST:PORT")] = None,
    room: Annotated[str | None, _named("With --add: the room that it stands in.")] = None,
    set_key: Annotated[bool, typer.Option("--set-key", help="With --add: give it a key, if it has none.")] = False,
    key_stdin: Annotated[bool, typer.Option("--key-stdin", help="With --add: read its key from the input.")] = False,
    test: Annotated[str | None, _named("Play a test sound on one.")] = None,
    mute: Annotated[str | None, _named("Ignore one's microphone.")] = None,
    unmute: Annotated[str | None, _named("Listen to it again.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find, pair and list voice satellites."""
    if add is None and (room or set_key or key_stdin):
        raise typer.BadParameter("--room, --set-key and --key-stdin go with --add.")
    settings = options.load()
    try:
        if add is not None:
            _pairing()(options, settings, room, set_key, key_stdin).pair(add)
        elif test or mute or unmute:
            request = {"test": test} if test else {"mute": mute or unmute, "muted": bool(mute)}
            if (stations := ask_service(settings.name, "stations", request)) is None:
                raise HousecallError("The daemon is not running. Start it with `housecall run`.")
            print(printable_json(stations)) if as_json else _print_stations(stations)
        else:
            for found in _list(settings, as_json):
                if can_ask() and confirm(f"Pair {found.name}?", False):
                    _pairing()(options, options.load()).pair(found)
    except ImportError as error:
        raise HousecallError(f"Satellites need Housecall's extra `voice`, which is not installed ({error}).") from None
    except EOFError:
        raise HousecallError("Nothing more was paired.") from None


def _pairing() -> type["Pairing"]:
    """Its libraries are slow to load."""
    from housecall.cli.satellites.pairing import Pairing

    return Pairing


def _list(settings: "Settings", as_json: bool) -> list["FoundSatellite"]:
    """Returns those that are to be offered for pairing."""
    from housecall.stations.discovery import find_satellites

    stations = ask_service(settings.name, "stations", {}) or [
        {"name": one.label, "room": one.room, "kind": one.kind, "address": one.address} for one in settings.satellites
    ]
    if not as_json:
        _print_stations(stations)
        tell("Looking for more on the network…" if stations else "Looking for satellites on the network…")
    paired = {one.address for one in settings.satellites}
    found = [one for one in asyncio.run(find_satellites()) if paired.isdisjoint((one.address, one.numeric_address))]
    if as_json:
        print(printable_json({"stations": stations, "found": list(map(asdict, found))}))
        return []
    for one in found:
        tell(f"  {one.name}: {one.kind} at {one.address}" + ", which has a key and may have no voice" * one.has_a_key)
    if not found:
        tell("None was found. mDNS does not cross routers, so you may have to give its address.")
    if not (found and can_ask()):
        tell(f"To pair one: housecall satellites --add {found[0].address if found else 'HOST:PORT'} --room ROOM")
    return found


def _print_stations(stations: list[dict[str, Any]]) -> None:
    for one in stations:
        place = f"{one['kind']} at {one['address']}" if one["address"] else "this machine"
        notes = [f"in {one['room']}" if one["room"] else "", place]
        if "fault" in one:
            notes += [f"volume {one['volume']}", "muted" * one["muted"], "do not disturb" * one["quiet"]]
        state = (one["fault"] or "Ready.") if "fault" in one else "The daemon is not running."
        tell(f"{one['name']}: {', '.join(filter(None, notes))}. {state}", "red" if one.get("fault") else None)
