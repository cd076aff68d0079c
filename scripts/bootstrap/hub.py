"""A real Home Assistant for the tests. It needs Python 3.14, and so an environment of its own."""

import shutil
import sys

from .commands import StepFailed, run
from .environment import CHECKOUT
from .options import cache_folder

_REQUIREMENTS = CHECKOUT / "tests" / "hub" / "requirements.txt"


async def install_hub() -> None:
    """Where that cannot be done, its tests are skipped. tests/support/hub.py looks in the same folder."""
    folder = cache_folder().with_name("housecall-tests") / "home-assistant"
    stamp, wanted = folder / "installed.txt", _REQUIREMENTS.read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    stamp.unlink(missing_ok=True)
    if not (python := folder / "bin" / "python").exists():
        try:
            await _make_environment(str(folder))
        except StepFailed as failure:
            print(
                f"Python 3.14 cannot be had, so the tests with Home Assistant are skipped. {failure}", file=sys.stderr
            )
            shutil.rmtree(folder, ignore_errors=True)
            return
    options = ["--quiet", "--no-deps", "--no-compile", "--disable-pip-version-check", "--root-user-action=ignore"]
    await run(python, "-m", "pip", "install", *options, "--requirement", _REQUIREMENTS)
    stamp.write_bytes(wanted)


async def _make_environment(folder: str) -> None:
    if shutil.which("micromamba"):
        await run("micromamba", "create", "-q", "-y", "-p", folder, "-c", "conda-forge", "python=3.14", "pip")
    elif shutil.which("python3.14"):
        await run("python3.14", "-m", "venv", folder)
    else:
        raise StepFailed("Install python3.14 or micromamba to run them.")
