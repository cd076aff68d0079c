"""Setting up with Home Assistant and no broker, as a new user would."""

import json
import stat

import pytest

from housecall import paths
from housecall.errors import HousecallError
from housecall.settings.loading import load_settings
from tests.cli.test_init import at_a_terminal
from tests.support.daemon import ask_json_here, housecall_here, run_daemon
from tests.support.processes import free_port, wait_until

TOKEN = "HOUSECALL_HOMEASSISTANT_TOKEN"
QUIET = ("--no-audio", "--no-model")


def test_init_tells_the_address_from_the_token_and_a_daemon_then_runs_with_no_broker(hub):
    with at_a_terminal("--language", "en", *QUIET) as terminal:
        terminal.answer("Which do you have", "Home Assistant")
        terminal.answer("Its address", f"127.0.0.1:{free_port()}")
        terminal.expect("Cannot reach Home Assistant")
        terminal.answer("Try again")
        terminal.answer("Its address", f"{hub.url}/lovelace/0")
        terminal.answer("Paste the token", "wrong")
        terminal.expect("it is wrong, or was revoked")
        terminal.answer("Try again")
        terminal.answer("Paste the token", f" {hub.user_token} ")
        terminal.answer("Which room", "Kitchen")
        terminal.answer("Name them now", "n")
        assert terminal.end() == 0
        assert hub.user_token not in terminal.text + paths.settings_file().read_text()
    settings = load_settings()
    assert (settings.broker, settings.homeassistant.url) == (None, hub.url)
    assert stat.S_IMODE(settings.homeassistant.token_file.stat().st_mode) == 0o600
    with run_daemon("--verbose") as daemon:
        wait_until(lambda: "Online, with" in daemon.output(), 120)
        turn = ask_json_here("turn on the bed light")
        assert (turn["reply"], turn["published"][0]["topic"]) == ("Turned on Bed Light.", "light.turn_on")
        assert "broker" not in daemon.output() and hub.user_token not in daemon.output()


def test_with_no_terminal_init_takes_the_token_from_its_variable_or_writes_nothing(hub):
    refused = housecall_here("init", "--homeassistant", hub.url, *QUIET)
    assert (refused.returncode, TOKEN in refused.stderr, paths.settings_file().exists()) == (1, True, False)
    assert housecall_here("init", "--homeassistant", hub.url, *QUIET, env={TOKEN: hub.user_token}).returncode == 0
    skipped = json.loads(housecall_here("devices", "--skipped", "--json").stdout)
    assert "not exposed" in next(item["reason"] for item in skipped if item["name"] == "Front Garden")


def test_doctor_tells_a_wrong_address_from_a_wrong_token(hub):
    def finding(url, token):
        done = housecall_here("doctor", *QUIET, "--homeassistant", url, env={TOKEN: token})
        assert "broker" not in done.stdout
        return " ".join(done.stdout.split())

    assert "The address is at fault" in finding(f"127.0.0.1:{free_port()}", hub.user_token)
    assert "The address is right" in finding(hub.url, "wrong")
    assert f"connected to {hub.url}" in finding(hub.url, hub.user_token)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" HomeAssistant.local ", "http://homeassistant.local:8123"),
        ("10.0.0.2:80", "http://10.0.0.2:80"),
        ("HTTPS://ha.example/lovelace/0?edit=1", "https://ha.example"),
        ("ws://[fd00::2]:8123/api/websocket", "http://[fd00::2]:8123"),
    ],
)
def test_its_address_is_taken_as_people_write_it(typed, url):
    assert load_settings(flags={"homeassistant": {"url": typed}}).hub_url == url


@pytest.mark.parametrize("typed", ["", "ftp://ha", "http://me:secret@ha", "ha:port", "home assistant"])
def test_a_bad_address_is_named_and_not_repeated(typed):
    with pytest.raises(HousecallError, match=r"homeassistant\.url") as refusal:
        load_settings(flags={"homeassistant": {"url": typed}})
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("saved", [b"ab.cd", b"ab.cd\r\n", b"\xef\xbb\xbfab.cd\n", b"  ab.\ncd \n\n"])
def test_a_token_file_is_read_as_editors_save_it(tmp_path, saved):
    (tmp_path / "token").write_bytes(saved)
    assert (
        load_settings(flags={"homeassistant": {"token_file": str(tmp_path / "token")}}).homeassistant.read_token()
        == "ab.cd"
    )


def test_the_demo_leaves_the_real_home_alone():
    assert load_settings(flags={"demo": True, "homeassistant": {"url": "ha"}}).hub_url is None
