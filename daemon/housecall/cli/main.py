"""The `housecall` command."""

import logging
import os
import sys
from typing import Annotated

import typer

from housecall.cli import (
    ask,
    browser,
    dataset,
    devices,
    doctor,
    evaluate,
    history,
    init,
    mcp,
    phrases,
    run,
    schedules,
    setup,
)
from housecall.errors import HousecallError

commands = typer.Typer(
    help="Say it, and the house does it. Try: housecall run --demo",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name, command in {
    "run": run.run,
    "ask": ask.ask,
    "init": init.init,
    "setup": setup.setup,
    "devices": devices.devices,
    "phrases": phrases.phrases,
    "schedules": schedules.schedules,
    "history": history.history,
    "doctor": doctor.doctor,
    "browser": browser.browser,
    "mcp": mcp.mcp,
    "eval": evaluate.evaluate,
    "dataset": dataset.dataset,
}.items():
    commands.command(name)(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"housecall {version('housecall')}")
        raise typer.Exit


@commands.callback()
def _before_any(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None: ...


def main() -> None:
    timed = "" if "JOURNAL_STREAM" in os.environ else "%(asctime)s "  # the journal has its own clock
    logging.basicConfig(format=f"{timed}%(levelname)s %(message)s", datefmt="%H:%M:%S")
    try:
        commands(prog_name="housecall")
    except HousecallError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
