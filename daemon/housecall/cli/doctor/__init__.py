"""`housecall doctor`."""

import asyncio
import logging
from dataclasses import asdict

import typer

from housecall.cli.doctor.diagnosis import Diagnosis
from housecall.cli.options import JsonFlag, Options, with_options
from housecall.frontends.printing import printable, printable_json


@with_options
def doctor(options: Options, as_json: JsonFlag = False) -> None:
    """Check each part, and say how to mend what is wrong."""
    logging.getLogger().setLevel(logging.ERROR)  # the findings say what the warnings would
    findings = asyncio.run(_report(options, as_json))
    if not all(finding.ok for finding in findings):
        raise typer.Exit(1)


async def _report(options: Options, as_json: bool) -> list[Diagnosis]:
    from housecall.cli.doctor.checks import run_checks

    findings = []
    async for finding in run_checks(options.load):
        findings.append(finding)
        if not as_json:
            mark = typer.style("ok    ", fg="green") if finding.ok else typer.style("FAILED", fg="red")
            typer.echo(f"{mark}  {finding.check:<12}  {printable(finding.detail)}")
            if finding.fix:
                typer.echo(f"{'':22}Fix: {printable(finding.fix)}")
    if as_json:
        print(printable_json([asdict(finding) for finding in findings]))
    return findings
