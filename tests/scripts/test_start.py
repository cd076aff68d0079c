"""The real scripts/start in a copy of the checkout. The tests share one environment, which the first of them makes."""

import os
import platform
import pty
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from filelock import FileLock

from tests.provisioning.ollama.test_program import release
from tests.support.checkout import copy_checkout
from tests.support.daemon import ask_over_mqtt
from tests.support.processes import free_port, is_listening, running, wait_until

RELEASE = f"/ollama-linux-{'arm64' if platform.machine() == 'aarch64' else 'amd64'}.tar.zst"
OLLAMA = f"""#!{sys.executable}
import http.server, os
host, port = os.environ["OLLAMA_HOST"].split(":")
print("listening on", host, flush=True)
http.server.HTTPServer((host, int(port)), http.server.BaseHTTPRequestHandler).serve_forever()
"""


@pytest.fixture
def checkout(common_folder):
    """One for all workers, in turn, or each that got one of these tests would install everything again."""
    folder = common_folder / "a checkout"
    with FileLock(folder.with_suffix(".lock")):
        yield folder if folder.exists() else copy_checkout(folder)


@pytest.fixture(autouse=True)
def machine_without_ollama(own_surroundings, empty_cache, without_an_index, web, tmp_path, monkeypatch):
    programs = tmp_path / "programs"
    programs.mkdir()
    for name in ("sh", "dirname", "readlink", "nice", "setpriv", "true", "mosquitto"):
        (programs / name).symlink_to(shutil.which(name))
    (programs / "python3").symlink_to(os.path.realpath(sys.executable))
    for name, value in (without_an_index | {"PATH": str(programs)}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("HOUSECALL_WEB__PORT", str(free_port()))
    for source in ("OLLAMA", "VOSK", "HUGGINGFACE"):
        monkeypatch.setenv(f"HOUSECALL_DOWNLOADS__{source}", web.url)


@pytest.fixture
def start(checkout, tmp_path):
    @contextmanager
    def start(*arguments, stdin=subprocess.PIPE):
        log = tmp_path / "start.log"
        command = [checkout / "scripts" / "start", *arguments]
        with log.open("w") as out, running(command, stdin=stdin, stdout=out, stderr=out, cwd=tmp_path) as process:
            process.output = log.read_text
            process.wait_for = lambda text: wait_until(lambda: text in log.read_text(), timeout=240)
            try:
                yield process
            finally:
                print(log.read_text())

    return start


def type_a_command(process):
    process.stdin.write(b"turn off the light\n")
    process.stdin.flush()
    process.wait_for("turn_off_light")


def test_the_demo_answers_while_a_download_hangs_and_a_failure_is_not_tried_again(start, web):
    web.flowing.clear()
    with start("--no-audio") as first:
        wait_until(lambda: web.paths == [RELEASE], timeout=240)
        type_a_command(first)
        web.flowing.set()
        first.wait_for("answered 404")
        first.stdin.close()
        assert first.wait(30) == 0
    with start("--no-audio") as second:
        type_a_command(second)
        second.wait_for(f"The page is at http://127.0.0.1:{os.environ['HOUSECALL_WEB__PORT']}/")
        assert "failed before: Ollama" in second.output()
        assert "Installing" not in second.output()
    assert web.paths == [RELEASE]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=lambda ending: ending.name)
def test_ollama_is_fetched_started_on_loopback_and_ends_with_the_script(start, web, empty_cache, monkeypatch, ending):
    port = free_port()
    monkeypatch.setenv("OLLAMA_HOST", f"0.0.0.0:{port}")
    web.files[RELEASE] = release({"bin/ollama": OLLAMA.encode()})
    with start("--no-audio") as process:
        type_a_command(process)
        process.wait_for("Setting up: language model")
        assert is_listening(port)
        assert "listening on 127.0.0.1" in (empty_cache / "logs" / "ollama-server.log").read_text()
        process.send_signal(ending)
        assert process.wait(30) == (0 if ending == signal.SIGTERM else -ending)
        wait_until(lambda: not is_listening(port))


def test_at_a_terminal_it_asks_once_and_a_no_still_gives_the_demo(start, web):
    keyboard, terminal = pty.openpty()
    with start(stdin=terminal) as first:
        first.wait_for("Fetch these?")
        assert all(words in first.output() for words in ("Vosk's model (40 MB)", "Ollama", "qwen3:0.6b (520 MB)"))
        os.write(keyboard, b"n\nturn off the light\n")
        first.wait_for("turn_off_light")
    with socket.create_server(("127.0.0.1", int(os.environ["HOUSECALL_WEB__PORT"]))), start(stdin=terminal) as second:
        second.wait_for("The page is off")  # its port is taken, and the demo goes on
        os.write(keyboard, b"turn off the light\n")
        second.wait_for("turn_off_light")
        assert "Fetch these?" not in second.output()
    assert web.requests == []


def test_with_a_broker_it_serves_that_home_and_not_the_demo(start, broker, spy):
    with start("--broker", f"127.0.0.1:{broker.port}", "--no-audio", "--no-model", "--language", "zh"):
        assert spy.wait_for("housecall/status", timeout=240) == "online"
        assert not ask_over_mqtt(spy, "关灯")["text"].isascii()


def test_it_does_not_start_beside_the_service(start, tmp_path):
    (systemctl := tmp_path / "programs" / "systemctl").write_text("#!/bin/sh\necho active\n")
    systemctl.chmod(0o755)
    with start() as process:
        assert process.wait(60) == 1
        assert "systemctl --user stop housecall.service" in process.output()


def test_a_misspelt_flag_is_named_before_anything_is_fetched(start, web):
    with start("--langauge", "zh") as process:
        assert process.wait(240) == 1
        assert "--langauge" in process.output()
    assert web.requests == []


def test_satellites_get_speech_though_this_machine_has_no_sound(start, tmp_path):
    (file := tmp_path / "my.toml").write_text(f'[[satellites]]\nroom = "Den"\nwyoming = "127.0.0.1:{free_port()}"')
    with start("--install", "--config", file, "--no-audio", "--no-model") as process:
        process.wait(240)
        assert "Setting up: speech" in process.output()  # which fails, as there are no wheels for it


def test_install_goes_past_a_failed_step_and_tells_by_its_status(start, web):
    with start("--install", "--no-audio") as process:
        assert process.wait(240) == 1
    web.files[RELEASE] = release({"bin/ollama": OLLAMA.encode()})
    with start("--install") as process:  # there are no wheels for speech
        assert process.wait(240) == 1
        assert "Not set up: speech" in process.output()
        assert "Set up: Ollama" in process.output()
