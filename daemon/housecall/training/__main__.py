"""`python -m housecall.training`."""

import argparse
import gc
import logging
import multiprocessing
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from housecall.errors import HousecallError
from housecall.languages.language import LANGUAGES
from housecall.training.dataset import DatasetRecipe, carriers, examples_in
from housecall.training.examples import Example
from housecall.understanding.parser.network import WEIGHTS

_NETWORKS = 2
_jobs: list[Callable[[], dict[str, Any]]] = []


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m housecall.training", description="Trains the parser.")
    parser.add_argument(
        "--public", type=Path, help="the folder of public sentences; without it, talk is told less well"
    )
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--sentences", type=int, default=200_000, help="how many to make in each language")
    parser.add_argument("--passes", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    gc.disable()  # nothing here has cycles, and there is much to look through
    make = partial(examples_in, recipe=DatasetRecipe(options.sentences, options.public, options.seed))
    try:
        with ProcessPoolExecutor(len(LANGUAGES)) as pool:
            examples = [example for these in pool.map(make, LANGUAGES) for example in these]
    except (HousecallError, OSError) as error:
        sys.exit(str(error))
    logging.info("%d sentences, %d tokens", len(examples), sum(len(example.words) for example in examples))
    _fit(examples, options.passes, options.seed, options.out)


def _fit(examples: list[Example], passes: int, seed: int, out: Path) -> None:
    """Side by side, each on a core of its own. The processes are forked so that they share the examples."""
    import torch

    from housecall.training.fitting import NetworkSize, Trainer, exported

    torch.set_num_threads(1)
    trainer, processes = Trainer(examples, NetworkSize()), multiprocessing.get_context("fork")
    _jobs[:] = [partial(lambda own: exported(trainer.fit(passes, own)), seed + n) for n in range(_NETWORKS)]
    with ProcessPoolExecutor(_NETWORKS, processes) as pool:
        trainer.save(out, list(pool.map(_do, range(_NETWORKS))), carriers(examples))


def _do(job: int) -> dict[str, Any]:
    return _jobs[job]()


if __name__ == "__main__":
    main()
