"""System packages, on Debian and its relatives."""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from .commands import Output, StepFailed, detached, run

_OPTIONS = ["--quiet", "--yes", "-o", "DPkg::Lock::Timeout=300", "-o", "Acquire::http::Timeout=20"]


def missing_packages(names: Sequence[str]) -> list[str]:
    """None on a system without apt, where nothing can be known or done."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return []
    query = ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *names]
    lines = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    return [name for name in names if f"{name} installed" not in lines]


def ask_for_root() -> None:
    """Has sudo ask for its password now, while the terminal is free."""
    if os.geteuid() and shutil.which("sudo") and sys.stdin.isatty():
        subprocess.run(["sudo", "--validate"])


async def install_packages(names: Sequence[str], output: Output = None) -> None:
    by_hand = f"As root, run: apt-get install {' '.join(names)}"
    if os.geteuid() and not shutil.which("sudo"):
        raise StepFailed(f"There is no sudo. {by_hand}")
    as_root = ["sudo", "--non-interactive"] if os.geteuid() else []
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", *_OPTIONS]
    install = [*apt, "install", "--no-install-recommends", *names]
    with suppress(StepFailed):  # one dead source among the user's should not stop us
        await run(*apt, "update", output=output)
    try:
        await run(*install, "--download-only", output=output)
    except StepFailed:
        raise StepFailed(by_hand) from None
    unpacking = await asyncio.create_subprocess_exec(*install, **detached(output))
    try:
        await asyncio.shield(unpacking.wait())
    finally:
        await unpacking.wait()  # even when stopped: an interrupted dpkg leaves the system in need of repair
    if unpacking.returncode:
        raise StepFailed(by_hand)
