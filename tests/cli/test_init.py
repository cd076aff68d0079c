"""`housecall init`: at a real terminal, and with none."""

import json
import logging
import os
import pty
import re
import select
import subprocess
from collections import Counter
from contextlib import contextmanager, suppress

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from paho.mqtt import publish
from typer.testing import CliRunner

from housecall import paths
from housecall.cli.init.answers import Answers, SettingsFile
from housecall.cli.init.devices import show_and_name
from housecall.cli.main import commands
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_daemon
from housecall.settings.loading import load_settings
from tests.support.daemon import COMMAND, housecall_here, run_daemon
from tests.support.mosquitto import Mosquitto
from tests.support.processes import free_port, running, wait_until
from tests.support.pulse import SoundServer, tone
from tests.support.switchboard import feature, zigbee_light, zigbee_node, zigbee_switch

HEX = "0x00158d0001a2b3c4"
NODES = [zigbee_node(HEX, HEX, zigbee_light()), zigbee_node("0x2", "Kitchen Kettle", zigbee_switch())]
PASSWORD = ' p"a\\ss*?密码#'


class Terminal:
    def __init__(self, master, process):
        self.master, self.process = master, process
        self._shown, self._seen = b"", 0

    @property
    def text(self):
        with suppress(OSError):  # the other end has closed
            while select.select([self.master], [], [], 0)[0]:
                self._shown += os.read(self.master, 65536)
        return self._shown.decode(errors="ignore")

    def expect(self, pattern):
        self._seen = wait_until(lambda: re.compile(pattern).search(self.text, self._seen), 120).end()

    def answer(self, question, text=""):
        self.expect(f"{question}[^\n]*: $")
        self.type(f"{text}\n")

    def type(self, keys):
        # Python misses a Ctrl+C that comes between its prompt and its wait for the answer.
        wait_until(lambda: psutil.Process(self.process.pid).status() == psutil.STATUS_SLEEPING)
        os.write(self.master, keys.encode())

    def end(self):
        wait_until(lambda: self.text and self.process.poll() is not None, 120)
        return self.process.returncode


@contextmanager
def at_a_terminal(*arguments, env=None):
    master, slave = pty.openpty()
    # Opened anew by the leader of a session, it becomes that session's terminal, so that Ctrl+C is a signal.
    command = ["sh", "-c", f'exec "$@" <>{os.ttyname(slave)} >&0 2>&0', "sh", *COMMAND, "init", *arguments]
    with running(command, env=os.environ | {"TERM": "dumb"} | (env or {})) as process:
        terminal = Terminal(master, process)
        try:
            yield terminal
        finally:
            print(terminal.text)
            os.close(master)
            os.close(slave)


@pytest.fixture
def init(caplog):
    """The command in this process, with no terminal."""
    caplog.set_level(logging.WARNING)  # and so puts back what the command changes
    return lambda *arguments: CliRunner().invoke(commands, ["init", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def locked(tmp_path):
    """A broker with a login, and two devices."""
    subprocess.run(["mosquitto_passwd", "-c", "-b", tmp_path / "logins", "me", PASSWORD], check=True)
    with Mosquitto(tmp_path, f"allow_anonymous false\npassword_file {tmp_path / 'logins'}") as broker:
        login = {"hostname": "127.0.0.1", "port": broker.port, "auth": {"username": "me", "password": PASSWORD}}
        publish.single("zigbee2mqtt/bridge/devices", json.dumps(NODES), qos=1, retain=True, **login)
        yield broker


def files():
    return sorted(path.name for path in paths.settings_file().parent.glob("*"))


def test_from_the_first_question_to_a_named_light(locked):
    with SoundServer() as sound, at_a_terminal(env=sound.env) as terminal:
        terminal.answer("Which will you speak", "klingon")
        terminal.answer("Which will you speak", "English")
        terminal.answer("Which do you have")
        terminal.answer("Its address", f"127.0.0.1:{free_port()}")
        terminal.answer("Username", "me")
        terminal.answer("Password", "wrong")
        terminal.expect("Cannot reach")
        terminal.answer("Try again")
        terminal.answer("Its address", locked.address)
        terminal.answer("Username")
        terminal.answer("Password")
        terminal.expect("refused the login")
        terminal.answer("Try again")
        terminal.answer("Username")
        terminal.answer("Password", PASSWORD)
        terminal.expect("Found: Kitchen")
        terminal.answer("Which room", "kitchen")

        terminal.answer("Which one", "1")
        terminal.expect(r"\[ {30}\]")
        terminal.type("\n")
        terminal.expect("Next to nothing")
        terminal.answer("Keep this one")
        terminal.answer("Which one", "microphone")
        terminal.expect(r"\[ {30}\]")
        wait_until(lambda: sound.play(tone(440, 0.3), "other") or "#" * 20 in terminal.text)
        terminal.type("\n")
        terminal.answer("Keep this one")
        with sound.recording("other") as played:
            terminal.answer("Which one", "shelf")
            wait_until(lambda: abs(played()).max() > 0.4)  # louder than that tone
        terminal.answer("Keep this one")

        terminal.expect("Kitchen Kettle")
        terminal.answer("Name them now")
        terminal.answer("Blink each", "n")
        terminal.answer("Name", "kitchen kettle")
        terminal.expect("already means Kitchen Kettle")
        terminal.answer("Name", '月亮 "Moon" *?，Den')
        terminal.answer("Lights")
        terminal.expect(r"(?s)housecall setup.*housecall service install")
        assert terminal.end() == 0
        assert "ss*?" not in terminal.text
    settings = load_settings()
    assert (settings.area, settings.broker.address) == ("Kitchen", locked.address)
    assert settings.broker.password.get_secret_value() == PASSWORD
    assert (settings.microphone.device, settings.voice.output) == ("Desk_USB_Microphone", "Shelf_USB_Speaker")
    assert (files(), paths.settings_file().stat().st_mode & 0o777) == (["housecall.toml"], 0o600)
    stored = json.loads((paths.state_folder() / "names.json").read_bytes())["devices"]
    assert list(stored.values()) == [{"name": '月亮 "Moon" *?', "room": "Den"}]


def test_ctrl_c_keeps_the_old_file_and_the_answers_so_far(locked):
    paths.settings_file().parent.mkdir(parents=True)
    paths.settings_file().write_text(own := "# mine\n")
    with at_a_terminal("--no-audio", "--broker", locked.address, "--username", "me") as terminal:
        terminal.answer("Replace it", "y")
        terminal.answer("Which will you speak", "2")
        terminal.answer("Username")
        terminal.answer("Password", PASSWORD)
        terminal.expect("Which room[^\n]*: ")
        terminal.type("\x03")
        assert (terminal.end(), "Traceback" in terminal.text) == (130, False)
    assert paths.settings_file().read_text() == own
    assert SettingsFile(paths.settings_file()).draft.stat().st_mode & 0o777 == 0o600
    with at_a_terminal("--no-audio", "--force") as terminal:
        for question in (
            "Which will you speak",
            "Which do you have",
            "Its address.*127.0.0.1",
            "Username",
            "Password",
            "Which room",
        ):
            terminal.answer(question)
        terminal.expect("Name them now[^\n]*: ")
        terminal.type("\x04")
        assert terminal.end() == 130
    assert (load_settings().language, load_settings().broker.password.get_secret_value()) == ("zh", PASSWORD)
    assert files() == ["housecall.toml", "housecall.toml.old"]


def test_a_running_daemon_blinks_and_takes_the_name_at_once(broker, spy):
    spy.publish("zigbee2mqtt/bridge/devices", json.dumps(NODES), retain=True)
    spy.publish(f"zigbee2mqtt/{HEX}", '{"state": "OFF", "brightness": 9}', retain=True)
    spy.client.message_callback_add(
        "+/+/set", lambda client, _, got: (spy.messages.append(got), client.publish(got.topic[:-4], got.payload))
    )
    paths.settings_file().parent.mkdir(parents=True)
    paths.settings_file().write_text(own := f'broker = "{broker.address}"  # mine\n')
    with run_daemon("--no-audio", "--no-model"), at_a_terminal() as terminal:
        spy.wait_for("housecall/status", timeout=120)
        terminal.answer("Replace it")
        terminal.answer("Name them now")
        terminal.answer("Blink each")
        terminal.answer("Name", "Moon")
        terminal.answer("Room", ".")
        assert terminal.end() == 0
        assert "Moon" in ask_daemon(None, {"describe": True})["vocabulary"]
    assert [json.loads(sent)["state"] for sent in spy.payloads("zigbee2mqtt/+/set")] == ["ON", "OFF"] * 2
    assert paths.settings_file().read_text() == own


def test_seventy_devices_take_a_question_for_each_room(init, broker, spy, monkeypatch):
    meters = [feature("numeric", name, access=1) for name in ("power", "energy")]
    plugs = [f"Plug {letter}" for letter in "ABCDEFGHIJKLMNOPQR"] + ["Fairy lights", HEX]
    lamps = [f"{room}{what}" for room in ("leo_room_", "奶奶房间") for what in ("lamp", "spot", "strip", "orb", "bar")]
    nodes = [zigbee_node(f"0x{n:02}", name, zigbee_switch(), *meters) for n, name in enumerate(plugs)]
    nodes += [zigbee_node(f"0x1{n:02}", name, zigbee_light()) for n, name in enumerate(lamps)]
    spy.publish("zigbee2mqtt/bridge/devices", json.dumps(nodes), retain=True)
    init("--broker", broker.address, "--no-audio", "--no-model")
    answers = ["", "Freezer, Shed", "", "Den 1", "Den: 1 99", "Den: 1-9 19", "Bedroom 2：10，11-18", ""]
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: answers.pop(0))
    show_and_name(load_settings())
    listed = json.loads(housecall_here("devices", "--json").stdout)
    devices = [device for device in listed if device["source"] == "zigbee2mqtt"]
    rooms = {"Shed": 3, "Leo Room": 5, "奶奶房间": 5, "Den": 30, "Bedroom 2": 27}
    assert (answers, Counter(device["room"] for device in devices)) == ([], rooms)
    assert [device["kind"] for device in devices if device["name"] == "Fairy lights"] == ["light"]


def test_options_alone_do_with_stdin_closed(locked):
    options = ["--broker", locked.address, "--username", "me", "--password", PASSWORD, "--area", '客厅 "A"\\*?']
    command = ["sh", "-c", 'exec "$@" <&-', "sh", *COMMAND, "init", *options, "--language", "ZH", "--no-model"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stderr, "Kitchen Kettle" in done.stdout) == (0, "", True)
    settings = load_settings()
    assert (settings.language, settings.area, settings.chat.enabled) == ("zh", '客厅 "A"\\*?', False)


def test_what_fails_with_no_terminal_says_why_and_writes_nothing(init, locked):
    for arguments, reason in [
        ([], "no terminal"),
        (["--broker", locked.address], "refused the login.*--username"),
        (["--broker", f"127.0.0.1:{free_port()}"], "Cannot reach"),
        (["--broker", "http://127.0.0.1"], "HOST:PORT"),
        (["--broker", locked.address, "--password", "x"], "needs a username"),
        (["--broker", locked.address, "--language", "fr"], "'en' or 'zh'"),
        (["--broker", locked.address, "--area", "caf\udce9"], "UTF-8"),
    ]:
        with pytest.raises(HousecallError, match=reason):
            init(*arguments)
    assert files() == []


def test_a_file_is_replaced_only_by_force_and_every_old_one_is_kept(init, broker):
    for area in ("One", "Two", "Three"):
        assert init("--broker", broker.address, "--area", area, "--force").exit_code == 0
    with pytest.raises(HousecallError, match="--force"):
        init("--broker", broker.address)
    assert [load_settings(paths.settings_file().with_name(name)).area for name in files()] == ["Three", "One", "Two"]


def test_a_password_in_the_environment_is_tried_but_not_written(init, locked, monkeypatch, tmp_path):
    monkeypatch.setenv("HOUSECALL_BROKER__PASSWORD", PASSWORD)
    done = init("--broker", f"mqtt://me@{locked.address}", "--config", file := tmp_path / "new folder" / "a.toml")
    assert f"setup --config '{file}'" in done.stdout
    assert ('username = "me"' in file.read_text(), "密码" in file.read_text()) == (True, False)


def test_a_microphone_that_is_not_there_is_refused_with_those_that_are(init, broker, sound):
    with pytest.raises(HousecallError, match="Desk_USB_Microphone"):
        init("--broker", broker.address, "--microphone", "absent")
    assert files() == []


@given(st.text(min_size=1), st.text(min_size=1))
def test_any_text_survives_the_file(username, password):
    broker = Answers(broker="broker.invalid", username=username, password=password).settings().broker
    assert (broker.username, broker.password.get_secret_value()) == (username, password)


def test_a_broker_with_its_own_certificate_asks_for_it(tmp_path):
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=broker"
    request += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    options = f"allow_anonymous true\ncertfile {tmp_path}/cert.pem\nkeyfile {tmp_path}/key.pem"
    with Mosquitto(tmp_path, options) as broker:
        address = f"mqtts://{broker.address}"
        with at_a_terminal("--no-audio", "--language", "en", "--area", "Den", "--broker", address) as terminal:
            terminal.expect("certificate verify failed")
            terminal.answer("Try again")
            terminal.answer("Its address")
            terminal.answer("CA certificate", "absent.pem")
            terminal.expect("there is no file")
            terminal.answer("Its address")
            terminal.answer("CA certificate", os.path.relpath(tmp_path / "cert.pem"))
            terminal.expect("None yet")
            assert terminal.end() == 0
    assert load_settings().broker.ca_file == (tmp_path / "cert.pem").resolve()


def test_the_file_turns_the_page_on_for_this_machine_only():
    web = Answers().settings().web
    assert (web.port, web.host) == (8470, "127.0.0.1")
