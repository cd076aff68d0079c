"""`housecall doctor`."""

from typing import Annotated

import typer

from housecall.cli.options import with_settings
from housecall.settings.root import Settings


@with_settings
def doctor(
    settings: Settings, as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False
) -> None:
    """Check each part, and say how to mend what is wrong."""
    import asyncio

    from housecall.cli.doctor_checks import examine, report

    findings = asyncio.run(examine(settings))
    report(findings, as_json)
    if not all(finding.ok for finding in findings):
        raise typer.Exit(1)
