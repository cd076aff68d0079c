"""The home in which a case is said."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache

from housecall_devices.device import Trait
from housecall_devices.home import Home
from tests.corpus.case import FOLDER, name_and_values
from tests.schedules.household import language_of
from tests.understanding.homes import FLOORS, ROOMS, add_device

HOMES = ROOMS | tomllib.loads((FOLDER / "homes.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Setting:
    code: str
    area: str
    options: frozenset  # "own functions", "no look-ups"
    home: Home  # a pattern, which is never changed


def setting_of(case):
    return _setting(case.setting, language_of(case.said))


@cache
def _setting(text, usual_home):
    parts = [part for part in text.split("; ") if part]
    name = parts.pop(0) if parts and parts[0] in HOMES else usual_home
    home, area, options = Home(floors=FLOORS.get(name)), next(iter(HOMES[name])), set()
    code = language_of(area)
    for room, listed in HOMES[name].items():
        for entry in listed.split("; "):
            _add(home, room, entry)
    for part in parts:
        match part.split(" ", 1):
            case "in", area:
                pass
            case "with", ("own functions" | "no look-ups") as option:
                options.add(option)
            case "add", rest:
                _add(home, *rest.split(": "))
            case "remove", device:
                home.remove(_named(home, device).id)
            case "set", rest:
                device, state = name_and_values(rest)
                home.record(_named(home, device).id, _state(state))
            case "group", rest:
                group, listed = rest.split(": ")
                members = [_named(home, member) for member in listed.split(", ")]
                home.put(replace(members[0], id=group, name=group, members=tuple(one.id for one in members)))
            case _:
                raise ValueError(f"not a setting: {part}")
    return Setting(code, area, frozenset(options), home)


def _add(home, room, entry):
    entry, state = name_and_values(entry)
    entry, _, device_class = entry.partition(" /")
    device = add_device(home, *entry.split(" ", 1), None if room == "-" else room, device_class or None)
    if unit := state.pop("unit", None):
        home.put(replace(device, abilities={Trait.VALUE: replace(device.abilities[Trait.VALUE], unit=unit)}))
    home.record(device.id, _state(state))


def _named(home, name):
    [device] = [device for device in home.devices if name in (device.name, f"{device.name} in {device.room}")]
    return device


def _state(values):
    return {Trait(trait): value for trait, value in values.items()}
