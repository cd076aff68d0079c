"""Asking for names, rooms and lights: one question for each name that is needed, and one for each room."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from housecall.cli.prompts import ask, confirm, tell
from housecall.errors import HousecallError

Service = Callable[[dict[str, Any]], Any]
_Listed = dict[str, Any]  # a device, as the service `names` lists it
_BLINK, _NONE, _END = ("?", "？"), "-", "."


class _Ended(Exception):
    """The user has had enough."""


class NamingQuestions:
    def __init__(self, names: Service) -> None:
        self._names = names
        self._listing = names({"list": True})

    def ask_all(self) -> None:
        """A name may bring its room, and a new room may be found in other names, so each step lists afresh."""
        tell(f"An answer of {_END} ends the naming.")
        with suppress(_Ended):
            self._ask_names()
            self._offer_rooms()
            self._ask_rooms()
            self._ask_lights()

    def _ask_names(self) -> None:
        if not (devices := [one for one in self._listing["unnamed"] if one["needs_name"]]):
            return
        tell("\nGive each a name, or a name and a room: Desk Lamp, Office. Enter leaves it as it is.")
        blinks = any(one["can_blink"] for one in devices) and confirm("Blink each light? A ? blinks it again", True)
        for device in sorted(devices, key=lambda one: not one["can_blink"]):
            if any(one["id"] == device["id"] for one in self._listing["unnamed"]):  # its twin may have a name by now
                self._ask_name(device, blinks and device["can_blink"])

    def _ask_name(self, device: _Listed, blinks: bool) -> None:
        facts = (device["kind"].replace("_", " "), device["room"], f"from {device['source']}")
        tell(f"{device['name']} ({', '.join(filter(None, facts))})", "cyan")
        if blinks:
            self._request({"blink": device["id"]})
        while said := _answer("  Name"):
            name, _, room = (part.strip() or None for part in said.replace("，", ",").partition(","))
            if said in _BLINK:
                self._request({"blink": device["id"]})
            elif self._request({"device": device["id"], "name": name, "room": room}):
                return

    def _offer_rooms(self) -> None:
        offers = defaultdict(list)
        for device in self._roomless():
            if device["offered_room"]:
                offers[device["offered_room"]].append(device)
        if not offers:
            return
        tell("\nThese names begin with a room:")
        for room, devices in offers.items():
            tell(f"  {room}: {', '.join(one['name'] for one in devices)}")
        if confirm("Put them in those rooms?", True):
            for room, devices in offers.items():
                self._give(devices, room=room)

    def _ask_rooms(self) -> None:
        if not (devices := self._roomless()):
            return
        tell("\nThese have no room:")
        _list(devices)
        tell("Type one room at a time, with its devices' numbers: Den: 1 4 7-9. Enter goes on.")
        while self._roomless() and (said := _answer("Room")):
            room, colon, numbers = said.replace("：", ":").rpartition(":")
            if not colon:
                tell("  Put a colon between the room and the numbers.", "red")
            elif chosen := _chosen(numbers, devices):
                self._give(chosen, room=room)

    def _ask_lights(self) -> None:
        if not (switches := self._listing["switches"]):
            return
        tell(f'\n"The lights" leaves out these switches. Type the numbers of those that work a light, or {_NONE}.')
        _list(switches)
        likely = " ".join(str(number) for number, one in enumerate(switches, 1) if one["seems_a_light"])
        while (said := _answer("Lights", likely or None)) and said != _NONE:
            if chosen := _chosen(said, switches):
                self._give(chosen, light=True)
                return

    def _roomless(self) -> list[_Listed]:
        return [one for one in self._listing["unnamed"] if one["needs_room"]]

    def _give(self, devices: Sequence[_Listed], **options: object) -> None:
        if self._request({"devices": [one["id"] for one in devices], **options}):
            refused = self._listing["refused"]
            for why in dict.fromkeys(refused.values()):
                tell(f"  {why}", "red")
            if saved := len(devices) - len(refused):
                tell(f"  Saved: {saved}.", "green")

    def _request(self, request: dict[str, Any]) -> bool:
        try:
            self._listing = self._names(request)
        except HousecallError as error:
            tell(f"  {error}", "red")
            return False
        return True


def _answer(question: str, default: str | None = None) -> str | None:
    if (said := ask(question, default)) == _END:
        raise _Ended
    return said


def _list(devices: Sequence[_Listed]) -> None:
    for number, device in enumerate(devices, 1):
        tell(f"  {number:2}. {device['name']}{' (' + device['room'] + ')' if device['room'] else ''}")


def _chosen(said: str, devices: Sequence[_Listed]) -> list[_Listed]:
    """Those that "1 4 7-9" stands for. None of them, and it says why, unless all of it makes sense."""
    spans = [re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", word) for word in re.sub("[,，、]", " ", said).split()]
    bounds = [(int(span[1]), int(span[2] or span[1])) if span else (0, 0) for span in spans]
    if not (bounds and all(1 <= first <= last <= len(devices) for first, last in bounds)):
        tell(f"  Use numbers from 1 to {len(devices)}.", "red")
        return []
    return [one for number, one in enumerate(devices, 1) if any(first <= number <= last for first, last in bounds)]
