"""`housecall setup`."""

import typer

from housecall.cli.options import with_settings
from housecall.settings.root import Settings


@with_settings
def setup(settings: Settings) -> None:
    """Fetch the models that the settings need, and try them."""
    from rich.console import Console

    from housecall.provisioning.steps import set_up

    if not set_up(settings, Console(markup=False, highlight=False, emoji=False, soft_wrap=True)):
        raise typer.Exit(1)
