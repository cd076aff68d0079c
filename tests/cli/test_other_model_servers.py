"""The commands, with models that are not on the Ollama at OLLAMA_HOST."""

import json

import pytest

from tests.support.daemon import ask_json_here, housecall, housecall_here
from tests.support.model_servers import Lines

pytestmark = pytest.mark.usefixtures("empty_cache")


def both_tables(**table):
    return dict.fromkeys(("HOUSECALL_MODEL", "HOUSECALL_CHAT"), json.dumps({"name": "owner/big"} | table))


def test_a_sentence_is_taken_to_a_device_with_a_key_from_a_systemd_credential(model_server, tmp_path):
    lines = Lines("anthropic")
    model_server.reply = lines.call(0, "turn_right", {"angle": 30}) + lines.end()
    (tmp_path / "MY_KEY").write_text("stored\n")
    env = both_tables(api="anthropic", url=model_server.url, key_variable="MY_KEY")
    turn = ask_json_here(
        "turn right thirty degrees", "--demo", "--no-rules", env=env | {"CREDENTIALS_DIRECTORY": tmp_path}
    )
    assert (turn["route"], turn["calls"][0]["name"], len(turn["published"])) == ("model", "turn_right", 1)
    assert model_server.headers[0]["x-api-key"] == "stored"


def test_setup_fetches_nothing_and_only_tries_the_server(model_server, fake_ollama, web):
    model_server.reply = Lines("openai").says("Rivers bring it salt.")
    done = housecall(
        "setup", "--no-audio", env=both_tables(api="openai", url=model_server.url) | {"HF_ENDPOINT": web.url}
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("nothing to fetch") == 1
    assert "Rivers bring it salt." in done.stdout
    assert (fake_ollama.requests, web.requests) == ([], [])


def test_setup_pulls_a_model_into_each_ollama_that_is_named(model_server, fake_ollama):
    fake_ollama.routes |= {"/api/tags": [{"models": []}], "/api/pull": [{"status": "success"}]}
    model_server.reply = (401, "unauthorized")
    env = {"HOUSECALL_CHAT__URL": f"http://{fake_ollama.address}", "OLLAMA_HOST": model_server.url}
    done = housecall("setup", "--no-audio", env=env)
    assert [body["model"] for path, body in fake_ollama.requests if path == "/api/pull"] == ["qwen3:0.6b"]
    assert "Not finished: Language model qwen3:0.6b. " in done.stdout


def test_doctor_checks_each_model_where_it_is(model_server):
    model_server.reply = (401, "invalid x-api-key")
    env = {"HOUSECALL_CHAT": json.dumps({"api": "anthropic", "url": model_server.url, "name": "m"})}
    findings = {
        one["check"]: one
        for one in json.loads(housecall_here("doctor", "--json", "--demo", "--no-audio", env=env).stdout)
    }
    assert (findings["ollama"]["ok"], findings["chat"]["ok"]) == (False, False)
    assert "`key_variable` under [chat]" in findings["chat"]["fix"]


def test_doctor_does_not_miss_an_ollama_that_nothing_needs(model_server):
    model_server.reply = Lines("openai").says("Hi")
    done = housecall_here("doctor", "--demo", "--no-audio", env=both_tables(api="openai", url=model_server.url))
    assert done.returncode == 0, done.stdout
    assert "ollama" not in done.stdout.lower()
    assert f"{model_server.url}/v1 has owner/big" in done.stdout
