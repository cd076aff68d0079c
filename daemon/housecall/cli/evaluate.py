"""`housecall eval`."""

import asyncio
import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from housecall.cli.options import JsonFlag, with_settings
from housecall.errors import HousecallError
from housecall.frontends.printing import printable, printable_json
from housecall.settings.root import Settings

Seed = Annotated[int, typer.Option(metavar="N", help="Another number gives other sentences.")]


@with_settings
def evaluate(
    settings: Settings,
    context: typer.Context,
    models: Annotated[
        list[str] | None, typer.Argument(metavar="[MODEL]...", help="Without one, the model in the settings.")
    ] = None,
    cases: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own cases, not made-up ones.")] = None,
    size: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10_000, help="How many cases: 40, or all of a file.")
    ] = None,
    seed: Seed = 0,
    show_failures: Annotated[bool, typer.Option("--failures", help="Show each case that was not right.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Score models side by side on this home, without touching a device."""
    from housecall.app import evaluation
    from housecall.evaluation.printing import failures, print_scores

    names = [*(models or ()), *([settings.model.name] if context.params["model"] else ())]
    if names and context.params["no_model"]:
        raise typer.BadParameter("it scores the parser alone, so name no model.", param_hint="--no-model")
    if not context.params["verbose"]:
        logging.getLogger("housecall.models").setLevel(logging.ERROR)  # their faults are told below
    results = asyncio.run(evaluation.evaluate(settings, names, cases, size, seed))
    if as_json:
        print(printable_json({"version": 1, "models": results}))
    elif scores := [result for result in results if result.get("cases")]:
        if show_failures and (lines := [line for score in scores for line in failures(score)]):
            print(*map(printable, lines[1:]), "", sep="\n")
        print_scores(scores)
    if errors := [f"{result['name']} has no score. {result['error']}" for result in results if "error" in result]:
        raise HousecallError("\n".join(map(printable, errors)))
    if "interrupted" in results[-1]:
        print("Interrupted: these are the cases scored so far.", file=sys.stderr)
        raise typer.Exit(130)
