"""`housecall service`. systemctl and loginctl are stand-ins; the units are read by the real systemd-analyze."""

import os
import re
import shlex
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from housecall.cli.main import commands
from housecall.cli.options import Options
from housecall.cli.service.service_options import daemon_variables
from housecall.cli.service.units import unit_text
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_daemon
from housecall.settings.root import Settings
from tests.support.daemon import run_daemon
from tests.support.mosquitto import Mosquitto
from tests.support.processes import free_port, running, wait_until

# Answers `show` from files, and fails at whatever `refused` lists.
STAND_IN = """#!/bin/sh
folder=${0%/*}
call="${0##*/} $*"
while read -r part; do case $call in *"$part"*) echo "Access denied" >&2; exit 1;; esac; done < "$folder/refused"
case $call in
  *" show-environment") ;;
  *" show "*) [ ! -f "$folder/$1 $3 ${4#*=}" ] || { read -r value < "$folder/$1 $3 ${4#*=}"; echo "$value"; };;
  *show-user*) if [ -s "$folder/linger" ]; then echo yes; else echo no; fi;;
  journalctl*) echo "its last words";;
  *) echo "$call" >> "$folder/calls";;
esac
case $call in *enable-linger*) echo yes > "$folder/linger";; *disable-linger*) : > "$folder/linger";; esac
"""
AWKWARD = """a b %h 100% $HOME ${X} $$ "q" 'r' \\n `x` ;# [1]* 厨房"""
REAL_PATH = os.environ["PATH"]


class Machine:
    def __init__(self, folder):
        self.folder, self.units = folder / "bin", folder / "config/systemd/user"
        self.unit = self.units / "housecall.service"
        for name in ("systemctl", "loginctl", "journalctl"):
            program(self.folder / name, STAND_IN)
        self.refuse()

    def refuse(self, *parts):
        (self.folder / "refused").write_text("".join(f"{part}\n" for part in parts))

    def has(self, scope, unit, **properties):
        for name, value in properties.items():
            (self.folder / f"{scope} {unit} {name}").write_text(f"{value}\n")

    def service(self, *arguments):
        """What it printed, with its error, and the changes that it asked for."""
        (self.folder / "calls").write_text("")
        done = CliRunner().invoke(commands, ["service", *map(str, arguments)])
        assert done.exception is None or isinstance(done.exception, HousecallError), done.exception
        self.failed = done.exception is not None
        return done.output + str(done.exception or ""), (self.folder / "calls").read_text().splitlines()


def program(path, text="#!/bin/sh\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.fixture
def machine(tmp_path, monkeypatch, own_surroundings, be_user):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("LOGNAME", "ada")
    return Machine(tmp_path)


def as_systemd_reads(unit):
    """The command, and the pattern of the variables' file."""
    env = os.environ | {"PATH": REAL_PATH, "XDG_RUNTIME_DIR": str(Path(os.environ["XDG_STATE_HOME"]).parent)}
    command = ["systemd-analyze", "--user", "verify", "--man=no", unit]
    done = subprocess.run(command, env=env | {"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not re.search(rf"{unit.name}:\d+:", done.stderr)  # a line that is ignored is only a warning
    line = re.search(r"ExecStart:\s+Command Line: (.*)", done.stdout)[1]
    words = subprocess.run(["/bin/sh", "-c", f"printf '%s\\n' {line}"], capture_output=True, text=True).stdout
    first, *others = words.splitlines()
    # It replaces variables only as it starts the command, and not in the program's path.
    assert not any("$" in word.replace("$$", "") for word in others)
    return [first, *(word.replace("$$", "$") for word in others)], re.search("EnvironmentFile: (.*)", done.stdout)[1]


def variables_in(file):
    """systemd reads what stands in double quotes as a shell does."""
    listed = subprocess.check_output(["/bin/sh", "-ac", f". {shlex.quote(str(file))}; /usr/bin/env -0"], env={})
    return dict(each.split("=", 1) for each in listed.decode().split("\0") if each)


def test_the_unit_runs_a_daemon_with_all_that_was_in_force_and_shows_no_secret(tmp_path, monkeypatch, request):
    logins, password = tmp_path / "logins", 'p@ss "$w" \\%rd'
    subprocess.run(["mosquitto_passwd", "-b", "-c", logins, "me", password], check=True, capture_output=True)
    with Mosquitto(tmp_path, f"password_file {logins}") as broker:
        machine = request.getfixturevalue("machine")
        (folder := tmp_path / AWKWARD).mkdir()
        (folder / "my.toml").write_text(
            'chat = { url = "http://127.0.0.1:1", key_variable = "MY_KEY" }\n'
            'devices = [{ name = "Lamp", kind = "light", room = "Den", topic = "lamp" }]'
        )
        monkeypatch.chdir(folder)
        for name, value in {"HOUSECALL_LANGUAGE": "zh", "MY_KEY": AWKWARD, "OTHER": "1", "XDG_SESSION_ID": "1"}.items():
            monkeypatch.setenv(name, value)
        url = f"mqtt://me:p%40ss%20%22$w%22%20%5C%25rd@{broker.address}"
        machine.service("install", "--config", "my.toml", "--broker", url, "--area", "Den", "--no-audio", "--no-model")

        command, file = as_systemd_reads(machine.unit)
        variables = variables_in(file)
        assert (variables["MY_KEY"], variables["OLLAMA_HOST"]) == (AWKWARD, os.environ["OLLAMA_HOST"])
        assert not variables.keys() & {"OTHER", "XDG_SESSION_ID"}
        assert stat.S_IMODE(Path(file).stat().st_mode) == 0o600
        assert "me:" not in machine.unit.read_text()
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.bind(f"\0housecall-test-{broker.port}")
            manager.settimeout(60)
            with running(command, cwd="/", env=variables | {"NOTIFY_SOCKET": f"@housecall-test-{broker.port}"}):
                while manager.recv(4096) != b"READY=1":
                    pass
                turn = wait_until(lambda: ask_daemon(None, {"ask": "开灯", "area": None}))
                assert turn["published"] == [{"topic": "lamp", "payload": "ON"}]
                assert "already running" in machine.service("install")[0]


def test_a_user_outside_the_audio_group_is_told_and_the_rest_is_done(machine, be_user):
    be_user(groups=[])
    told, calls = machine.service("install", "--no-model")
    assert (machine.failed, "usermod -aG audio" in told) == (True, True)
    assert "systemctl --user restart housecall.service" in calls
    machine.service("install", "--no-model", "--no-audio")
    assert not machine.failed


def test_it_prints_the_link_of_the_page(broker, machine):
    flags = ("--no-audio", "--no-model", "--broker", broker.address, "--web-port", port := free_port())
    machine.has("--user", "housecall.service", ActiveState="active")
    with run_daemon(*flags) as daemon:  # which the stand-in does not start
        wait_until(lambda: "The page is at" in daemon.output())
        assert re.search(
            rf"The page is at http://127.0.0.1:{port}/#token=\w{{32}}\n", machine.service("install", *flags)[0]
        )


@pytest.mark.parametrize("name", ["my venv 100%h", AWKWARD])
def test_systemd_reads_awkward_paths_as_they_are(tmp_path, name):
    command = [str(program(tmp_path / name / "python")), "--area", AWKWARD, ";", ""]
    (unit := tmp_path / "housecall.service").write_text(unit_text(unit.name, command, tmp_path / "a b%h[1]"))
    read, pattern = as_systemd_reads(unit)
    assert (read[-5:], pattern) == (command, f"{tmp_path}/a b%h[[]1]")


def test_uninstall_reverses_what_install_did_however_often_that_ran(machine, tmp_path):
    fetched = program(tmp_path / "cache/housecall/ollama/bin/ollama")
    machine.has("--user", "housecall.service", StatusText="All is well.")
    shown, calls = machine.service("install")
    ollama = machine.units / "housecall-ollama.service"
    assert "Housecall is running. All is well." in shown
    assert calls == [
        "loginctl enable-linger ada",
        "systemctl --user daemon-reload",
        f"systemctl --user enable {ollama}",
        "systemctl --user restart housecall-ollama.service",
        f"systemctl --user enable {machine.unit}",
        "systemctl --user restart housecall.service",
    ]
    command, file = as_systemd_reads(ollama)
    assert (command, variables_in(file)["OLLAMA_HOST"]) == ([str(fetched), "serve"], os.environ["OLLAMA_HOST"])
    machine.service("install", "--area", "Den")
    assert not machine.failed
    assert f"ExecStart={sys.executable} -P -m housecall run --area Den\n" in machine.unit.read_text()
    _, calls = machine.service("uninstall")
    assert {"systemctl --user disable housecall-ollama.service", "loginctl disable-linger ada"} < set(calls)
    assert list(machine.units.iterdir()) == []
    assert machine.service("uninstall")[1] == []


@pytest.mark.parametrize("state", ["enabled", "disabled"])
def test_what_was_on_before_stays_on(machine, state):
    program(machine.folder / "ollama")
    (machine.folder / "linger").write_text("yes")
    machine.has("--system", "ollama.service", LoadState="loaded", UnitFileState=state)
    calls = machine.service("install")[1] + machine.service("uninstall")[1]
    changed = [f"systemctl --system {verb} --now ollama.service" for verb in ("enable", "disable")]
    assert [call for call in calls if re.search("ollama|loginctl", call.replace(str(machine.units), ""))] == (
        changed if state == "disabled" else []
    )


@pytest.mark.parametrize(
    "variables",
    [
        {"OLLAMA_HOST": "study.invalid:11434"},
        {"HOUSECALL_MODEL__ENABLED": "false", "HOUSECALL_CHAT__ENABLED": "false"},
        {"HOUSECALL_MODEL__ENABLED": "false", "HOUSECALL_CHAT__URL": "http://study.invalid"},
    ],
)
def test_ollama_gets_no_unit_where_it_is_remote_or_off(machine, monkeypatch, variables):
    program(machine.folder / "ollama")
    machine.service("install")
    assert (machine.units / "housecall-ollama.service").exists()
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    machine.service("install")
    assert sorted(path.name for path in machine.units.iterdir()) == ["housecall.env", "housecall.service"]


@pytest.mark.parametrize("is_edited", [False, True], ids=["written", "edited"])
def test_a_unit_of_the_user_s_is_replaced_only_on_request_and_is_kept(machine, is_edited):
    machine.units.mkdir(parents=True)
    if is_edited:
        machine.service("install")
    with machine.unit.open("a") as unit:
        unit.write("[Service]\nNice=1\n")
    own = machine.unit.read_text()
    shown, calls = machine.service("install")
    assert ("--force" in shown, calls, machine.unit.read_text()) == (True, [], own)
    if not is_edited:
        assert (machine.service("uninstall")[1], machine.unit.read_text()) == ([], own)
    machine.service("install", "--force")
    assert (machine.failed, (machine.units / "housecall.service.old").read_text()) == (False, own)


def test_a_newer_release_s_unit_is_left_alone(machine):
    machine.service("install")
    machine.unit.write_text(newer := machine.unit.read_text().replace("format 1", "format 2"))
    assert "newer Housecall" in machine.service("install", "--force")[0]
    assert machine.unit.read_text() == newer


@pytest.mark.parametrize(
    ("refused", "told"),
    [
        ("enable-linger", ["Housecall is running", "Run: sudo loginctl enable-linger ada"]),
        ("restart housecall.service", ["did not come up", "its last words"]),
        ("daemon-reload", ["Access denied"]),
    ],
)
def test_a_step_that_fails_is_named(machine, refused, told):
    machine.refuse(refused)
    shown, _ = machine.service("install")
    assert machine.failed
    assert [words for words in told if words not in shown] == []
    machine.refuse()
    assert ("loginctl disable-linger ada" in machine.service("uninstall")[1]) == (refused != "enable-linger")


def test_nothing_is_written_where_it_cannot_work(machine):
    assert "control character" in machine.service("install", "--area", "Den\nExecStartPre=x")[0]
    assert "language" in machine.service("install", "--language", "xx")[0]
    machine.refuse("show-environment")
    assert "without sudo" in machine.service("install")[0]
    (machine.folder / "systemctl").unlink()
    assert "no systemd" in machine.service("install")[0]
    assert not machine.units.exists()


def test_the_variable_with_a_satellites_key_is_carried(monkeypatch):
    monkeypatch.setenv("PUCK_KEY", "secret")
    settings = Settings(satellites=[{"room": "Den", "esphome": "127.0.0.1", "key_variable": "PUCK_KEY"}])
    assert daemon_variables(Options({"broker": None}), settings)["PUCK_KEY"] == "secret"
