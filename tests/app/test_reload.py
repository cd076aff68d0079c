"""SIGHUP, to a real daemon."""

import json
import os
import pty
import signal
import socket
import sys
import time
from contextlib import suppress

import psutil
import pytest

from housecall.frontends.local.client import ask_daemon
from tests.support.daemon import COMMAND, ask_over_mqtt, run_daemon
from tests.support.processes import running, wait_until

COUNTER = '''
import gc, housecall

@housecall.function(phrases=["count the lives"])
def count(home: housecall.Handle) -> str:
    """Counts the assistants in memory."""
    gc.unfreeze()
    return f"{sum(type(each).__name__ == 'Assistant' for each in gc.get_objects())} alive"
'''
ROUTINE = '[[routines]]\nphrases = ["{}"]\nsteps = [{}]\n'


class Reloaded:
    def __init__(self, daemon, manager, spy, file):
        self.daemon, self.manager, self.spy, self.file = daemon, manager, spy, file
        self.first = file.read_text()
        self.told_until("READY=1")

    def told_until(self, last):
        told = []
        while last not in told:
            told += self.manager.recv(4096).decode().splitlines()
        return told

    def reload(self, top="", end=""):
        """The status that systemd was last shown."""
        self.file.write_text(f"{top}\n{self.first}\n{end}")
        self.daemon.process.send_signal(signal.SIGHUP)
        self.told_until("RELOADING=1")
        told = self.told_until("READY=1")
        wait_until(lambda: ask_daemon(None, {"describe": True}) or "name" in top)
        return [line for line in told if line.startswith("STATUS=")][-1:]

    def say(self, text):
        return ask_daemon(None, {"ask": text, "area": None})["reply"]

    def lives(self):
        return self.spy.payloads("housecall/status").count("offline") + 1


@pytest.fixture
def service(broker, spy, obedient, home_file, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0housecall-test-{broker.port}")
        manager.settimeout(60)
        env = {"NOTIFY_SOCKET": f"@housecall-test-{broker.port}", "WATCHDOG_USEC": "2000000"}
        with run_daemon("--broker", broker.address, "--config", home_file, "--area", "Pantry", env=env) as daemon:
            yield Reloaded(daemon, manager, spy, home_file)
            assert "Traceback" not in daemon.output()


def test_new_settings_come_into_force_and_nothing_is_lost_or_left_behind(service, spy, tmp_path):
    service.say("set a timer for three hours")
    spy.wait_for("housecall/status")
    spy.publish("housecall/mute", "ON")
    wait_until(lambda: "ON" in spy.payloads("housecall/muted"))
    (tmp_path / "own.py").write_text(COUNTER)
    own, process, used = 'python_functions = ["own.py"]', psutil.Process(service.daemon.process.pid), []
    for word in ("lemon", "melon", "mango", "peach"):
        service.reload(own, ROUTINE.format(f"{word} time", '"turn off the light"'))
        assert service.say(f"{word} time") == "Turned off Pantry light."  # by --area, and not the file's Lounge
        used.append(process.num_fds())
    wait_until(lambda: time.sleep(0.5) or service.say("count the lives").startswith("1 alive"))
    wait_until(lambda: process.num_fds() <= used[0])
    timers = ask_daemon(None, {"service": "schedules", "request": {}})["response"]["schedules"]
    assert [timer["kind"] for timer in timers] == ["timer"]
    assert spy.payloads("housecall/muted")[-1] == "ON"
    service.told_until("WATCHDOG=1")

    (tmp_path / "own.py").write_text(COUNTER.replace("alive", "living"))
    service.reload(own, ROUTINE.format("peach time", '"turn off the light"'))
    assert "living" in service.say("count the lives")
    service.reload('name = "hall"')
    assert spy.wait_for("housecall/rooms/hall/status") == "online"
    assert spy.payloads("housecall/rooms/hall/muted")[-1] == "ON"


def test_bad_or_unchanged_settings_leave_the_old_ones_in_force(service, spy, tmp_path):
    (tmp_path / "bad.py").write_text("1 / 0")
    spy.wait_for("housecall/status")
    service.reload()
    for cause, top, end in (
        ("not valid TOML", "area = ", ""),
        ("The nearest is language", 'langauge = "zh"', ""),
        ("ZeroDivisionError", 'python_functions = ["bad.py"]', ""),
        ("lock_door takes", "", ROUTINE.format("take off", '{ call = "lock_door", arguments.up = 1 }')),
    ):
        (status,) = service.reload(top, end)
        assert cause in status
        assert cause in service.daemon.output()
        wait_until(lambda: cause in json.loads(spy.payloads("housecall/health")[-1])["faults"].get("settings", ""))  # noqa: B023
    assert service.lives() == 1

    clash = '[[functions]]\nname = "set_volume"\ndescription = "Mine."\ntopic = "mine"\npayload = "x"'
    (status,) = service.reload(end=clash)  # shows only once the parts are put together
    assert "set_volume is built in" in status
    wait_until(lambda: spy.payloads("housecall/status").count("online") == 2)
    assert ask_over_mqtt(spy, "turn off the light")["text"] == "Turned off Pantry light."
    assert service.reload() == ["STATUS=All is well."]
    assert service.lives() == 2


def test_at_a_terminal_it_reloads_on_sighup_and_ends_when_that_closes(broker, spy, home_file):
    window, terminal = pty.openpty()
    own_terminal = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    command = [sys.executable, "-c", own_terminal, *COMMAND, "run", "--broker", broker.address, "--config", home_file]
    shown = bytearray()

    def shows(text):
        with suppress(BlockingIOError):
            shown.extend(os.read(window, 65536))
        return text in shown

    with running(command, stdin=terminal) as daemon:
        os.close(terminal)
        os.set_blocking(window, False)
        wait_until(lambda: shows(b"Type a sentence"), 60)
        home_file.write_text(f'language = "zh"\n{home_file.read_text()}')
        daemon.send_signal(signal.SIGHUP)
        wait_until(lambda: shows(b"new settings are in force"))
        os.write(window, "关灯\n".encode())
        assert "OFF" in spy.wait_for("home/ceiling/set")
        os.close(window)
        assert daemon.wait(30) == 0
