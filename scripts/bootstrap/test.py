"""scripts/test. Every check runs, whichever fails."""

import asyncio
import os
import shutil
import sys
import tempfile
from typing import TextIO

from . import ollama
from .apt import ask_for_root, install_packages, missing_packages
from .commands import StepFailed, run, run_until_stopped, running
from .environment import CHECKOUT, Environment
from .hub import install_hub
from .options import StartOptions, cache_folder

_LIBRARIES = ["libportaudio2", "libasound2-plugins", "libatomic1"]
_PACKAGE_OF_PROGRAM = {
    "chromium": "chromium",
    "espeak-ng": "espeak-ng",
    "git": "git",
    "ip": "iproute2",
    "mosquitto": "mosquitto",
    "mpd": "mpd",
    "openssl": "openssl",
    "pactl": "pulseaudio-utils",
    "pulseaudio": "pulseaudio",
    "qemu-x86_64": "qemu-user",
    "shellcheck": "shellcheck",
    "systemd-analyze": "systemd",
    "Xvfb": "xvfb",
}
_LINTERS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    [
        "shellcheck",
        "--external-sources",
        "scripts/start",
        "scripts/test",
        "scripts/test-firmware",
        "scripts/benchmark",
        "scripts/bootstrap/python.sh",
        ".ci/run",
    ],
]


async def prepare(environment: Environment) -> None:
    os.environ["PATH"] = os.pathsep.join([str(environment.programs), os.environ["PATH"], "/usr/sbin"])
    absent = [package for program, package in _PACKAGE_OF_PROGRAM.items() if not shutil.which(program)]
    if packages := missing_packages([*_LIBRARIES, *absent]):
        ask_for_root()
    elif absent:
        raise StepFailed(f"Install your system's packages for: {', '.join(absent)}")
    await environment.prepare()
    steps = [install_hub(), *([install_packages(packages)] if packages else [])]
    program = ollama.find_program()
    if not (program and ollama.is_the_tested_version(program)):  # the user's own is left as it is
        folder = cache_folder().with_name("housecall-tests") / f"ollama-{ollama.VERSION}"
        if not (program := folder / "bin" / "ollama").exists():
            steps.append(ollama.fetch_program(environment, StartOptions([]).ollama_source, to=folder))
    steps.append(
        environment.add([*environment.extra("all"), *environment.group("dev"), *environment.group("training")])
    )
    for failure in await asyncio.gather(*steps, return_exceptions=True):  # side by side, and none is left half done
        if failure:
            raise failure
    if shutil.which("ollama") != str(program):
        os.environ["PATH"] = os.pathsep.join([str(environment.programs), str(program.parent), os.environ["PATH"]])


async def lint(log: TextIO) -> list[str]:
    """Returns the linters that failed."""
    failed = []
    for command in _LINTERS:
        print("==", *command, file=log, flush=True)
        try:
            await run(*command, output=log)
        except StepFailed:
            failed.append(" ".join(command))
    return failed


async def test() -> list[str]:
    # Many tests wait on sound or a server, so there are more workers than a small machine has cores.
    async with running("pytest", "-n", "4", *sys.argv[1:]) as tests:  # on the terminal, for `-n 0 --pdb`
        return ["pytest"] if await tests.wait() else []


async def main() -> int:
    os.chdir(CHECKOUT)
    print("== Setting up")
    try:
        await prepare(Environment(".venv-test"))
    except StepFailed as failure:
        print(f"The tests could not be set up. {failure}", file=sys.stderr)
        return 1
    await run("python", "-m", "compileall", "-q", "daemon", "devices")  # even where Python is told to keep no bytecode
    print("== pytest", flush=True)
    with tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace") as log:
        async with asyncio.TaskGroup() as both:  # the linters take the CPU that the tests leave idle
            linted, tested = both.create_task(lint(log)), both.create_task(test())
        log.seek(0)
        print(log.read(), end="", flush=True)
    failed = linted.result() + tested.result()
    if failed:
        print(f"Failed: {'; '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(run_until_stopped(main))
