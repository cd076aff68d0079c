"""`housecall schedules`."""

import asyncio
import sys
from typing import Annotated, Any

import typer

from housecall.cli.options import JsonFlag, with_settings
from housecall.frontends.local.client import ask_stored_data
from housecall.frontends.printing import printable, printable_json
from housecall.settings.root import Settings


@with_settings
def schedules(
    settings: Settings,
    cancel: Annotated[list[int] | None, typer.Option(metavar="ID", help="Cancel this one. May be repeated.")] = None,
    cancel_all: Annotated[bool, typer.Option("--cancel-all", help="Cancel them all.")] = False,
    change: Annotated[int | None, typer.Option(metavar="ID", help="Move this one, with --to.")] = None,
    to: Annotated[str | None, typer.Option(metavar="TIME", help='The new time, as in "7:30 am".')] = None,
    as_json: JsonFlag = False,
) -> None:
    """List, change or cancel timers, alarms and commands for later."""
    if (change is None) != (not (to or "").strip()):
        raise typer.BadParameter('give both, as in: --change 3 --to "7:30 am"', param_hint="--change and --to")
    if bool(cancel) + cancel_all + (change is not None) > 1:
        raise typer.BadParameter("give only one of --cancel, --cancel-all and --change")
    is_watched = sys.stdout.isatty() and not as_json
    request = {"cancel": "all" if cancel_all else cancel} if cancel or cancel_all else {"change": change, "to": to}
    response = _respond(settings, {**request, "yes": not (is_watched and sys.stdin.isatty())})
    if response["question"]:
        typer.confirm(printable(response["question"]), abort=True)
        response = _respond(settings, {**request, "yes": True})
    if response.pop("has_no_daemon", False) and response["schedules"]:
        print("No daemon is running, so none of these will happen until one is.", file=sys.stderr)
    if as_json:
        print(printable_json(response))
        return
    rows = [f"{one['id']:>4}  {one['text']}" for one in response["schedules"]] or ["Nothing is scheduled."]
    print("\n".join(map(printable, [response["reply"]] if response["reply"] else rows + response["missed"])))
    if is_watched and response["notices"] and not response["reply"]:
        _respond(settings, {"dismiss": [notice["id"] for notice in response["notices"]]})


def _respond(settings: Settings, request: dict[str, Any]) -> dict[str, Any]:
    if answer := ask_stored_data(settings, "schedules", request):
        return dict(answer)
    return asyncio.run(_in_this_process(settings, request)) | {"has_no_daemon": True}


async def _in_this_process(settings: Settings, request: dict[str, Any]) -> dict[str, Any]:
    from housecall.app.features.schedules import make_schedule_tools
    from housecall.languages.language import load_language
    from housecall.schedules.service import ScheduleService

    operations = make_schedule_tools(settings, load_language(settings.language))
    async with operations.schedules.opened():
        return await ScheduleService(operations).respond(request)
