"""The whole daemon on real sound: speech into PulseAudio, commands at mosquitto, the reply out of the speaker."""

import json
import signal

import psutil
import pytest
import soundfile
import soxr
from rapidfuzz import fuzz

from tests.support.daemon import ask_json, housecall, run_daemon
from tests.support.houses import HOME, ObedientDevices
from tests.support.processes import wait_until
from tests.support.speech import RATE, About, pink_noise, plain, spoken, transcribed, whisper_env

WAKE = "Hey Jarvis."


@pytest.fixture
def options(tmp_path, broker):
    (tmp_path / "home.toml").write_text(HOME.replace("audio = false", ""))
    return ["--config", tmp_path / "home.toml", "--broker", broker.address]


def commands(spy):
    return [(message.topic, message.payload.decode()) for message in spy.messages if message.topic.endswith("/set")]


def turn(sound, spy, *parts, until="idle"):
    """The reply, and the commands that went out."""
    spy.messages.clear()
    sound.play(spoken(0.2, *parts))
    wait_until(lambda: spy.payloads("housecall/state")[-2:] == ["speaking", until], timeout=90)
    return json.loads(spy.wait_for("housecall/reply"))["text"], commands(spy)


def test_speak_and_it_happens(sound, spy, options, whisper):
    devices = ObedientDevices(spy)
    with run_daemon(*options, env=whisper_env()) as daemon:
        wait_until(lambda: spy.payloads("housecall/status") or daemon.process.poll(), timeout=120)
        assert spy.payloads("housecall/status") == ["online"]
        with sound.recording() as so_far:
            reply, sent = turn(sound, spy, WAKE, 0.1, "Turn on the light to sixty.")
            recorded = so_far()
        assert ("home/ceiling/set", '{"level": 60}') in sent
        assert spy.payloads("housecall/state")[-4:] == ["listening", "thinking", "speaking", "idle"]
        heard = transcribed(whisper, recorded[max(0, recorded.nonzero()[0][0] - 3000) :], ["ceiling light"])
        assert fuzz.ratio(plain(heard), plain(reply.replace("%", " percent"))) > 60

        _, sent = turn(sound, spy, WAKE, "Turn off all the lights,", 0.45, "but not the ceiling light.")
        assert {topic for topic, _ in sent} == {"home/pantry/set", "home/attic/set"}

        _, sent = turn(sound, spy, WAKE, "Turn off the light,", 0.45, "in ten minutes.")
        assert sent == []

        turn(sound, spy, WAKE, "Turn on all the lights,", 0.75, "but not the attic light.")
        assert [devices.lights[name]["state"] for name in ("pantry", "attic")] == ["ON", "OFF"]

        _, sent = turn(sound, spy, WAKE, "Unlock the side door.", until="listening")
        assert sent == []
        _, sent = turn(sound, spy, "Yes, please.")
        assert sent == [("home/door/set", "UNLOCK")]

        sound.process.kill()
        wait_until(lambda: "stopped sending sound" in daemon.output())
        sound.stop()
        sound.start()
        wait_until(lambda: "The microphone is open" in daemon.output())
        _, sent = turn(sound, spy, WAKE, "Set the light to", 0.9, "forty percent.")
        assert ("home/ceiling/set", '{"level": 40}') in sent

        children = psutil.Process(daemon.process.pid).children()
        sound.process.send_signal(signal.SIGSTOP)  # not even a hung sound server holds up the exit
        daemon.process.terminate()
        assert daemon.process.wait(30) == 0
        sound.process.send_signal(signal.SIGCONT)
        assert children and not any(child.is_running() for child in children)
        assert "Traceback" not in daemon.output()
        assert "Audio saved" not in daemon.output()


def test_ask_takes_a_recording(tmp_path, spy, options):
    stereo = soxr.resample(spoken(WAKE, 0.2, "Turn off the pantry light."), RATE, 44100)[:, None].repeat(2, 1)
    soundfile.write(tmp_path / "command.flac", stereo, 44100)
    answer = ask_json("--audio", tmp_path / "command.flac", *options, env=whisper_env())
    assert answer["heard"] == About("turn off the pantry light")
    assert spy.wait_for("home/pantry/set") == '{"state": "OFF"}'


def test_ask_makes_no_command_of_noise_or_a_broken_file(tmp_path, spy, options):
    soundfile.write(tmp_path / "noise.wav", pink_noise(3, 0.1), RATE)
    assert ask_json("--audio", tmp_path / "noise.wav", *options, env=whisper_env())["calls"] == []

    (tmp_path / "empty.wav").touch()
    done = housecall("ask", "--audio", tmp_path / "empty.wav", *options, env=whisper_env())
    assert done.returncode != 0
    assert "empty.wav is damaged" in done.stderr
    assert "Traceback" not in done.stderr
    assert commands(spy) == []
