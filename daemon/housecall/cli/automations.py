"""`housecall automations`."""

import asyncio
import sys
from typing import Annotated, Any

import typer

from housecall.cli.options import JsonFlag, with_settings
from housecall.frontends.local.client import ask_stored_data
from housecall.frontends.printing import printable, printable_json
from housecall.settings.root import Settings

_DONE = {"pause": "Paused", "resume": "Resumed", "cancel": "Cancelled"}


@with_settings
def automations(
    settings: Settings,
    pause: Annotated[list[int] | None, typer.Option(metavar="ID", help="Pause this one. May be repeated.")] = None,
    resume: Annotated[list[int] | None, typer.Option(metavar="ID", help="Resume this one. May be repeated.")] = None,
    cancel: Annotated[list[int] | None, typer.Option(metavar="ID", help="Cancel this one. May be repeated.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List, pause or cancel the rules that were made with "when"."""
    request = {name: ids for name, ids in (("pause", pause), ("resume", resume), ("cancel", cancel)) if ids}
    if len(request) > 1:
        raise typer.BadParameter("give only one of --pause, --resume and --cancel")
    answer = ask_stored_data(settings, "automations", request)
    listed = (answer or asyncio.run(_in_this_process(settings, request)))["automations"]
    if listed and not answer:
        print("No daemon is running, so none of these will happen until one is.", file=sys.stderr)
    if as_json:
        print(printable_json({"automations": listed}))
        return
    done = [f"{_DONE[name]} {', '.join(map(str, ids))}." for name, ids in request.items()]
    rows = [f"{one['id']:>4}  {'(paused) ' * one['paused']}{one['text']}" for one in listed]
    print("\n".join(map(printable, done or rows or ["There are no automations."])))


async def _in_this_process(settings: Settings, request: dict[str, Any]) -> dict[str, Any]:
    from housecall import paths
    from housecall.automations.automations import Automations
    from housecall.automations.service import AutomationService
    from housecall.automations.wording import AutomationWording
    from housecall.languages.language import load_language
    from housecall.schedules.clock import Clock
    from housecall.store.automations import AutomationStore
    from housecall_devices.home import Home

    language, clock = load_language(settings.language), Clock(settings.place, settings.schedules.timezone)
    automations = Automations(
        None if settings.demo else AutomationStore(paths.automations_file(settings.state_folder)), {}
    )
    return await AutomationService(automations, AutomationWording(Home(), clock, language), language).respond(request)
