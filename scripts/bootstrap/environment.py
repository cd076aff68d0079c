"""A Python environment in the checkout."""

import asyncio
import hashlib
import importlib.util
import shutil
import sys
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from .apt import ask_for_root, install_packages, missing_packages
from .commands import Output, StepFailed, run

CHECKOUT = Path(__file__).resolve().parents[2]
PIP_ARCHIVE = "https://bootstrap.pypa.io/pip/pip.pyz"
_FETCH = "import socket, sys, urllib.request as u; socket.setdefaulttimeout(20); u.urlretrieve(*sys.argv[1:])"


def _has_ensurepip() -> bool:
    importlib.invalidate_caches()
    return importlib.util.find_spec("ensurepip") is not None


def packages_for_venv() -> list[str]:
    """Debian's Python cannot give an environment its pip without one more package."""
    if _has_ensurepip():
        return []
    return missing_packages([f"python3.{sys.version_info.minor}-venv"])


class Environment:
    def __init__(self, name: str, checkout: Path = CHECKOUT) -> None:
        self.folder = checkout / name
        self.programs = self.folder / "bin"
        self._checkout = checkout
        self._declared = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))
        self._one_pip_at_a_time = asyncio.Lock()

    def extra(self, name: str) -> list[str]:
        """Its requirements, so that it can be added without reinstalling Housecall under a running daemon."""
        found: list[str] = []
        for requirement in self._declared["project"]["optional-dependencies"][name]:
            if requirement.startswith("housecall["):
                found += [each for other in requirement[10:-1].split(",") for each in self.extra(other.strip())]
            else:
                found.append(requirement)
        return list(dict.fromkeys(found))

    def group(self, name: str) -> list[str]:
        return list(self._declared["dependency-groups"][name])

    @property
    def is_ready(self) -> bool:
        return self._base_stamp().exists() and (self.programs / "python").exists()

    @property
    def identity(self) -> str:
        """Differs whenever the environment has been made anew."""
        return f"{self.folder} {(self.folder / 'pyvenv.cfg').stat().st_mtime}"

    async def prepare(self, *, may_use_apt: bool = True) -> None:
        """Housecall itself, with what the typed demo needs."""
        if self.is_ready:
            return
        if not self._stamp("pip").exists() or not (self.programs / "python").exists():
            await self.create(may_use_apt=may_use_apt)
            self._stamp("pip").touch()
        await self._pip("--editable", str(self._checkout), output=None)
        self._base_stamp().touch()

    def has(self, requirements: Sequence[str]) -> bool:
        return self._stamp(requirements).exists()

    async def add(self, requirements: Sequence[str], output: Output = None) -> None:
        if not self.has(requirements):
            await self._pip(*requirements, output=output)
            self._stamp(requirements).touch()

    async def create(self, *, may_use_apt: bool) -> None:
        """Empty, but for pip."""
        shutil.rmtree(self.folder, ignore_errors=True)
        if may_use_apt and (packages := packages_for_venv()):
            ask_for_root()
            with suppress(StepFailed):
                await install_packages(packages)
        if _has_ensurepip():
            await run(sys.executable, "-m", "venv", self.folder)
            return
        await run(sys.executable, "-m", "venv", "--without-pip", self.folder)
        await run(sys.executable, "-c", _FETCH, PIP_ARCHIVE, self.folder / "pip.pyz")
        await run(self.programs / "python", self.folder / "pip.pyz", "install", "--quiet", "pip")

    async def _pip(self, *arguments: str, output: Output) -> None:
        # Compiling every module would take longer than the rest; Python compiles those that are used.
        options = ["--quiet", "--no-compile", "--prefer-binary", "--disable-pip-version-check"]
        async with self._one_pip_at_a_time:
            await run(self.programs / "python", "-m", "pip", "install", *options, *arguments, output=output)

    def _base_stamp(self) -> Path:
        project = self._declared["project"]
        return self._stamp([project["version"], project["dependencies"], project["scripts"]])

    def _stamp(self, installed: object) -> Path:
        """A moved checkout or another Python leaves an environment that no longer works, and so changes the stamp."""
        described = repr([str(self.folder), sys.version_info[:2], installed])
        return self.folder / f".installed-{hashlib.sha256(described.encode()).hexdigest()[:16]}"
