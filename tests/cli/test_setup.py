import re

import pytest

from housecall.hearing.models import has_whisper, whisper_folder
from housecall.languages.language import load_language
from housecall.settings.audio import SpeechSettings
from tests.support.daemon import COMMAND, ask_json_here, housecall
from tests.support.ollama import TINY_MODEL, calls, says
from tests.support.processes import running, wait_until
from tests.support.speech import piper_model, whisper_weights


@pytest.fixture(autouse=True)
def mirror(own_surroundings, empty_cache, web, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", web.url)
    monkeypatch.setenv("HOUSECALL_DOWNLOADS__VOSK", web.url)


@pytest.fixture
def ollama_that_pulls(fake_ollama):
    fake_ollama.routes |= {"/api/tags": [{"models": []}], "/api/pull": [{"status": "success"}]}
    return fake_ollama


def test_whisper_stands_in_for_vosk_and_hears_a_spoken_command(web, monkeypatch):
    weights = {file.name: file.read_bytes() for file in whisper_weights("tiny").iterdir()}
    web.add_repository("openai/whisper-base", weights)  # the smaller one does here
    voice = {"HOUSECALL_VOICE__ENGINE": "piper", "HOUSECALL_VOICE__FILE": str(piper_model())}
    done = housecall("setup", "--no-model", env=voice, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Vosk's model could not be fetched" in done.stdout
    assert has_whisper(whisper_folder(SpeechSettings()))
    assert re.search(r'right +heard ".+" in \d+\.\d+ s: turn_off_light', done.stdout, re.IGNORECASE)
    assert not any("piper" in path for path in web.paths)


def test_nothing_is_fetched_for_parts_that_are_off(web, fake_ollama):
    done = housecall("setup", "--no-audio", "--no-model")
    assert (done.returncode, web.requests, fake_ollama.requests) == (0, [], [])


def test_a_failed_step_blocks_no_other_and_sets_the_status(ollama_that_pulls):
    ollama_that_pulls.on_tools = calls(("turn_right", {"angle": 30}))
    ollama_that_pulls.on_chat = says("Rivers bring it salt.")
    done = housecall("setup")
    assert done.returncode == 1
    assert "Not finished: Speech model." in done.stdout
    assert [body["model"] for path, body in ollama_that_pulls.requests if path == "/api/pull"] == ["qwen3:0.6b"]
    assert re.search(r'right +"turn right thirty degrees" in \d+\.\d+ s: turn_right', done.stdout)
    assert re.search(r'MISSED +"switch the light off"', done.stdout)
    assert "Rivers bring it salt." in done.stdout
    assert "Traceback" not in done.stderr


def test_the_trial_never_touches_the_real_home(ollama_that_pulls, broker, spy):
    ollama_that_pulls.on_tools = calls(("turn_off_light", {}))
    lamp = '[{"name": "Lamp", "kind": "light", "topic": "lamp/set"}]'
    done = housecall("setup", "--no-audio", "--broker", f"127.0.0.1:{broker.port}", env={"HOUSECALL_DEVICES": lamp})
    assert re.search(r'right +"switch the light off"', done.stdout), done.stdout + done.stderr
    spy.publish("the/end", "")
    spy.wait_for("the/end")
    assert [message.topic for message in spy.messages] == ["the/end"]


def test_a_model_that_answers_nothing_is_a_failure(ollama_that_pulls):
    ollama_that_pulls.on_tools = ollama_that_pulls.on_chat = (500, "the runner crashed")
    done = housecall("setup", "--no-audio")
    assert done.returncode == 1
    assert "Not finished: Trying the language model" in done.stdout


def test_two_setups_never_fetch_the_same_thing_at_once(web, tmp_path):
    web.flowing.clear()
    log, command = tmp_path / "second.log", [*COMMAND, "setup", "--no-model"]
    with running(command):
        wait_until(lambda: web.requests)
        with log.open("w") as output, running(command, stdout=output):
            wait_until(lambda: "Waiting for another setup" in log.read_text())


def test_with_no_ollama_it_says_what_to_do():
    done = housecall("setup", "--no-audio")
    assert done.returncode == 1
    assert "ollama serve" in done.stdout


def test_a_real_model_is_tried(real_ollama):
    only_chat = {"HOUSECALL_MODEL__ENABLED": "false"}
    done = housecall("setup", "--no-audio", "--model", TINY_MODEL, env=only_chat, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r'right +"why is the sea salty" in \d+\.\d+ s: \w+', done.stdout)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_trial_s_sentences_come_to_their_calls_by_the_rules(language):
    trial = load_language(language).data("trial")
    for sentence in [trial["spoken"], *trial["typed"]]:
        made = ask_json_here(sentence["text"], "--demo", "--no-model", "--language", language)["calls"]
        assert [call["name"] for call in made] == ([sentence["call"]] if "call" in sentence else [])
        assert all(sentence.get("arguments", {}).items() <= call["arguments"].items() for call in made)
