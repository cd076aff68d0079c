"""The work of `housecall eval`, and the assistant that it and `housecall dataset` run cases on."""

import asyncio
import random
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from rich.progress import Progress

from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import House, open_house
from housecall.errors import HousecallError
from housecall.evaluation.case_runner import CaseRunner
from housecall.evaluation.cases import Case, read_cases
from housecall.evaluation.examples import ExampleMaker
from housecall.evaluation.printing import progress_bar
from housecall.evaluation.scoring import score_case, summary
from housecall.evaluation.stand_ins import stand_in_switchboard
from housecall.models.backends import open_model
from housecall.models.server import Model, ModelFault
from housecall.settings.models import ModelSettings
from housecall.settings.root import Settings

USUAL_SIZE = 40
_MOST_FAULTS_TOLD = 10


@asynccontextmanager
async def open_case_runner(settings: Settings) -> AsyncIterator[CaseRunner]:
    """The assistant that the settings come to, on stand-ins for the devices. The broker is left once they are known."""
    catalog = catalog_of(settings)
    async with open_house(settings) as house:
        if not await house.switchboard.ready():
            raise HousecallError(
                "Name a broker that answers with --broker HOST:PORT, or try --homeassistant or --demo."
            )
        stand_ins = stand_in_switchboard(house.switchboard)
    async with open_assistant(settings, catalog, House(stand_ins, house.area)) as assistant:
        for fetch in assistant.dialogue.fetch_tools:
            await fetch()
        yield CaseRunner(assistant, stand_ins)


async def evaluate(
    settings: Settings, names: Sequence[str], file: Path | None, size: int | None, seed: int
) -> list[dict[str, Any]]:
    """A score for each model, or an `error` for one that failed midway, so that the others' are not lost.

    If it is cancelled while it scores, it returns what it has, and the last score is `interrupted`.
    """
    written = _written(file, settings.language) if file else ()
    async with AsyncExitStack() as lifetime:
        models: dict[str | None, Model | None] = {}
        for table in _tables(settings, names):
            models[table.name] = model = await lifetime.enter_async_context(aclosing(open_model(table)))
            try:
                await model.check()
            except ModelFault as fault:
                raise HousecallError(f"{table.name} cannot be scored. {fault}") from None
        case_runner = await lifetime.enter_async_context(open_case_runner(settings))
        progress = lifetime.enter_context(progress_bar())
        if file:
            _check_against_home(file, written, case_runner)
            picked = random.Random(seed).sample(range(len(written)), min(size or len(written), len(written)))
            cases = [written[at] for at in sorted(picked)]
        else:
            cases = [
                one.case for one in await ExampleMaker(case_runner, seed, progress).make("held_out", size or USUAL_SIZE)
            ]
        scores: list[dict[str, Any]] = []
        for name, entrant in (models or {None: None}).items():
            scores.append({"name": name} | await _score(case_runner, cases, name, entrant, progress))
            if "interrupted" in scores[-1]:
                break
        return scores


async def _score(
    case_runner: CaseRunner, cases: Sequence[Case], name: str | None, model: Model | None, progress: Progress
) -> dict[str, Any]:
    bar = progress.add_task(name or "no model", total=len(cases))
    scores, ending = [], {}
    try:
        if model:
            await case_runner.warm_up(model)
        for case in cases:
            scores.append(await score_case(case_runner, case, model))
            progress.advance(bar)
    except ModelFault as fault:
        return {"error": str(fault)}
    except asyncio.CancelledError:
        ending = {"interrupted": True}
    totals = summary(scores) | ending
    if totals["asked"] and totals["unanswered"] == totals["asked"]:
        return {"error": f"It answered no case. {next(one.fault for one in scores if one.fault)}"} | ending
    return totals | {"cases": [one.as_json() for one in scores]}


def _tables(settings: Settings, names: Sequence[str]) -> list[ModelSettings]:
    """`[model]`, once for each name."""
    if not names:
        return [settings.model] if settings.model.enabled else []
    tables = {}
    for name in names:
        try:
            table = ModelSettings.model_validate(settings.model.model_dump() | {"name": name})
        except ValidationError as error:
            raise HousecallError(f"{name}: {error.errors()[0]['msg'].removeprefix('Value error, ')}.") from None
        tables[table.name] = table
    return list(tables.values())


def _written(file: Path, language: str) -> Sequence[Case]:
    read = read_cases(file)
    if read.language not in (None, language):
        raise HousecallError(f"{file}: these cases are not in the settings' language. Add --language {read.language}.")
    return read.cases


def _check_against_home(file: Path, cases: Sequence[Case], case_runner: CaseRunner) -> None:
    """A case that nothing could get right would only lower every score."""
    faults = [
        f"{file}: case {number}: {why}"
        for number, case in enumerate(cases, 1)
        if (why := case_runner.comparer(case).objection())
    ]
    if faults:
        untold = [f"And {len(faults) - _MOST_FAULTS_TOLD} more."] if faults[_MOST_FAULTS_TOLD:] else []
        raise HousecallError("\n".join([*faults[:_MOST_FAULTS_TOLD], *untold]))
