"""`housecall service`."""

from typing import Annotated

import typer

from housecall.cli.options import Options, with_options

service = typer.Typer(
    name="service",
    help="Start Housecall at boot, as a systemd service of your user.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
)


@service.command()
@with_options
def install(
    options: Options,
    force: Annotated[bool, typer.Option("--force", help="Replace a unit of your own, and keep a copy.")] = False,
) -> None:
    """Run it now and at every boot.

    The service keeps these options and this shell's variables.
    """
    from housecall.cli.service import steps

    steps.install(options, force)


@service.command()
def uninstall() -> None:
    """Undo what install did. Settings, models and stored data stay."""
    from housecall.cli.service import steps

    steps.uninstall()
