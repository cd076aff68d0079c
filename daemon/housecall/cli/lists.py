"""`housecall lists`."""

import asyncio
import sys
from typing import Annotated, Any

import typer

from housecall import paths
from housecall.cli.options import JsonFlag, with_settings
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_stored_data
from housecall.frontends.printing import printable, printable_json
from housecall.settings.root import Settings

Items = list[str] | None


@with_settings
def lists(
    settings: Settings,
    which: Annotated[str | None, typer.Argument(metavar="LIST", help="Such as shopping or to-do.")] = None,
    add: Annotated[Items, typer.Option(metavar="ITEM", help="Add this. May be repeated.")] = None,
    tick: Annotated[Items, typer.Option(metavar="ITEM", help="Tick this off. May be repeated.")] = None,
    remove: Annotated[Items, typer.Option(metavar="ITEM", help="Take this off. May be repeated.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Take everything off the list.")] = False,
    delete: Annotated[bool, typer.Option("--delete", help="Delete the list.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show or change the shopping list, the to-do list and others."""
    changes: list[dict[str, Any]] = [
        *[{"add": ", ".join(add or ())}] * bool(add),
        *[{"remove": ", ".join(tick or ()), "done": True}] * bool(tick),
        *[{"remove": ", ".join(remove or ())}] * bool(remove),
        *[{"clear": "all"}] * clear,
        *[{"delete": True}] * delete,
    ]
    if len(changes) > 1:
        raise typer.BadParameter("give only one of --add, --tick, --remove, --clear and --delete")
    request = {"list": which} if which and which.strip() else {}
    if changes and not request:
        raise typer.BadParameter("say which list, as in: housecall lists shopping --add milk", param_hint="LIST")
    if (clear or delete) and sys.stdin.isatty() and not as_json:
        print(printable(_respond(settings, request)["reply"]))
        typer.confirm("Clear it?" if clear else "Delete it?", abort=True)
    response = _respond(settings, request | (changes[0] if changes else {}))
    if (fault := response.pop("error")) and not any(each["items"] for each in response["lists"]):
        raise HousecallError(fault)
    if as_json:
        print(printable_json(response))
    elif changes or not response["lists"]:
        print(printable(response["reply"]))
    else:
        print("\n\n".join(map(_shown, response["lists"])))


def _shown(listed: dict[str, Any]) -> str:
    rows = [f"  [{'x' if item['done'] else ' '}] {item['text']}" for item in listed["items"]]
    return "\n".join(map(printable, [listed["title"], *(rows or ["  Nothing is on it."])]))


def _respond(settings: Settings, request: dict[str, Any]) -> dict[str, Any]:
    if answer := ask_stored_data(settings, "lists", request):
        return dict(answer)
    from housecall.languages.language import load_language
    from housecall.lists.lists import Lists
    from housecall.lists.service import ListService
    from housecall.lists.sources import StoredLists
    from housecall.store.lists import ListStore

    own = StoredLists(ListStore(paths.lists_file(settings.state_folder)))
    return asyncio.run(ListService(Lists(own), load_language(settings.language)).respond(request))
