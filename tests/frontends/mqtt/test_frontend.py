import json
import signal

import pytest

from housecall.frontends.local.client import running_daemon
from tests.support.daemon import ask_over_mqtt, housecall, run_daemon
from tests.support.mosquitto import Mosquitto, Spy
from tests.support.ollama import HANG
from tests.support.processes import wait_until


@pytest.fixture
def daemon(broker, spy, obedient, home_file):
    with run_daemon("--broker", broker.address, "--config", home_file) as started:
        assert spy.wait_for("housecall/status") == "online"
        yield started


def test_a_turn_commands_then_leaves_idle_then_replies(daemon, spy):
    del spy.messages[:]
    reply = ask_over_mqtt(spy, "turn off the light", area="Pantry")
    spy.wait_for("housecall/state", 2)
    assert (reply["text"], reply["route"]) == ("Turned off Pantry light.", "rules")
    seen = [message.topic for message in spy.messages if message.topic not in ("housecall/ask", "home/pantry")]
    assert seen == ["home/pantry/set", "housecall/state", "housecall/reply", "housecall/state"]
    assert spy.payloads("housecall/state") == ["thinking", "idle"]


def test_plain_text_is_a_request_and_commands_are_not_retained(daemon, broker, spy):
    spy.publish("housecall/ask", "turn off the light\r\n")
    assert json.loads(spy.wait_for("housecall/reply"))["id"] is None
    latecomer = Spy(broker.port)
    latecomer.publish("marker", "x")
    latecomer.wait_for("marker")
    latecomer.close()
    assert (latecomer.payloads("home/+/set"), latecomer.payloads("housecall/status")) == ([], ["online"])


def test_a_retained_request_is_ignored(broker, spy, obedient, home_file):
    spy.publish("housecall/ask", "turn off the light", retain=True)
    with run_daemon("--broker", broker.address, "--config", home_file):
        spy.wait_for("housecall/status")
        ask_over_mqtt(spy, "is the light on")
    assert obedient.commands() == []
    assert len(spy.payloads("housecall/reply")) == 1


def test_each_bad_request_costs_one_log_line_and_gets_one_reply(daemon, spy, obedient):
    bad = [b"\xff\xfe", '{"id": 7, "text": 5}', '{"text": "turn off the light"', "[" * 50_000, "x" * 5_000_000, "{}"]
    for payload in bad:
        spy.publish("housecall/ask", payload)
    assert ask_over_mqtt(spy, "turn off the light")["text"] == "Turned off Ceiling light."
    assert [json.loads(reply)["id"] for reply in spy.payloads("housecall/reply")[:-1]] == [None, 7, *[None] * 4]
    assert daemon.output().count("was refused") == len(bad)
    assert len(obedient.commands()) == 1


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 0), (signal.SIGKILL, -signal.SIGKILL)])
def test_it_is_offline_however_it_ends(daemon, spy, number, status):
    daemon.process.send_signal(number)
    assert daemon.process.wait(30) == status
    assert spy.wait_for("housecall/status", 2) == "offline"
    assert "Traceback" not in daemon.output()


def test_a_name_and_a_prefix_move_the_topics(broker, spy):
    env = {"HOUSECALL_NAME": "hall", "HOUSECALL_PREFIX": "voice"}
    with run_daemon("--broker", broker.address, "--no-audio", "--no-model", env=env):
        assert spy.wait_for("voice/rooms/hall/status") == "online"
        spy.publish("voice/ask", "never mind")
        assert json.loads(spy.wait_for("voice/reply"))["text"] == "Okay."
    assert spy.payloads("voice/rooms/hall/state")[0] == "idle"
    assert spy.payloads("housecall/#") == []


def test_it_outlives_the_broker_and_never_sends_a_failed_command_later(daemon, broker, spy, obedient):
    broker.stop()
    done = housecall("ask", "--json", "turn off the light")
    failed = json.loads(done.stdout)
    assert (done.returncode, "broker" in failed["reply"], failed["published"]) == (1, True, [])
    broker.start()
    wait_until(lambda: spy.payloads("housecall/status").count("online") == 2)
    assert ask_over_mqtt(spy, "turn off the pantry light")["text"] == "Turned off Pantry light."
    assert obedient.commands("ceiling") == []
    assert "Cannot reach the MQTT broker" in daemon.output()


def test_a_refused_password_is_the_cause_in_the_log_and_the_reply(tmp_path):
    with (
        Mosquitto(tmp_path, "allow_anonymous false") as broker,
        run_daemon("--broker", f"mqtt://me:hunter2@{broker.address}", "--no-audio", "--no-model") as daemon,
    ):
        wait_until(lambda: "refused the login" in daemon.output() and running_daemon(None))
        assert "password" in housecall("ask", "turn off the light").stdout
        assert daemon.process.poll() is None
        assert "hunter2" not in daemon.output()


def test_a_turn_that_sigterm_cuts_short_still_gets_its_reply(broker, spy, fake_ollama):
    fake_ollama.on_chat = [HANG]
    with run_daemon("--broker", broker.address, "--no-audio") as daemon:
        spy.wait_for("housecall/status")
        spy.publish("housecall/ask", '{"id": 1.5, "text": "why is the sky blue"}')
        wait_until(lambda: fake_ollama.chats)
        daemon.process.terminate()
        reply = json.loads(spy.wait_for("housecall/reply"))
    assert (reply["id"], reply["text"]) == (1.5, "I was stopped before I could finish.")
