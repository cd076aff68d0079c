import json
import stat

import pytest

from housecall import paths
from tests.support.daemon import ask_json, ask_json_here, housecall, housecall_here, run_daemon
from tests.support.processes import wait_until


@pytest.mark.parametrize(
    ("language", "text", "name", "arguments"),
    [
        ("en", "turn off the light", "turn_off_light", {}),
        ("en", "turn on the light to sixty five", "turn_on_light", {"brightness": 65}),
        ("en", "turn left one hundred and thirty five degrees", "turn_left", {"angle": 135}),
        ("en", "open the browser", "open_browser", {}),
        ("zh", "关灯", "turn_off_light", {}),
        ("zh", "开灯，亮度八十", "turn_on_light", {"brightness": 80}),
        ("zh", "左转22.5度", "turn_left", {"angle": 22.5}),
        ("zh", "打开浏览器", "open_browser", {}),
    ],
)
def test_the_demo_works_by_rules(language, text, name, arguments):
    turn = ask_json_here("--demo", "--no-model", "--language", language, text)
    assert (turn["route"], turn["calls"]) == ("rules", [{"name": name, "arguments": arguments}])
    assert turn["published"]


def test_the_demo_shows_each_typed_turn():
    done = housecall("run", "--demo", "--no-model", "--no-audio", input="turn on the light to sixty\n")
    assert (done.returncode, done.stderr) == (0, "")
    labels = [line.split()[0] for line in done.stdout.splitlines()[-12:] if line[:1].strip()]
    assert list(dict.fromkeys(labels))[-5:] == ["heard", "call", "sent", "device", "reply"]
    assert "turn_on_light(brightness=60)" in done.stdout


def test_on_a_desktop_the_real_browser_opens_with_no_set_up(tmp_path, broker):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {tmp_path}/opened\n')
    browser.chmod(0o755)
    env = {"DISPLAY": ":none", "BROWSER": str(browser), "HOUSECALL_BROWSER__SITES__NEWS": "http://127.0.0.1/news"}
    for home in (["--demo"], ["--broker", broker.address]):
        assert ask_json_here(*home, "--no-model", "open the news", env=env)["reply"].startswith("Opened the browser")
    assert (tmp_path / "opened").read_text().split() == ["http://127.0.0.1/news"] * 2


def test_ask_reaches_a_running_daemon_and_keeps_its_conversation(broker, spy, obedient, home_file):
    with run_daemon("--broker", broker.address, "--config", home_file):
        spy.wait_for("housecall/status")
        assert stat.S_IMODE((paths.state_folder() / "socket").stat().st_mode) == 0o600
        assert housecall("ask", "unlock the side door").stdout == "Shall I unlock Side door?\n"
        assert ask_json("yes")["published"] == [{"topic": "home/door/set", "payload": "UNLOCK"}]
    assert not (paths.state_folder() / "socket").exists()


def test_ask_in_its_own_process_leaves_no_status(broker, spy, obedient, home_file):
    turn = ask_json_here("--broker", broker.address, "--config", home_file, "turn right ninety degrees")
    assert turn["published"] == [{"topic": "home/camera/set", "payload": spy.wait_for("home/camera/set")}]
    assert spy.payloads("housecall/#") == []


def test_explain_shows_the_way_from_words_to_messages():
    shown = housecall_here("ask", "--demo", "--no-model", "--explain", "turn off the light").stdout.splitlines()
    assert shown.index("route: rules") > 0
    assert "call: turn_off_light {}" in shown


def test_devices_shows_the_home_as_a_table_and_as_json(broker, obedient, home_file):
    options = ["devices", "--broker", broker.address, "--config", home_file]
    rows = {row["name"]: row for row in json.loads(housecall_here(*options, "--json").stdout)}
    assert rows["Ceiling light"]["state"] == {"power": True, "brightness": 50}
    assert (rows["Freezer"]["room"], rows["Freezer"]["abilities"]) == ("Pantry", ["power"])
    table = housecall(*options, env={"COLUMNS": "150"}).stdout.splitlines()
    assert "unknown" in next(line for line in table if "Freezer" in line)


@pytest.mark.parametrize("command", [["run"], ["ask", "hello"], ["devices"], ["setup"]])
def test_bad_settings_end_any_command_with_one_line(tmp_path, command):
    (path := tmp_path / "bad.toml").write_text('aera = "Hall"')
    done = housecall(*command, "--demo", "--config", path)
    assert (done.returncode, done.stderr) == (1, f"{path}: aera: there is no such setting. The nearest is area.\n")


def test_a_file_about_another_home_does_not_go_to_the_running_daemon(broker, spy, obedient, home_file):
    home_file.write_text(f'broker = "{broker.address}"\n{home_file.read_text()}')
    with run_daemon("--demo", "--no-audio", "--no-model") as demo:
        wait_until(lambda: "Type a sentence" in demo.output())
        assert (
            housecall_here("ask", "--config", home_file, "turn off the light").stdout == "Turned off Ceiling light.\n"
        )
        assert "demo" in housecall("ask", "turn off the light").stderr
    assert len(obedient.commands()) == 1


def test_doctor_names_a_room_that_has_no_device():
    env = {"HOUSECALL_FLOORS": '{"Upstairs": ["Bedroom", "Bathrom"]}'}
    findings = json.loads(housecall_here("doctor", "--demo", "--no-audio", "--no-model", "--json", env=env).stdout)
    (failed,) = [finding for finding in findings if not finding["ok"]]
    assert (failed["check"], "Bathrom" in failed["detail"]) == ("rooms", True)
