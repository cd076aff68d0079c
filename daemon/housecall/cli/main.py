"""The `housecall` command."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from housecall.cli import logs
from housecall.cli.help_text import COMMAND_GROUPS, MODULES, examples_of
from housecall.errors import HousecallError

_PLAIN: dict[str, Any] = {"rich_markup_mode": None, "pretty_exceptions_enable": False}


class _Commands(TyperGroup):
    """Imports a command only once it is chosen: most of a short one's time goes on imports."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = dict.fromkeys(name for names in COMMAND_GROUPS.values() for name in names)  # type: ignore[assignment]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return _load(cmd_name) if cmd_name in self.commands else None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in COMMAND_GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), _load(name).get_short_help_str(200)) for name in names])


def _load(name: str) -> Any:
    module = MODULES.get(name, name)
    holder = getattr(import_module(f"housecall.cli.{module}"), module)
    if not isinstance(holder, typer.Typer):
        function, holder = holder, typer.Typer(add_completion=False, **_PLAIN)
        holder.command(name)(function)
    command = typer.main.get_command(holder)
    command.epilog = examples_of(name)
    for part, subcommand in getattr(command, "commands", {}).items():
        subcommand.epilog = examples_of(f"{name} {part}")
    return command


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"housecall {version('housecall')}")
        raise typer.Exit


commands = typer.Typer(
    cls=_Commands,
    help="Say it, and the house does it.",
    epilog=examples_of(""),
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    **_PLAIN,
)


@commands.callback()
def _before_any(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None: ...


def main() -> None:
    logs.start()
    try:
        commands(prog_name="housecall")
    except HousecallError as error:
        logs.print_fatal(str(error))
        sys.exit(1)
