"""Housecall as it is installed outside the checkout, with its base dependencies alone."""

import os
import subprocess
import sys
import tomllib
import zipfile
from unittest.mock import patch

import pytest

from scripts.bootstrap.environment import Environment
from tests.support.checkout import ROOT, copy_checkout


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", autouse=True)
def local_wheels(without_an_index):
    with patch.dict(os.environ, without_an_index):
        yield


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return copy_checkout(tmp_path_factory.mktemp("checkout"))


@pytest.fixture(scope="module")
def wheel(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, checkout)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def git_url(checkout):
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--message", "Test"]):
        run("git", *arguments, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """One environment serves both sources, so that the dependencies are installed only once."""
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder / "bin"


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_the_demo_runs_once_it_is_installed(source, request, programs, empty_cache, tmp_path):
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    run(*pip, "uninstall", "--yes", "housecall")
    run(*pip, "install", "--no-compile", request.getfixturevalue(source))
    for language, sentence in (("en", "turn off the light"), ("zh", "关灯")):
        shown = run(programs / "housecall", "run", "--demo", "--language", language, input=sentence, cwd=tmp_path)
        assert "turn_off_light" in shown
    run(programs / "python", "-c", "import housecall.frontends.wyoming_agent", cwd=tmp_path)  # it needs no extra
    unit = "from housecall.cli.service.units import *; print(unit_text('housecall.service', ['/here'], Path('/env')))"
    assert "ExecStart=/here\nExecReload=" in run(programs / "python", "-c", unit, cwd=tmp_path)


def test_the_wheel_has_every_file_of_the_packages_and_the_examples_and_units(checkout, wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name.rpartition("/share/housecall/")[2] for name in archive.namelist()}
    folders = {"daemon": checkout / "daemon", "devices": checkout / "devices", "config": checkout, "systemd": checkout}
    for folder, base in folders.items():
        files = {path.relative_to(base).as_posix() for path in (checkout / folder).rglob("*") if path.is_file()}
        assert files
        assert files <= packed


def test_the_extra_all_brings_every_other():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    environment = Environment(".unused")
    assert {each for name in extras for each in environment.extra(name)} == set(environment.extra("all"))
