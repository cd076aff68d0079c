"""The home as tables in a terminal."""

from collections.abc import Sequence
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from housecall.conversation.replies.wording import level
from housecall.frontends.printing import printable
from housecall.functions.states import condition
from housecall.languages.language import load_language
from housecall_devices.announcement import Skipped
from housecall_devices.device import Device, Trait
from housecall_devices.home import Home

_LABELS = {Trait.TARGET: "set to ", Trait.TEMPERATURE: "now "}
_TOLD_IN_ONE_WORD = (Trait.POWER, Trait.MOTION, Trait.LOCKED, Trait.ACTIVITY, Trait.TRIGGER, Trait.URL)


def print_devices(home: Home) -> None:
    table = _table("Device", "Kind", "Abilities", "State", "Source")
    in_order = sorted(home.devices, key=lambda device: (device.room is None, device.room or "", device.name))
    for room, devices in groupby(in_order, key=lambda device: device.room):
        table.add_row(Text(printable(room or "(no room)"), "bold cyan"))
        for device in devices:
            abilities = ", ".join(trait for trait in device.abilities if device.can_set(trait))
            kind = f"{device.kind} ({device.device_class})" if device.device_class else device.kind
            _add(table, device.name, kind.replace("_", " "), abilities, _state(home, device), device.source)
        table.add_section()
    Console().print(table)


def print_skipped(skipped: Sequence[Skipped]) -> None:
    table = _table("Name", "Source", "Reason")
    for one in skipped:
        _add(table, one.name, one.source, one.reason)
    Console().print(table if skipped else "Nothing was skipped.")


def _state(home: Home, device: Device) -> str:
    if not home.is_available(device):
        return "offline"
    state = home.state(device)
    word = condition(device, state)
    if word in ("off", "closed"):
        return word
    say = load_language("en").say
    levels = [
        _LABELS.get(trait, "") + say(level(device, trait, value)).replace(" percent", "%").replace(" degrees", "°")
        for trait, value in state.items()
        if trait not in _TOLD_IN_ONE_WORD and not isinstance(value, bool)
    ]
    return ", ".join(filter(None, [word, *levels])) or "unknown"


def _table(*headings: str) -> Table:
    columns = (Column(heading, overflow="fold") for heading in headings)
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)


def _add(table: Table, *cells: str) -> None:
    table.add_row(*(Text(printable(cell)) for cell in cells))
