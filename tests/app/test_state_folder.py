"""The state folder is its owner's alone, and one daemon's. Health tells what in it cannot be used."""

import json
import signal

import pytest

from housecall import paths
from housecall.frontends.local.client import connect, running_daemon, socket_path
from housecall.store.phrases import PhraseStore
from housecall.store.volume import VolumeStore
from tests.support.daemon import ask_over_mqtt, housecall, run_daemon
from tests.support.faults import latest
from tests.support.processes import wait_until


@pytest.fixture
def options(broker, home_file):
    return "--broker", broker.address, "--config", home_file


def faults(spy, topic="housecall/health"):
    health = json.loads(wait_until(lambda: latest(spy, topic), 120))
    assert health["ok"] == (not health["faults"])
    return health["faults"]


def open_to_others():
    root = paths.state_folder()
    return [path.name for path in (root, *root.rglob("*")) if path.suffix != ".lock" and path.stat().st_mode & 0o077]


def test_a_named_daemon_closes_what_was_open_and_logs_no_sentence(spy, obedient, options):
    paths.state_folder("den").mkdir(parents=True)
    paths.volume_file(paths.state_folder("den")).write_text('{"version": 1, "percent": 40}')
    with run_daemon(*options, env={"HOUSECALL_NAME": "den"}, umask=0o022) as daemon:
        spy.wait_for("housecall/rooms/den/status", timeout=120)
        assert "the dentist" in ask_over_mqtt(spy, "remind me in ten minutes to call the dentist")["text"]
        assert paths.schedules_file("den").exists()
        assert (open_to_others(), "dentist" in daemon.output()) == ([], False)
        paths.state_folder("den").chmod(0o755)
        wait_until(lambda: "Other users" in faults(spy, "housecall/rooms/den/health").get("storage", ""))


def test_a_command_that_stores_with_no_daemon_closes_it_too():
    paths.state_folder().mkdir(parents=True)
    paths.state_folder().chmod(0o755)
    VolumeStore(paths.volume_file(paths.state_folder("den") / "demo")).save(50)
    assert open_to_others() == []


def test_damaged_stores_and_an_offline_bridge_are_faults(spy, obedient, options):
    (folder := paths.state_folder()).mkdir(parents=True)
    small = ["lists.json", "names.json", "page-token.json", "phrases.json", "satellite-keys.json", "volume.json"]
    for name in (*small, "history.db", "schedules.db"):
        (folder / name).write_text("damaged " * 100)
    spy.publish("zigbee2mqtt/bridge/state", '{"state": "offline"}', retain=True)
    with run_daemon(*options, "--verbose") as daemon:
        wait_until(lambda: {"devices", "history", "schedules", "storage"} <= faults(spy).keys())
        assert [name for name in small if name in faults(spy)["storage"]] == small
        for name in small:
            (folder / name).unlink()
        spy.publish("zigbee2mqtt/bridge/state", '{"state": "online"}', retain=True)
        wait_until(lambda: faults(spy).keys() == {"history", "schedules"})
        ask_over_mqtt(spy, "turn off the pantry light")
        wait_until(lambda: "Heard 'turn off the pantry light'" in daemon.output())


@pytest.mark.parametrize(("kind", "value"), [(PhraseStore, []), (VolumeStore, 50)])
def test_a_store_works_again_once_its_damaged_file_is_moved_away(tmp_path, kind, value):
    (path := tmp_path / "stored.json").write_text("damaged")
    store = kind(path)
    path.unlink()
    store.save(value)
    assert (store.fault, json.loads(path.read_text())["version"]) == (None, 1)


def test_a_second_daemon_refuses_to_start_even_after_a_reload_until_the_first_has_gone(spy, obedient, options):
    with run_daemon(*options) as first:
        spy.wait_for("housecall/status", timeout=120)
        (home_file := options[-1]).write_text(f'language = "zh"\n{home_file.read_text()}')
        first.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "new settings are in force" in first.output(), 120)
        second = housecall("run", *options)
        assert (second.returncode, "Another Housecall is running" in second.stderr) == (1, True)
        assert "Connected" not in second.stderr  # its will would have called the first one offline
        first.process.kill()
        wait_until(lambda: latest(spy, "housecall/status") == "offline")
    with run_daemon(*options):
        wait_until(lambda: latest(spy, "housecall/status") == "online", 120)


def test_the_homes_daemon_takes_the_socket_over_from_a_demo(spy, obedient, options):
    with run_daemon("--demo", "--no-audio", "--no-model") as demo:
        wait_until(lambda: connect(socket_path(None)), 120).close()
        with run_daemon(*options):
            assert list(faults(spy)) == ["socket"]
            demo.process.terminate()
            wait_until(lambda: not faults(spy))
            assert not running_daemon(None).is_demo
