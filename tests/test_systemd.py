import asyncio
import configparser
import os
import socket
import subprocess
import uuid
from pathlib import Path

import pytest

from housecall import systemd
from tests.support.daemon import COMMAND
from tests.support.processes import free_port, running

UNITS = Path(__file__).parents[1] / "systemd"


@pytest.fixture
def manager(monkeypatch, own_surroundings):
    """The socket on which systemd would listen."""
    name = f"housecall-test-{uuid.uuid4().hex}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"\0{name}")
        listener.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
        monkeypatch.setenv("WATCHDOG_USEC", "40000")
        monkeypatch.delenv("WATCHDOG_PID", raising=False)
        yield listener


def received(manager):
    manager.setblocking(False)
    messages = []
    while True:
        try:
            messages.append(manager.recv(256))
        except BlockingIOError:
            return messages


def wait_for(manager, line):
    while line not in manager.recv(256).splitlines():
        pass


@pytest.mark.parametrize("unit", sorted(UNITS.iterdir()), ids=lambda unit: unit.name)
def test_systemd_finds_no_fault_in_a_unit(unit, tmp_path):
    scope = "--system" if unit.stem.endswith("-system") else "--user"
    command = ["systemd-analyze", scope, "verify", "--man=no", unit]
    done = subprocess.run(command, env=os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert unit.name not in done.stderr  # a misspelt key is only a warning


@pytest.mark.parametrize("name", ["housecall", "housecall-system", "housecall-browser"])
def test_a_unit_waits_for_readiness_watches_and_restarts(name):
    unit = configparser.RawConfigParser(strict=False)
    unit.read(UNITS / f"{name}.service")
    assert (unit["Service"]["Type"], unit["Service"]["Restart"]) == ("notify", "on-failure")
    assert int(unit["Service"]["WatchdogSec"]) > 0


@pytest.mark.parametrize("command", [["run", "--no-audio", "--no-model"], ["browser"]], ids=["daemon", "agent"])
@pytest.mark.parametrize("broker_is_up", [True, False], ids=["broker up", "broker down"])
def test_a_service_reports_its_life_and_stops_cleanly(manager, broker, command, broker_is_up):
    address = f"127.0.0.1:{broker.port if broker_is_up else free_port()}"
    environment = os.environ | {"WATCHDOG_USEC": "1000000"} | ({"DISPLAY": ":none"} if "browser" in command else {})
    with running([*COMMAND, *command, "--broker", address], env=environment) as service:
        for line in (b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"):
            wait_for(manager, line)
        service.terminate()
        wait_for(manager, b"STOPPING=1")
        assert service.wait(30) == 0


async def test_the_watchdog_is_fed_only_at_healthy_moments(manager):
    health = [True, False, False, True, False]
    fed_before_each_look = []
    finished = asyncio.Event()

    def is_healthy():
        fed_before_each_look.append(received(manager))
        if not health:
            finished.set()
        return bool(health) and health.pop(0)

    feeding = asyncio.create_task(systemd.keep_watchdog(is_healthy))
    await finished.wait()
    feeding.cancel()
    assert fed_before_each_look[:6] == [[], [b"WATCHDOG=1"], [], [], [b"WATCHDOG=1"], []]


async def test_another_process_s_watchdog_is_left_alone(manager, monkeypatch):
    monkeypatch.setenv("WATCHDOG_PID", str(os.getppid()))
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(systemd.keep_watchdog(lambda: True), 0.1)
    assert received(manager) == []


def test_a_socket_that_is_gone_costs_a_log_line(monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "gone"))
    systemd.notify("READY=1")
    assert "READY=1" in caplog.text
