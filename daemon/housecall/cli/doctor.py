"""`housecall doctor`."""

import asyncio
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import wraps
from typing import Any

import typer

from housecall.cli.doctor_checks import Finding, examine
from housecall.cli.options import JsonFlag, with_settings
from housecall.errors import HousecallError
from housecall.frontends.printing import printable
from housecall.settings.root import Settings


def _bad_settings_are_a_finding(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**given: Any) -> None:
        try:
            command(**given)
        except HousecallError as error:
            fix = "Mend that setting, then run `housecall doctor` again for the other checks."
            _report([Finding("settings", False, str(error), fix)], given["as_json"])

    return run


@_bad_settings_are_a_finding
@with_settings
def doctor(settings: Settings, as_json: JsonFlag = False) -> None:
    """Check each part, and say how to mend what is wrong."""
    _report(asyncio.run(examine(settings)), as_json)


def _report(findings: Sequence[Finding], as_json: bool) -> None:
    if as_json:
        print(json.dumps([asdict(finding) for finding in findings], ensure_ascii=False))
    else:
        for finding in findings:
            mark = typer.style("ok    ", fg="green") if finding.ok else typer.style("FAILED", fg="red")
            typer.echo(f"{mark}  {finding.check:<12}  {printable(finding.detail)}")
            if finding.fix:
                typer.echo(f"{'':22}Fix: {finding.fix}")
    if not all(finding.ok for finding in findings):
        raise typer.Exit(1)
