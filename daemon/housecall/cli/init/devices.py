"""Showing the devices, and naming those that need it. Each name is stored as soon as it is given."""

import asyncio
from typing import Any

from housecall.app.advice import ANNOUNCE, EXPOSE
from housecall.app.assembly import catalog_of
from housecall.app.features.naming import naming_of
from housecall.app.house import open_house, open_switchboard
from housecall.cli.init.naming import NamingQuestions, Service
from housecall.cli.prompts import can_ask, confirm, tell
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_service, running_daemon
from housecall.frontends.tables import print_devices
from housecall.naming.clashes import unnamed
from housecall.naming.suggestions import seems_a_light
from housecall.settings.root import Settings
from housecall_devices.device import Kind
from housecall_devices.home import Home

_GONE = "No devices can be shown while their source cannot be reached. Run `housecall init` again when it can."


def show_and_name(settings: Settings) -> None:
    if (home := asyncio.run(_look(settings))) is None:
        tell(_GONE, "yellow")
        return
    if not settings.devices and all(device.kind is Kind.SCREEN for device in home.devices):
        tell(f"None yet. {EXPOSE if settings.hub_url else ANNOUNCE}, and they will appear.", "yellow")
        return
    print_devices(home)
    if lacking := unnamed(home):
        tell(f"{len(lacking)} of them could use a room, or a name that can be said.")
    elif any(map(seems_a_light, home.devices)):
        tell("Some of the switches seem to work lights.")
    else:
        return
    if not can_ask():
        tell("Run `housecall init` at a terminal to name them, or use the page.")
    elif confirm("Name them now?", True):
        NamingQuestions(_service(settings)).ask_all()


async def _look(settings: Settings) -> Home | None:
    async with open_switchboard(settings) as switchboard:
        await switchboard.refresh(list(switchboard.home.devices))
        return switchboard.home if switchboard.has_source else None


def _service(settings: Settings) -> Service:
    """A daemon of this home does the naming itself, so that the names are in force at once."""

    def serve(request: dict[str, Any]) -> Any:
        daemon = running_daemon(settings.name)
        is_ours = daemon and daemon.is_for(settings) and not (daemon.is_demo or settings.demo)
        answer = ask_service(settings.name, "names", request) if is_ours else None
        return answer or asyncio.run(_in_this_process(settings, request))

    return serve


async def _in_this_process(settings: Settings, request: dict[str, Any]) -> Any:
    """Connected for each request, since nothing can keep a connection alive while a question waits."""
    async with open_house(settings) as house:
        await house.switchboard.ready()
        if not house.switchboard.has_source:
            raise HousecallError("The devices cannot be reached just now.")
        return await naming_of(settings, house, catalog_of(settings)).serve(request)
