"""Wheels for pip to install from. On an index, it spends most of its time reading the lists of releases."""

import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import distribution

import pytest
from filelock import FileLock
from packaging.requirements import Requirement

from tests.support.checkout import ROOT


@pytest.fixture(scope="session")
def common_folder(tmp_path_factory, worker_id):
    """A temporary folder that all the workers of one run share."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session")
def without_an_index(common_folder):
    """Variables that leave pip only what it takes to build Housecall, its base dependencies and the extra `ollama`."""
    declared, folder = tomllib.loads((ROOT / "pyproject.toml").read_text()), common_folder / "wheels"
    wanted = [*declared["project"]["dependencies"], *declared["project"]["optional-dependencies"]["ollama"]]
    with FileLock(folder.with_suffix(".lock")):
        if not (done := folder / "done").exists():
            download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder]
            builders = [*declared["build-system"]["requires"], "editables"]  # Hatch asks for it, for --editable
            subprocess.run([*download, *builders], check=True)
            for installed in dict(_brought_by(wanted)).values():
                _pack(installed, folder)
            done.touch()
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder.as_uri()}


def _brought_by(requirements, extras=()):
    """The names and distributions in this environment that the requirements lead to, directly or not."""
    for wanted in map(Requirement, requirements):
        if not wanted.marker or any(wanted.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            found = distribution(wanted.name)
            yield found.name, found
            yield from _brought_by(found.requires or [], wanted.extras)


def _pack(installed, folder):
    (facts,) = [file for file in installed.files if file.name == "WHEEL" and len(file.parts) == 2]
    tag = facts.read_text().rpartition("Tag: ")[2].split()[0]
    with zipfile.ZipFile(folder / f"{facts.parent.stem}-{tag}.whl", "w", strict_timestamps=False) as wheel:
        for file in installed.files:
            if file.parts[0] != ".." and file.suffix != ".pyc":
                wheel.write(file.locate(), file)
