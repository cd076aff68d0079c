"""The real daemon, on a real broker, by the real clock."""

import json
import os
import pty
import subprocess
import time

from housecall import paths
from housecall.store.schedules import Entry, ScheduleStore
from tests.support.daemon import COMMAND, ask_over_mqtt, housecall, housecall_here, run_daemon
from tests.support.processes import wait_until


def store_alarms(count):
    paths.state_folder().mkdir(parents=True)
    due = time.time() + 86400
    alarms = {n: Entry(id=n, kind="alarm", label=f"a{n}", rule="in 86400s", due=due) for n in range(1, count + 1)}
    ScheduleStore(paths.schedules_file(None)).save(alarms, {})


def at_a_terminal(*args, typed=""):
    ours, theirs = pty.openpty()
    try:
        os.write(ours, typed.encode())
        subprocess.run([*COMMAND, *args], stdin=theirs, stdout=theirs, stderr=theirs, timeout=120)
        os.write(theirs, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(ours, 4096)
        return shown.decode()
    finally:
        os.close(ours)
        os.close(theirs)


def test_an_unconfirmed_shut_off_is_in_health_and_only_a_person_is_told(broker, spy, obedient, home_file):
    def fault():
        shown = [json.loads(payload) for payload in spy.payloads("housecall/health") if payload]
        return shown and shown[-1]["faults"].get("schedules")

    spy.publish("home/attic/available", "offline", retain=True)
    with run_daemon("--config", home_file, "--broker", broker.address):
        spy.wait_for("housecall/status", timeout=120)
        ask_over_mqtt(spy, "turn on the attic light for one second")
        assert "no confirmation from Attic light" in wait_until(fault)
        assert "confirm" not in ask_over_mqtt(spy, "what time is it")["text"]
        assert "confirm" not in housecall_here("ask", "what time is it").stdout
        assert "Attic light did not confirm" in housecall_here("schedules").stdout
        assert "Attic light did not confirm" in at_a_terminal("ask", "what time is it")
        assert json.loads(housecall_here("schedules", "--json").stdout)["missed"] == []
        spy.publish("home/attic/available", "online", retain=True)
        wait_until(lambda: not fault())
        assert obedient.commands() == ['{"state": "OFF"}']
        assert "was late, but is done" in at_a_terminal("schedules")
        assert housecall_here("schedules").stdout == "Nothing is scheduled.\n"


def test_at_a_terminal_cancelling_several_names_them_and_asks():
    store_alarms(2)
    assert "Shall I cancel the a1 alarm" in at_a_terminal("schedules", "--cancel-all", typed="n\n")
    assert "Cancelled the a1 alarm" in at_a_terminal("schedules", "--cancel-all", typed="y\n")


def test_a_delayed_command_runs_once_and_on_time_across_a_sigkill(broker, spy, obedient, home_file):
    store_alarms(1000)
    options = ("--config", home_file, "--broker", broker.address)
    started = time.monotonic()
    with run_daemon(*options) as daemon:
        spy.wait_for("housecall/status", timeout=120)
        delay = round(2 * (time.monotonic() - started)) + 2  # time enough to start again, however busy the machine
        asked = time.monotonic()
        reply = ask_over_mqtt(spy, f"turn off the pantry light in {delay} seconds")
        answered = time.monotonic()
        daemon.process.kill()
    assert [call["name"] for call in reply["calls"]] == ["schedule"]
    assert not obedient.commands()
    with run_daemon(*options) as daemon:
        wait_until(lambda: any("schedule-1001" in one for one in spy.payloads("housecall/reply")), timeout=delay + 120)
        daemon.process.kill()
    sent = next(message.timestamp for message in spy.messages if message.topic == "home/pantry/set")
    assert asked + delay <= sent <= answered + delay + 2
    with run_daemon(*options):
        wait_until(lambda: spy.payloads("housecall/status").count("online") == 3, timeout=120)
        assert "no scheduled commands" in ask_over_mqtt(spy, "list my scheduled commands")["text"]
    assert obedient.commands() == ['{"state": "OFF"}']


def test_the_command_line_lists_changes_and_cancels_with_a_daemon_and_without(broker, spy, home_file):
    store_alarms(2)
    with run_daemon("--config", home_file, "--broker", broker.address):
        spy.wait_for("housecall/status", timeout=120)
        changed = json.loads(
            housecall_here("schedules", "--change", 2, "--to", "every sunday at 7:30 pm", "--json").stdout
        )
        assert {one["id"]: one["when"] for one in changed["schedules"]} == {1: "in 86400s", 2: "sun 19:30"}
        unknown = housecall_here("schedules", "--cancel", 1, "--cancel", 7)
        assert (unknown.returncode, unknown.stderr) == (
            1,
            "There is no schedule 7. `housecall schedules` lists them.\n",
        )
    assert housecall_here("schedules", "--cancel", 1).stdout.startswith("Cancelled the a1 alarm")
    listed = housecall("schedules")
    assert listed.stdout == "   2  The a2 alarm rings every Sunday at 7:30 PM.\n"
    assert "No daemon is running" in listed.stderr
