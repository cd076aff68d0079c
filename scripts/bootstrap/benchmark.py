"""scripts/benchmark."""

import os
import sys

from .commands import StepFailed, run, run_until_stopped
from .environment import CHECKOUT, Environment
from .test import prepare


async def main() -> int:
    os.chdir(CHECKOUT)
    try:
        await prepare(environment := Environment(".venv-test"))
        await environment.add(environment.group("benchmarks"))
        for name in ("spoken", "typed"):
            print("==", name)
            await run("python", "-m", f"benchmarks.{name}")
    except StepFailed as failure:
        print(failure, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(run_until_stopped(main))
