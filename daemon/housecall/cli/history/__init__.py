"""`housecall history`."""

import asyncio
import base64
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from housecall import paths
from housecall.cli.history import text as history_text
from housecall.cli.options import JsonFlag, with_settings
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_daemon, running_daemon
from housecall.frontends.printing import escaped, printable, printable_json
from housecall.settings.root import Settings

Ask = Callable[[dict[str, Any]], Any]


@with_settings
def history(
    settings: Settings,
    ids: Annotated[list[int] | None, typer.Argument(metavar="[ID]...", help="The turns to explain or export.")] = None,
    missed: Annotated[bool, typer.Option("--missed", help="Only turns that were not understood, or refused.")] = False,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, metavar="N", help="List this many.")] = 20,
    explain: Annotated[bool, typer.Option("--explain", help="Show all that is known of the latest turn.")] = False,
    export: Annotated[bool, typer.Option("--export", help="Print the turn as a case for `housecall eval`.")] = False,
    audio: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the turn's recording, as WAV.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Delete every turn and recording.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List, explain, export or clear past turns."""
    if explain + export + clear + bool(audio) > 1:
        raise typer.BadParameter("give only one of --explain, --export, --audio and --clear")
    if clear and (ids or missed):
        raise typer.BadParameter("it deletes every turn, so give no ID and no --missed", param_hint="--clear")
    if audio and len(ids or ()) > 1:
        raise typer.BadParameter("it saves one turn's recording, so give one ID", param_hint="--audio")
    is_listing = not (ids or explain or export or audio)
    with _history_of(settings, to_clear=clear) as ask:
        if clear:
            cleared = ask({"clear": True})
            print(printable_json(cleared) if as_json else "History is cleared.")
            return
        turns = _find(ask, ids, {"list": limit if is_listing else 1, "missed": missed})
        if not turns and not (is_listing and as_json):
            nothing = "No turn that is kept was missed." if missed else "No turns are kept. Only a daemon keeps them."
            if not is_listing:
                raise HousecallError(nothing)
            print(nothing)
        elif audio:
            _save(audio, base64.b64decode(ask({"audio": turns[0]["id"]})))
        elif export:
            print(escaped(history_text.as_cases(turns)), end="")
            print("Each case has the calls that were made. Correct them to those that you wanted.", file=sys.stderr)
        elif as_json:
            print(printable_json(turns))
        elif is_listing:
            print("\n".join(map(history_text.in_brief, reversed(turns))))
        else:
            print("\n\n".join(map(history_text.in_full, turns)))


def _find(ask: Ask, ids: list[int] | None, otherwise: dict[str, Any]) -> list[dict[str, Any]]:
    turns: list[dict[str, Any]] = [ask({"turn": number}) for number in ids] if ids else ask(otherwise)
    if fault := ask({"fault": True}):
        if not turns:
            raise HousecallError(fault)
        print(printable(f"History may be incomplete: {fault}"), file=sys.stderr)
    return turns


@contextmanager
def _history_of(settings: Settings, to_clear: bool) -> Iterator[Ask]:
    """The daemon's, or with none, the file's."""

    def through_daemon(request: dict[str, Any]) -> Any:
        if (answer := ask_daemon(settings.name, {"service": "history", "request": request})) is None:
            raise HousecallError("The daemon has just stopped. Try again.")
        return answer["response"]

    daemon = running_daemon(settings.name)
    is_demo = daemon is not None and daemon.is_demo
    if settings.demo and not is_demo:
        raise HousecallError("No demo is running, and the demo keeps its turns only while it runs.")
    if daemon:
        if is_demo and not settings.demo:
            if to_clear:
                raise HousecallError("The demo is running. Stop it to clear your home's history, or add --demo.")
            print("These are the running demo's turns. Stop it to reach those of your home.", file=sys.stderr)
        yield through_daemon
        return
    from housecall.history.service import History
    from housecall.history.writer import HistoryWriter
    from housecall.schedules.clock import Clock
    from housecall.store.history import HistoryStore

    clock = Clock(settings.place, settings.schedules.timezone)
    with closing(HistoryWriter(HistoryStore(paths.history_file(settings.name)), settings.history, clock)) as writer:
        yield lambda request: asyncio.run(History(clock, settings.history.seconds, writer).respond(request))


def _save(path: Path, wav: bytes) -> None:
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(wav)
    except OSError as error:
        raise HousecallError(f"Could not write {path}: {error.strerror}. Name a new file.") from None
