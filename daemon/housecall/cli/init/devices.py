"""Showing the devices, and naming those that need it. Each name is stored as soon as it is given."""

import asyncio
from collections.abc import Callable
from typing import Any

from housecall.app.assembly import catalog_of
from housecall.app.features.naming import naming_of
from housecall.app.house import open_house, survey
from housecall.cli.init.asking import ask, can_ask, confirm, tell
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_daemon, running_daemon
from housecall.frontends.tables import print_devices
from housecall.naming.clashes import unnamed
from housecall.settings.root import Settings
from housecall_devices.device import Device, Kind
from housecall_devices.home import Home

_Service = Callable[[dict[str, Any]], Any]
_BLINK, _END = "?", "."
_GONE = "The broker cannot be reached, so no devices can be shown. Run `housecall init` again when it can."


def show_and_name(settings: Settings) -> None:
    if (home := asyncio.run(_look(settings))) is None:
        tell(_GONE, "yellow")
        return
    if not settings.devices and all(device.kind is Kind.SCREEN for device in home.devices):
        tell("None yet. Switch on MQTT discovery in Zigbee2MQTT, ESPHome or Tasmota, and they will appear.", "yellow")
        return
    print_devices(home)
    if not (lacking := unnamed(home)):
        return
    tell(f"{len(lacking)} of them could use a room, or a name that can be said.")
    if not can_ask():
        tell("Run `housecall init` at a terminal to name them, or use the page.")
    elif confirm("Name them now?", True):
        tell(f"Enter leaves an answer as it is, {_BLINK} blinks a light again, and {_END} ends the naming.")
        names = _service(settings)
        blinkable = {one["id"] for one in names({"list": True})["unnamed"] if one["can_blink"]}
        for device in sorted(lacking, key=lambda device: device.id not in blinkable):
            if not _name(device, device.id in blinkable, names):
                return


def _name(device: Device, can_blink: bool, names: _Service) -> bool:
    """False if the user has had enough."""

    def blink() -> None:
        try:
            names({"blink": device.id})
        except HousecallError as error:
            tell(f"  {error}", "red")

    def answer(question: str, default: str | None) -> str | None:
        while (said := ask(question, default)) in (_BLINK, "？"):
            blink()
        return None if said == default else said

    tell("")
    tell(f"{device.name} ({device.kind.replace('_', ' ')}, from {device.source})", "cyan")
    if can_blink and confirm("  Blink it?", True):
        blink()
    while (name := answer("  Name", device.name)) != _END and (room := answer("  Room", device.room)) != _END:
        try:
            if name or room:
                names({"device": device.id, "name": name, "room": room})
                tell("  Saved.", "green")
            return True
        except HousecallError as error:
            tell(f"  {error}", "red")
    return False


async def _look(settings: Settings) -> Home | None:
    async with survey(settings) as switchboard:
        await switchboard.refresh(list(switchboard.home.devices))
        return switchboard.home if switchboard.link.connected else None


def _service(settings: Settings) -> _Service:
    """A daemon of this home does the naming itself, so that the names are in force at once."""

    def serve(request: dict[str, Any]) -> Any:
        daemon = running_daemon(settings.name)
        is_ours = daemon and daemon.is_for(settings.broker) and not (daemon.is_demo or settings.demo)
        answer = ask_daemon(settings.name, {"service": "names", "request": request}) if is_ours else None
        return answer["response"] if answer else asyncio.run(_in_this_process(settings, request))

    return serve


async def _in_this_process(settings: Settings, request: dict[str, Any]) -> Any:
    """Connected for each request, since nothing can keep a connection alive while a question waits."""
    async with open_house(settings) as house:
        if not await house.switchboard.ready():
            raise HousecallError("The broker cannot be reached just now.")
        return await naming_of(settings, house, catalog_of(settings)).serve(request)
