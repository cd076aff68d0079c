import json
import os
import signal
import socket
import subprocess
import time
from types import SimpleNamespace

import pytest

from housecall import paths
from housecall.cli.doctor import diagnosis, system
from housecall.cli.doctor.checks import run_checks
from housecall.cli.doctor.sound import check_microphone, check_speaker, check_speech
from housecall.cli.doctor.storage import check_storage
from housecall.cli.doctor.vocabulary import check_vocabulary
from housecall.settings.loading import load_settings
from housecall.settings.root import Settings
from housecall_devices.device import Device, Kind
from housecall_devices.home import Home
from tests.support.daemon import housecall, housecall_here
from tests.support.mosquitto import Mosquitto
from tests.support.ollama import TINY_MODEL
from tests.support.processes import free_port, running
from tests.support.pulse import RATE, SoundServer
from tests.support.speech import korean_vosk_model, pink_noise, whisper_env
from tests.support.switchboard import entity

NOTHING_ELSE = {"audio": False, "model": {"enabled": False}, "chat": {"enabled": False}}
SERVING = {"LoadState": "loaded", "ActiveState": "active", "SubState": "running", "UnitFileState": "enabled"}
pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """So that load cannot turn an answer into silence. Tests of silence shorten it."""
    monkeypatch.setattr(diagnosis, "SECONDS_TO_ANSWER", 100)


def by_name(findings):
    assert all(bool(one.fix) != one.ok for one in findings)
    return {one.check: one for one in findings}


async def doctor(file=None, **flags):
    return by_name([one async for one in run_checks(lambda: load_settings(file, NOTHING_ELSE | flags))])


def failed(findings):
    return {name for name, one in findings.items() if not one.ok}


def test_the_command_names_a_broker_that_is_down_with_its_fix():
    arguments = ["doctor", "--broker", address := f"127.0.0.1:{free_port()}", "--no-audio", "--no-model"]
    done = housecall(*arguments, "--json")
    findings = {one["check"]: one for one in json.loads(done.stdout)}
    assert (done.returncode, done.stderr) == (1, "")
    assert all(list(one) == ["check", "ok", "detail", "fix"] for one in findings.values())
    verdicts = {name: one["ok"] for name, one in findings.items()}
    assert verdicts == {"settings": True, "broker": False, "stored data": True, "clock": True, "service": True}
    assert address in findings["broker"]["detail"]
    assert f"Fix: {findings['broker']['fix']}" in housecall_here(*arguments).stdout


async def test_an_empty_home_fails_until_a_device_is_announced(broker, spy):
    assert failed(await doctor(broker=broker.address)) == {"devices"}
    topic, config = entity("light", "lamp", "Lamp")
    spy.publish(topic, json.dumps(config), retain=True)
    assert failed(await doctor(broker=broker.address)) == set()


async def test_devices_that_cannot_be_told_apart_fail_until_each_has_a_room(broker, spy):
    for platform, slug in (("light", "one"), ("light", "two"), ("lock", "three")):
        topic, config = entity(platform, slug, "Nook" if slug == "one" else "nook")
        spy.publish(topic, json.dumps(config), retain=True)
    names = (await doctor(broker=broker.address))["names"]
    assert (names.ok, "2 cannot" in names.detail, "three" in names.detail) == (False, True, False)
    rooms = [{"match": "*one*", "room": "Hall"}, {"match": "*two*", "room": "Den"}]
    assert failed(await doctor(broker=broker.address, overrides=rooms[:1])) == {"names"}
    assert failed(await doctor(broker=broker.address, overrides=rooms)) == set()


async def test_a_refused_login_is_told_apart_and_the_password_is_not_shown(tmp_path):
    with Mosquitto(tmp_path, options="allow_anonymous false") as strict:
        findings = await doctor(broker=f"mqtt://me:hunter2@{strict.address}")
    assert "password" in findings["broker"].fix
    assert "hunter2" not in str(findings)


async def test_bad_settings_are_the_only_finding(tmp_path):
    (tmp_path / "settings.toml").write_text('langauge = "zh"')
    findings = await doctor(tmp_path / "settings.toml")
    assert (list(findings), failed(findings)) == (["settings"], {"settings"})
    assert "langauge" in findings["settings"].detail


async def test_a_routine_for_a_device_that_is_not_there_fails():
    routine = {"phrases": ["bedtime"], "steps": ["turn off the attic light"]}
    assert failed(await doctor(demo=True, routines=[routine])) == {"routines"}


async def test_ollama_down_is_one_failure():
    assert failed(await doctor(demo=True, model={}, chat={})) == {"ollama"}


async def test_each_model_is_looked_for_in_a_real_ollama(real_ollama):
    findings = await doctor(demo=True, model={}, chat={"name": TINY_MODEL})
    assert [findings[check].ok for check in ("ollama", "model", "chat")] == [True, False, True]
    assert "housecall setup" in findings["model"].fix


async def test_whatever_hangs_fails_by_itself(monkeypatch, system_facts):
    monkeypatch.setattr(diagnosis, "SECONDS_TO_ANSWER", 2)
    for program in ("systemctl", "timedatectl"):
        system_facts.script(program, "sleep 1000")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        monkeypatch.setenv("OLLAMA_HOST", address := f"127.0.0.1:{mute.getsockname()[1]}")
        findings = await doctor(broker=address, model={"timeout": 600})
    assert failed(findings) >= {"broker", "ollama", "clock", "service"}
    assert findings["service"].detail == "no answer within 2 s"


@pytest.mark.parametrize("name", ["names.json", "phrases.json", "volume.json", "schedules.db", "history.db"])
async def test_stored_data_that_cannot_be_read_is_named_and_left_alone(name):
    paths.state_folder().mkdir(parents=True)
    (file := paths.state_folder() / name).write_text("garbled " * 100)
    (found,) = await check_storage(Settings())
    assert (found.ok, str(file) in found.detail) == (False, True)
    assert (list(paths.state_folder().iterdir()), file.read_text()) == ([file], "garbled " * 100)


@pytest.mark.parametrize(
    ("unit", "linger", "fix"),
    [
        ({}, "yes", ""),
        ({"ActiveState": "inactive", "SubState": "dead"}, "yes", ""),
        ({"LoadState": "not-found", "ActiveState": "inactive", "SubState": "dead", "UnitFileState": ""}, "no", ""),
        ({}, "no", "enable-linger"),
        ({}, None, "enable-linger"),  # loginctl fails for a user who is neither logged in nor lingering
        ({"ActiveState": "failed", "SubState": "failed", "Result": "exit-code"}, "yes", "journalctl --user"),
        ({"ActiveState": "activating", "SubState": "auto-restart", "Result": "watchdog"}, "yes", "journalctl --user"),
        ({"UnitFileState": "disabled"}, "yes", "enable --now"),
        ({"LoadState": "masked", "UnitFileState": "masked"}, "yes", "unmask"),
    ],
)
async def test_the_service(system_facts, be_user, unit, linger, fix):
    system_facts.shows("systemctl", "--user show housecall.service", **SERVING | unit)
    if linger:
        system_facts.shows("loginctl", f"show-user {os.getuid()}", Linger=linger)
    (found,) = await system.check_service(Settings())
    assert (found.ok, fix in found.fix) == (not fix, True)


@pytest.mark.parametrize(
    ("user", "audio", "command", "ok"),
    [
        ({"groups": []}, True, "run", False),
        ({"groups": []}, True, "run --no-audio", True),
        ({"groups": []}, False, "run", True),
        ({"groups": [], "uid": 0}, True, "run", True),
        ({}, True, "run", True),
    ],
)
async def test_a_user_service_that_listens_needs_the_audio_group(system_facts, be_user, user, audio, command, ok):
    be_user(**user)
    system_facts.shows("systemctl", "--user show housecall.service", **SERVING, ExecStart=command)
    system_facts.shows("loginctl", "show-user", Linger="yes")
    (found,) = await system.check_service(Settings(audio=audio))
    assert (found.ok, "usermod -aG audio" in found.fix) == (ok, not ok)


async def test_the_services_own_flags_are_named_without_their_values(system_facts):
    command = "{ path=/bin/python ; argv[]=/bin/python -m housecall run --broker mqtt://me:secret@pi --no-model ; }"
    system_facts.shows("systemctl", "show housecall-system.service", **SERVING, ExecStart=command)
    (found,) = await system.check_service(Settings())
    assert ("runs with --broker, --no-model:" in found.detail, "secret" in found.detail) == (True, False)


async def test_the_system_unit_needs_no_lingering(system_facts):
    system_facts.shows("systemctl", "show housecall-system.service", **SERVING, StatusText="All is well.")
    (found,) = await system.check_service(Settings())
    assert (found.ok, found.detail) == (True, "housecall-system.service is active, and starts at boot. All is well.")


@pytest.mark.parametrize(
    ("facts", "ok"),
    [
        ({"NTP": "yes", "NTPSynchronized": "yes"}, True),
        ({"NTP": "yes", "NTPSynchronized": "no"}, False),
        ({"NTP": "no", "NTPSynchronized": "no"}, False),
        ({"NTP": "no", "NTPSynchronized": "no", "RTCTimeUSec": "Mon 2026-03-02 09:00:00 UTC"}, True),
    ],
)
async def test_the_clock(system_facts, facts, ok):
    system_facts.shows("timedatectl", "show", Timezone="Etc/UTC", LocalRTC="no", CanNTP="yes", **facts)
    (found,) = await system.check_clock(Settings(schedules={"timezone": "Asia/Tokyo"}))
    assert (found.ok, "JST" in found.detail, "set-ntp" in found.fix) == (ok, True, not ok)


async def test_a_clock_from_before_the_installation_fails_without_systemd(monkeypatch):
    monkeypatch.setattr(system, "_installed_at", lambda: time.time() + 3 * 86400)
    assert failed(by_name(await system.check_clock(Settings()))) == {"clock"}


def test_working_sound_passes(tmp_path):
    (noise := tmp_path / "noise").write_bytes(pink_noise(1).tobytes() * 200)
    play = ["pacat", "--device=mic", "--format=float32le", f"--rate={RATE}", "--channels=1", "--raw", noise]
    with SoundServer() as server, running(play, env=os.environ | server.env, stderr=subprocess.DEVNULL):
        done = housecall("doctor", "--json", "--demo", "--no-model", env=server.env | whisper_env())
    assert done.returncode == 0, done.stdout
    checks = {one["check"] for one in json.loads(done.stdout)}
    assert {"microphone", "speaker", "wake word", "speech model", "voice"} <= checks


async def test_each_missing_part_of_sound_fails_by_itself(sound):
    absent = {"microphone": {"device": "absent"}, "voice": {"output": "absent", "engine": "piper"}}
    findings = await doctor(demo=True, audio=True, **absent)
    assert failed(findings) == {"microphone", "speaker", "speech model", "voice"}
    assert "Desk_USB_Microphone" in findings["microphone"].detail


async def test_a_microphone_that_sends_only_silence_fails(sound):
    (found,) = await check_microphone(Settings())
    assert (found.ok, "Unmute" in found.fix) == (False, True)


async def test_a_sound_server_that_hangs_is_given_up_on(sound, monkeypatch):
    monkeypatch.setattr(diagnosis, "SECONDS_TO_ANSWER", 0.5)
    sound.process.send_signal(signal.SIGSTOP)
    try:
        (found,) = await check_speaker(Settings())
    finally:
        sound.process.send_signal(signal.SIGCONT)
    assert (found.ok, "Restart the sound server" in found.fix) == (False, True)
    monkeypatch.setattr(diagnosis, "SECONDS_TO_ANSWER", 100)
    assert (await check_speaker(Settings()))[0].ok


async def test_a_real_vosk_model_is_asked_for_each_name(monkeypatch):
    # The model is slow to load, and once is enough here.
    monkeypatch.setattr("housecall.hearing.recognisers.load_recogniser", lambda *_: SimpleNamespace(name="Vosk"))
    lamps = [Device(name, name, Kind.LIGHT, {}, aliases=aliases) for name, aliases in (("Zqxjv", ()), ("Qzv", ("문",)))]
    checks = check_speech(Settings(speech={"folder": korean_vosk_model()}), Home(lamps))
    _wake_word, _model, vocabulary = [await anext(checks) for _ in range(3)]
    assert (vocabulary.ok, vocabulary.detail) == (False, '"Zqxjv": it has no "Zqxjv".')


@pytest.mark.parametrize(
    ("name", "lacks"),
    [
        ("Nightstand lamp 2", None),
        ("Emma's TV", None),
        ("客廳灯", None),
        ("0x00158d0001a2b3c4", None),
        ("Tradfri lamp", "Tradfri"),
        ("Vat lamp", "Vat"),
        ("客厅橱灯", "客厅橱灯"),
    ],
)
def test_a_name_may_be_made_up_of_words_that_the_model_has(name, lacks):
    words = {"night", "stand", "lamp", "emma", "t", "v", "a", "客厅", "灯"}
    found = check_vocabulary(Home([Device("id", name, Kind.LIGHT, {})]), words.__contains__)
    assert found.ok if lacks is None else f'no "{lacks}"' in found.detail
