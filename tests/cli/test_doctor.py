import json

import pytest

from tests.support.daemon import housecall
from tests.support.mosquitto import Mosquitto
from tests.support.ollama import TINY_MODEL
from tests.support.processes import free_port
from tests.support.pulse import SoundServer
from tests.support.speech import whisper_env

NOTHING_ELSE = ["--no-audio", "--no-model"]
pytestmark = pytest.mark.usefixtures("empty_cache")


def doctor(*arguments, env=None):
    """The findings by name, once it is seen that every failure has a fix and sets the exit status."""
    done = housecall("doctor", "--json", *arguments, env=env)
    findings = json.loads(done.stdout)
    assert all(list(finding) == ["check", "ok", "detail", "fix"] for finding in findings)
    assert all(bool(finding["fix"]) != finding["ok"] for finding in findings)
    assert done.returncode == (0 if all(finding["ok"] for finding in findings) else 1)
    return {finding["check"]: finding for finding in findings}


def verdicts(findings):
    return {name: finding["ok"] for name, finding in findings.items()}


def test_an_empty_home_fails_until_a_device_is_announced(broker, spy):
    arguments = ["--broker", f"127.0.0.1:{broker.port}", *NOTHING_ELSE]
    assert verdicts(doctor(*arguments)) == {"settings": True, "broker": True, "devices": False}
    lamp = {"name": "Lamp", "unique_id": "lamp", "command_topic": "lamp/set"}
    spy.publish("homeassistant/light/lamp/config", json.dumps(lamp), retain=True)
    assert verdicts(doctor(*arguments)) == {"settings": True, "broker": True, "devices": True}


def test_a_broker_that_is_down_is_named_with_its_fix():
    address = f"127.0.0.1:{free_port()}"
    findings = doctor("--broker", address, *NOTHING_ELSE)
    assert verdicts(findings) == {"settings": True, "broker": False}
    assert address in findings["broker"]["detail"]
    assert f"Fix: {findings['broker']['fix']}" in housecall("doctor", "--broker", address, *NOTHING_ELSE).stdout


def test_a_refused_login_is_told_apart_and_the_password_is_not_shown(tmp_path):
    with Mosquitto(tmp_path, options="allow_anonymous false") as strict:
        findings = doctor("--broker", f"mqtt://me:hunter2@127.0.0.1:{strict.port}", *NOTHING_ELSE)
    assert "password" in findings["broker"]["fix"]
    assert "hunter2" not in str(findings)


def test_bad_settings_are_a_finding(tmp_path):
    (tmp_path / "settings.toml").write_text('langauge = "zh"')
    findings = doctor("--config", tmp_path / "settings.toml")
    assert verdicts(findings) == {"settings": False}
    assert "langauge" in findings["settings"]["detail"]


def test_a_routine_for_a_device_that_is_not_there_fails(tmp_path):
    (tmp_path / "settings.toml").write_text('[[routines]]\nphrases = ["bedtime"]\nsteps = ["turn off the attic light"]')
    findings = doctor("--config", tmp_path / "settings.toml", "--demo", *NOTHING_ELSE)
    assert verdicts(findings) == {"settings": True, "broker": True, "devices": True, "routines": False}


def test_ollama_down_is_one_failure():
    findings = doctor("--demo", "--no-audio")
    assert verdicts(findings) == {"settings": True, "broker": True, "devices": True, "ollama": False}


def test_each_model_is_looked_for_in_a_real_ollama(real_ollama):
    findings = doctor("--demo", "--no-audio", env={"HOUSECALL_CHAT__NAME": TINY_MODEL})
    assert [findings[check]["ok"] for check in ("ollama", "model", "chat")] == [True, False, True]
    assert "housecall setup" in findings["model"]["fix"]


def test_working_sound_passes():
    with SoundServer() as server:
        findings = doctor("--demo", "--no-model", env=server.env | whisper_env())
    assert all(verdicts(findings).values()), findings
    assert {"microphone", "speaker", "wake word", "speech model", "voice"} <= findings.keys()


def test_each_missing_part_of_sound_fails_by_itself():
    wrong = {"HOUSECALL_MICROPHONE__DEVICE": "absent", "HOUSECALL_VOICE__OUTPUT": "absent"}
    with SoundServer() as server:
        findings = doctor("--demo", "--no-model", env=server.env | wrong | {"HOUSECALL_VOICE__ENGINE": "piper"})
    failed = {name for name, ok in verdicts(findings).items() if not ok}
    assert failed == {"microphone", "speaker", "speech model", "voice"}
    assert "Desk_USB_Microphone" in findings["microphone"]["detail"]
