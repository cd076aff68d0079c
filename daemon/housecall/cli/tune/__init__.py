"""`housecall tune`."""

from typing import Annotated

import typer

from housecall import paths
from housecall.cli.options import Options, with_options
from housecall.cli.setup import INSTALL_VOICE
from housecall.errors import HousecallError


@with_options
def tune(
    options: Options,
    save: Annotated[
        bool | None, typer.Option("--save/--no-save", help="Keep the best recogniser, or do not, without asking.")
    ] = None,
) -> None:
    """Find the recogniser that hears you best, and check where the microphone is."""
    try:
        from housecall.cli.tune.session import run_session
    except ImportError:
        raise HousecallError(f"The speech packages are not installed. {INSTALL_VOICE}") from None
    run_session(options.load(), options.given["config"] or paths.settings_file(), save)
