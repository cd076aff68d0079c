import importlib.util
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from housecall.paths import cache_folder
from housecall.settings.loading import load_settings
from housecall.settings.models import DEFAULT_MODEL
from scripts.bootstrap import environment, ollama, options
from scripts.bootstrap.apt import install_packages, missing_packages
from scripts.bootstrap.commands import StepFailed
from scripts.bootstrap.options import StartOptions
from scripts.bootstrap.plan import SetupRecord, choice_in
from tests.support.web import zipped


@pytest.mark.parametrize(
    ("file", "variables"),
    [
        ("", {}),
        ('broker = "pi.local"\naudio = false', {}),
        ('\ufeff[broker]\r\naddress = "pi.local"\r\n[voice]\r\nengine = " Piper"', {}),
        ("# broker = 'pi.local'\n[model]\nenabled = false\n[chat]\nname = 'other'", {}),
        ("audio = false", {"HOUSECALL_AUDIO": "Yes", "HOUSECALL_BROKER": "pi.local"}),
        ("", {"HOUSECALL_BROKER__ADDRESS": "pi.local", "HOUSECALL_SPEECH__ENGINE": "WHISPER"}),
        ("", {"HOUSECALL_BROKER": "", "HOUSECALL_CHAT__ENABLED": "off", "HOUSECALL_MODEL": '{"name": "other"}'}),
    ],
)
def test_the_script_reads_settings_as_housecall_does(file, variables, tmp_path, monkeypatch):
    path = tmp_path / "config" / "housecall" / "housecall.toml"
    path.parent.mkdir(parents=True)
    path.write_text(file, encoding="utf-8")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    read, settings = StartOptions([]), load_settings()
    assert read.needs_demo_flag == (settings.broker is None)
    assert read.audio == settings.audio
    assert (read.piper, read.whisper) == (settings.voice.engine == "piper", settings.speech.engine == "whisper")
    assert set(read.models) == {model.name for model in (settings.model, settings.chat) if model.enabled}
    assert options.cache_folder() == cache_folder()


def test_no_ollama_is_wanted_for_a_model_that_has_a_server(monkeypatch):
    monkeypatch.setenv("HOUSECALL_CHAT", '{"api": "openai", "url": "http://example.test", "name": "big"}')
    assert StartOptions([]).models == [DEFAULT_MODEL]
    monkeypatch.setenv("HOUSECALL_MODEL__URL", "http://attic.test:11434")
    assert StartOptions([]).models == []


def test_the_page_gets_a_port_unless_it_has_one(tmp_path, monkeypatch):
    (tmp_path / "other.toml").write_text("[web]\nport = 9000")
    assert StartOptions([]).page_flags == ["--web-port", "8470"]
    assert (
        StartOptions(["--web-port=9000"]).page_flags
        == StartOptions(["--config", str(tmp_path / "other.toml")]).page_flags
        == []
    )
    monkeypatch.setenv("HOUSECALL_WEB__PORT", "9000")
    assert StartOptions([]).page_flags == []


def test_flags_come_first(tmp_path):
    (tmp_path / "other.toml").write_text("broker = 'pi.local'")
    for arguments in (["--broker=pi.local"], ["--area", "Hall", "--demo"], ["--config", str(tmp_path / "other.toml")]):
        assert not StartOptions(arguments).needs_demo_flag
    assert StartOptions(["--no-audio"]).models == [DEFAULT_MODEL]
    assert StartOptions(["--model", "other"]).models == ["other"]
    assert StartOptions(["--model", "other", "--no-model"]).models == []


@pytest.mark.parametrize(
    ("answer", "chosen"),
    [("", [1, 2, 3]), (" Yes", [1, 2, 3]), ("N", []), ("1, 3", [1, 3]), ("23", [2, 3]), ("4", None), ("not 2", None)],
)
def test_an_answer_chooses_steps(answer, chosen):
    choice = choice_in(answer, 3)
    assert (choice if choice is None else list(choice)) == chosen


def test_a_damaged_record_counts_as_none(tmp_path):
    (tmp_path / "start.json").write_text('{"answers": {"speech": tr')
    assert SetupRecord(tmp_path / "start.json").answers == {}


@pytest.mark.parametrize(
    ("named", "address"),
    [
        ("", "127.0.0.1:11434"),
        ("0.0.0.0", "127.0.0.1:11434"),
        (":1234", "127.0.0.1:1234"),
        ("http://LocalHost:1234/", "127.0.0.1:1234"),
        ("[::]:1234", "[::1]:1234"),
        ("desktop.local", None),
        ("https://localhost", None),
        ("localhost:port", None),
    ],
)
def test_ollama_is_started_only_on_loopback_and_never_in_place_of_another_machine_s(named, address, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", named)
    assert ollama.own_address() == address


def test_dpkg_is_asked_what_is_missing():
    assert missing_packages(["dpkg", "housecall-no-such-package"]) == ["housecall-no-such-package"]


async def test_a_python_without_ensurepip_needs_no_root_for_its_environment(web, tmp_path, monkeypatch):
    packages = Path(importlib.util.find_spec("pip").origin).parents[1]
    pip = {
        str(file.relative_to(packages)): file.read_bytes()
        for file in packages.glob("pip/**/*.p[ye]*")
        if file.suffix != ".pyc"
    }
    web.files["/pip.pyz"] = zipped(pip | {"__main__.py": "import runpy; runpy.run_module('pip', run_name='__main__')"})
    monkeypatch.setattr(environment, "PIP_ARCHIVE", f"{web.url}/pip.pyz")
    monkeypatch.setattr(environment, "_has_ensurepip", lambda: False)
    made = environment.Environment(str(tmp_path / "environment"))
    await made.create(may_use_apt=False)
    assert web.paths == ["/pip.pyz"]
    assert str(made.folder) in version_of(made.programs / "pip")


def version_of(program):
    return subprocess.check_output([program, "--version"], text=True)


@pytest.fixture
def ordinary_user(tmp_path, monkeypatch):
    """A folder for the only programs that a user who is not root has."""
    (tmp_path / "setpriv").symlink_to(shutil.which("setpriv"))
    (tmp_path / "true").symlink_to(shutil.which("true"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    return tmp_path


async def test_packages_are_installed_through_sudo_even_if_the_update_fails(ordinary_user):
    sudo, calls = ordinary_user / "sudo", ordinary_user / "calls"
    sudo.write_text(f'#!/bin/sh\necho "$*" >> "{calls}"\ncase "$*" in *update) exit 100;; esac\n')
    sudo.chmod(0o755)
    await install_packages(["espeak-ng"])
    assert calls.read_text().splitlines()[-1].endswith("install --no-install-recommends espeak-ng")


async def test_without_sudo_the_command_for_root_is_given(ordinary_user):
    with pytest.raises(StepFailed, match="As root, run: apt-get install espeak-ng"):
        await install_packages(["espeak-ng"])
