"""Faults forced on a real daemon. After each, its health is true and the next command works."""

import itertools
import json
import os
import shlex
import signal
import socket
import subprocess
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.daemon import COMMAND, ask_json, ask_over_mqtt, run_daemon
from tests.support.faults import Cable, frozen, latest, ten_times_slower
from tests.support.mosquitto import Spy
from tests.support.ollama import HANG, HANG_UP, says, text_line
from tests.support.processes import running, wait_until

WITH_CHAT = {"HOUSECALL_CHAT__ENABLED": "true"}


@pytest.fixture
def start(broker, spy, obedient, home_file):
    @contextmanager
    def started(address=broker.address, **options):
        with run_daemon("--broker", address, "--config", home_file, **options) as daemon:
            spy.wait_for("housecall/status", timeout=120)
            yield daemon
            assert "Traceback" not in daemon.output()

    return started


@pytest.fixture
def systemd_status(tmp_path, monkeypatch, own_surroundings):
    """A function that returns the last STATUS= that systemd would show."""
    name, lines = f"housecall-test-{os.getpid()}-{tmp_path.name}", [""]

    def status():
        try:
            while True:
                lines.extend(line for line in listener.recv(4096).decode().splitlines() if line.startswith("STATUS="))
        except BlockingIOError:
            return lines[-1]

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as listener:
        listener.bind(f"\0{name}")
        monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
        yield status


def faults(spy):
    health = json.loads(latest(spy, "housecall/health"))
    assert health["ok"] == (not health["faults"])
    return health["faults"]


def a_command_works(spy):
    return ask_over_mqtt(spy, "turn off the pantry light")["text"] == "Turned off Pantry light."


def replies_by_id(spy):
    return Counter(json.loads(reply)["id"] for reply in spy.payloads("housecall/reply"))


def test_a_broker_that_comes_late_or_restarts_is_a_fault_only_meanwhile(
    broker, spy, obedient, home_file, systemd_status
):
    broker.stop()
    with run_daemon("--broker", broker.address, "--config", home_file) as daemon:
        for _ in ("late", "restarted"):
            wait_until(lambda: "broker: Cannot reach the MQTT broker" in systemd_status(), 120)
            spy.messages.clear()
            broker.start()
            assert spy.wait_for("housecall/status") == "online"
            assert (faults(spy), systemd_status(), a_command_works(spy)) == ({}, "STATUS=All is well.", True)
            broker.stop()
        assert "Traceback" not in daemon.output()


def test_silently_dropped_packets_are_noticed_with_nobody_asking(start, broker, spy, obedient, systemd_status):
    with Cable(broker.port) as cable, start(cable.address) as daemon:
        with cable.unplugged():
            spy.publish("housecall/ask", "turn off the ceiling light")
            wait_until(lambda: "stopped answering" in systemd_status(), 60)
            spy.messages.clear()
        wait_until(lambda: latest(spy, "housecall/status") == "online")
        assert (a_command_works(spy), faults(spy), obedient.commands("ceiling")) == (True, {}, [])
        assert "stopped answering" in daemon.output()


def test_the_late_will_of_an_earlier_run_is_put_right(start, spy):
    with start():
        spy.publish("housecall/status", "offline", retain=True)
        assert a_command_works(spy)
        assert spy.payloads("housecall/status") == ["online", "offline", "online"]


def test_ollama_late_dying_endless_and_hanging(start, spy, fake_ollama):
    def chat(reply):
        fake_ollama.on_chat = reply
        return ask_over_mqtt(spy, "why is the sky blue")["text"]

    def dying():
        yield text_line("Light scatters. And")
        fake_ollama.stop()
        yield HANG_UP

    fake_ollama.stop()
    with start(env=WITH_CHAT | {"HOUSECALL_CHAT__TIMEOUT": "3"}) as daemon:
        assert "nothing answers" in wait_until(lambda: faults(spy))["chat"]
        assert a_command_works(spy)
        time.sleep(1.2)  # for a second look at it
        assert daemon.output().count("nothing answers") == 1
        fake_ollama.start()
        wait_until(lambda: not faults(spy))
        assert any(body.get("messages") for _, body in fake_ollama.requests), "it was not warmed up"

        assert chat(dying()).startswith("Light scatters. ")
        assert "nothing answers" in wait_until(lambda: faults(spy))["chat"]
        fake_ollama.start()
        wait_until(lambda: not faults(spy))

        assert "on and on" not in chat(itertools.repeat(text_line("on and on " * 20)))[1000:]
        assert fake_ollama.abandoned.wait(30)

        fake_ollama.has(["completion"])  # so that it passes a check, as Ollama does when only its runner hangs
        fake_ollama.on_load = [HANG]
        chat([HANG])
        assert "3 seconds" in wait_until(lambda: faults(spy))["chat"]
        assert (chat(says("It scatters.")), a_command_works(spy)) == ("It scatters.", True)


def test_a_chat_that_hangs_delays_no_light_from_another_conversation(start, spy, fake_ollama):
    fake_ollama.on_chat = [HANG]
    with start(env=WITH_CHAT | {"HOUSECALL_CHAT__TIMEOUT": "300"}):
        spy.publish("housecall/ask", json.dumps({"id": "chat", "text": "why is the sky blue", "conversation": "a"}))
        wait_until(lambda: fake_ollama.chats)
        assert ask_over_mqtt(spy, "turn off the light", conversation="b")["text"] == "Turned off Ceiling light."
        assert "chat" not in replies_by_id(spy)


def test_a_thousand_requests_at_once_get_one_reply_each_and_it_tells_what_went_out(start, spy, obedient):
    with start() as daemon:
        with frozen(daemon.process):
            for number in range(1000):
                request = {"id": number, "text": "turn off the light", "conversation": number % 50 or None}
                spy.client.publish("housecall/ask", json.dumps(request))
            spy.publish("all/sent", "")
        wait_until(lambda: sum(message.topic == "housecall/reply" for message in spy.messages) >= 1000, 120)
        assert a_command_works(spy)
        told = sum(len(json.loads(reply)["published"]) for reply in spy.payloads("housecall/reply"))
        assert (set(replies_by_id(spy).values()), len(obedient.commands())) == ({1}, told)
        assert spy.payloads("housecall/status") == ["online"]


def test_a_machine_that_is_slow_or_stands_still_keeps_its_broker_and_tells_the_truth(start, spy, obedient):
    with start() as daemon:
        with ten_times_slower(daemon.process):
            assert all(a_command_works(spy) for _ in range(5))
        obedient.silent.add("ceiling")
        spy.publish("housecall/ask", "turn off the light")
        spy.wait_for("home/ceiling/set")
        with frozen(daemon.process):
            spy.publish("home/ceiling", '{"state": "OFF"}')
            time.sleep(2)  # longer than it waits for the broker and for a device
        assert json.loads(spy.wait_for("housecall/reply", 6))["text"] == "Turned off Ceiling light."
        assert spy.payloads("housecall/status") == ["online"]


def test_a_full_disk_is_a_fault_that_stops_neither_commands_nor_mute(broker, spy, obedient, home_file, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    private_mounts, mount = ["unshare", "--map-root-user", "--mount"], ["mount", "-t", "tmpfs", "-o", "size=2m", "x"]
    if subprocess.run([*private_mounts, *mount, disk], capture_output=True).returncode:
        pytest.skip("this system lets no user mount a small disk")
    run = [*COMMAND, "run", "--broker", broker.address, "--config", str(home_file)]
    script = f"{shlex.join([*mount, str(disk)])}; cat /dev/zero > $XDG_STATE_HOME/filler; exec {shlex.join(run)}"
    with running([*private_mounts, "sh", "-c", script], env=os.environ | {"XDG_STATE_HOME": str(disk)}) as daemon:
        spy.wait_for("housecall/status", timeout=120)
        assert "is full" in faults(spy)["storage"]
        spy.publish("housecall/mute", "ON")
        assert (a_command_works(spy), latest(spy, "housecall/muted")) == (True, "ON")
        Path(f"/proc/{daemon.pid}/root{disk}/filler").unlink()
        wait_until(lambda: not faults(spy))


def test_sigterm_in_a_flood_leaves_no_request_half_served(start, spy, obedient):
    with start() as daemon:
        for number in range(300):
            spy.client.publish("housecall/ask", json.dumps({"id": number, "text": "turn off the light"}))
        spy.wait_for("home/ceiling/set")
        daemon.process.terminate()
        assert daemon.process.wait(60) == 0
        spy.wait_for("housecall/status", 2)
    replies = replies_by_id(spy)
    assert replies == Counter(range(len(replies)))
    assert len(obedient.commands()) <= len(replies)
    assert (latest(spy, "housecall/state"), latest(spy, "housecall/health")) == ("idle", "")


def test_a_signal_at_any_moment_leaves_nothing_in_the_way_of_the_next_run(start, broker, spy, home_file):
    began = time.monotonic()
    with start() as daemon:
        start_up = time.monotonic() - began
        spy.publish("housecall/mute", "ON")
        spy.wait_for("housecall/muted", 2)
        daemon.process.kill()
    for share, number in zip((0.3, 0.8, 0.9, 1.0), itertools.cycle((signal.SIGKILL, signal.SIGTERM))):
        with run_daemon("--broker", broker.address, "--config", home_file) as daemon:
            time.sleep(share * start_up)
            daemon.process.send_signal(number)
            assert daemon.process.wait(60) in (0, -number)
            assert "Traceback" not in daemon.output()
    latecomer = Spy(broker.port)
    wait_until(lambda: latest(latecomer, "housecall/status") == "offline")
    latecomer.close()
    spy.messages.clear()
    with start():
        assert latest(spy, "housecall/muted") == "ON"
        assert ask_json("turn off the light")["reply"] == "Turned off Ceiling light."
