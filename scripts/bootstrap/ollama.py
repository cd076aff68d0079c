"""Finding, fetching and starting Ollama."""

import asyncio
import os
import shutil
import socket
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

from .commands import Output, StepFailed, detached, run, running
from .environment import Environment
from .options import cache_folder

VERSION = "0.24.0"  # the one that is fetched; also in housecall.settings.downloads
_OWN_HOSTS = {"127.0.0.1": "127.0.0.1", "localhost": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::1": "[::1]", "::": "[::1]"}
_SECONDS_TO_START = 30


def find_program() -> Path | None:
    found = shutil.which("ollama") or shutil.which("ollama", path=cache_folder() / "ollama" / "bin")
    return Path(found) if found else None


def is_the_tested_version(program: Path) -> bool:
    """It names a running server's version first, and its own last."""
    said = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    return said.split()[-1:] == [VERSION]


async def fetch_program(environment: Environment, source: str, output: Output = None, to: Path | None = None) -> None:
    await environment.add(environment.extra("ollama"), output)
    installer = environment.programs / "python", "-m", "housecall.provisioning.ollama.program"
    await run(*installer, to or cache_folder() / "ollama", *([source] if source else []), output=output)


def download_size() -> str:
    return "about 25 MB" if shutil.which("micromamba") or shutil.which("conda") else "about 1.2 GB"


def own_address() -> str | None:
    """Where on loopback Housecall will look for Ollama. None if `OLLAMA_HOST` names a server that we cannot be."""
    named = os.environ.get("OLLAMA_HOST", "").strip()
    try:
        parts = urlsplit(named if "://" in named else f"//{named}")
        port = parts.port or (80 if parts.scheme else 11434)
    except ValueError:
        return None
    host = _OWN_HOSTS.get(parts.hostname or "127.0.0.1")
    return f"{host}:{port}" if host and parts.scheme in ("", "http") else None


def needs_starting() -> bool:
    """Whether Ollama should answer on this machine, and does not."""
    if (address := own_address()) is None:
        return False
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=2).close()
    except OSError:
        return True
    return False


@asynccontextmanager
async def serving(program: Path, log: Path) -> AsyncIterator[None]:
    variables = {"LLAMA_ARG_CACHE_RAM": "512"} | os.environ  # by default, old prompts may fill 8 GiB
    variables |= {"OLLAMA_HOST": own_address() or "", "OLLAMA_NO_CLOUD": "1"}
    with log.open("w") as output:
        # Listening matters more than answering.
        async with running("nice", "-n", "5", program, "serve", env=variables, **detached(output)) as server:
            deadline = asyncio.get_running_loop().time() + _SECONDS_TO_START
            while needs_starting():
                if server.returncode is not None or asyncio.get_running_loop().time() > deadline:
                    raise StepFailed(f"Ollama did not start. See {log}")
                await asyncio.sleep(0.05)
            yield
