"""`housecall dataset`."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from housecall.cli.evaluate import Seed
from housecall.cli.options import with_settings
from housecall.settings.root import Settings

if TYPE_CHECKING:
    from housecall.evaluation.examples import TrainingExample

_TRAINED_PER_HELD_OUT = 5


@with_settings
def dataset(
    settings: Settings,
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the files go.")],
    base: Annotated[str, typer.Option(metavar="REPOSITORY", help="The model to be trained.")] = "Qwen/Qwen3-0.6B",
    size: Annotated[int, typer.Option(metavar="N", min=1, max=20_000, help="How many sentences to train on.")] = 800,
    seed: Seed = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace the files of an earlier run.")] = False,
) -> None:
    """Write training and held-out examples for this home, and a LoRA recipe, for LLaMA-Factory."""
    from housecall.evaluation.folder import CASES, TRAINING, DatasetFolder
    from housecall.evaluation.recipe import recipe_for

    if context.params["model"]:
        raise typer.BadParameter("no model is run here. Name the one to be trained with --base.", param_hint="--model")
    recipe = recipe_for(base, None if settings.model.calling == "auto" else settings.model.calling)
    files = DatasetFolder(folder, may_replace=force)
    train, held_out, untaught = asyncio.run(_examples(settings, size, seed))
    files.write(train, held_out, recipe, settings.language, for_ollama=settings.model.api == "ollama")
    refusals = sum(not example.case.calls for example in train)
    print(f"Wrote {len(train)} sentences to train on, {refusals} of them with no call, and {len(held_out)} held out.")
    if len(train) < size:
        print("That is all that the wordings give for this home.")
    if untaught:
        print(f"There is no example of {', '.join(untaught)}. A larger --size, or more phrases, may give some.")
    print(f"Train, in {folder}: llamafactory-cli train {TRAINING}")
    print(f"Score: housecall eval --cases {folder / CASES} MODEL...")


async def _examples(
    settings: Settings, size: int, seed: int
) -> tuple[list["TrainingExample"], list["TrainingExample"], list[str]]:
    """Those to train on, those held out, and the user's functions that the first leave out."""
    from housecall.app.evaluation import open_case_runner
    from housecall.evaluation.examples import ExampleMaker
    from housecall.evaluation.printing import progress_bar
    from housecall.functions.described import DescribedTool

    async with open_case_runner(settings) as case_runner:
        with progress_bar() as progress:
            maker = ExampleMaker(case_runner, seed, progress)
            held_out = await maker.make("held_out", max(1, size // _TRAINED_PER_HELD_OUT))
            train = await maker.make("train", size, apart_from=held_out)
    taught = {call.name for example in train for call in example.case.calls + example.case.then}
    own = [name for name, function in case_runner.catalog.items() if isinstance(function, DescribedTool)]
    return train, held_out, [name for name in own if name not in taught]
