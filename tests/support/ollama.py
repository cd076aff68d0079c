"""A real Ollama with a tiny model, and a fake one at the wire for exact replies and faults."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.checkout import ROOT
from tests.support.processes import free_port, is_listening, running, wait_until

TINY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# Read now, before any test points XDG_CACHE_HOME elsewhere.
_KEPT_MODELS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "housecall-tests" / "ollama"


class RealOllama:
    def __init__(self, home, models):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self._env = {"HOME": str(home), "OLLAMA_MODELS": str(models), "OLLAMA_HOST": self.address}
        self._lifetime = ExitStack()

    def start(self):
        assert shutil.which("ollama"), "these tests need ollama on the PATH; scripts/test installs it"
        env = os.environ | self._env | {"OLLAMA_NO_CLOUD": "1", "OLLAMA_NOPRUNE": "1"}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = self._lifetime.enter_context(running(["ollama", "serve"], env=env, **quiet))
        wait_until(lambda: is_listening(self.port), 60)

    def stop(self):
        self._lifetime.close()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


def tiny_model_folder():
    from huggingface_hub import snapshot_download

    from housecall.provisioning.ollama.weights import FILES, TENSORS

    return Path(snapshot_download(TINY_MODEL, allow_patterns=[*FILES, TENSORS]))


def keep_to_one_thread(server, model):
    """With two threads and a busy core, each would spin while it waits for the other."""
    from ollama import Client

    if "num_thread" not in ((client := Client(server.address)).show(model).parameters or ""):
        client.create(model, from_=model, parameters={"num_thread": 1})


def _drop_if_imported_by_other_code(server):
    """The kept model is also what shows that importing works."""
    from ollama import Client, ResponseError

    sources = sorted((ROOT / "daemon" / "housecall" / "provisioning" / "ollama").glob("*.py"))
    stamp = _KEPT_MODELS / f"imported-by-{hashlib.sha256(b''.join(map(Path.read_bytes, sources))).hexdigest()[:16]}"
    if not stamp.exists():
        with suppress(ResponseError):
            Client(server.address).delete(TINY_MODEL)
        for earlier in _KEPT_MODELS.glob("imported-by-*"):
            earlier.unlink()
        stamp.touch()


@pytest.fixture(scope="session")
def ollama_with_tiny_model(tmp_path_factory):
    from rich.console import Console

    from housecall.provisioning.ollama import models as language_models
    from housecall.settings.downloads import DownloadSettings
    from housecall.settings.models import ModelSettings

    with RealOllama(tmp_path_factory.mktemp("ollama"), _KEPT_MODELS) as server:
        with FileLock(_KEPT_MODELS.with_suffix(".lock")), pytest.MonkeyPatch.context() as patch:
            patch.setenv("OLLAMA_HOST", server.address)
            patch.setattr(language_models, "_pull", lambda *_: pytest.fail(f"{TINY_MODEL} could not be downloaded"))
            _drop_if_imported_by_other_code(server)
            language_models.provide(ModelSettings(name=TINY_MODEL), DownloadSettings(), Console(quiet=True))
            keep_to_one_thread(server, TINY_MODEL)
        yield server


@pytest.fixture
def real_ollama(ollama_with_tiny_model, own_surroundings, monkeypatch):
    """A running Ollama that has `TINY_MODEL`, with OLLAMA_HOST pointing at it."""
    monkeypatch.setenv("OLLAMA_HOST", ollama_with_tiny_model.address)
    return ollama_with_tiny_model


def says(*chunks, done_reason="stop"):
    return [*map(text_line, chunks), text_line("") | {"done": True, "done_reason": done_reason}]


def calls(*named_arguments):
    """`calls(("turn_left", {"angle": 30}), ...)`, each in a line of its own."""
    made = ({"function": {"name": name, "arguments": arguments}} for name, arguments in named_arguments)
    return [*({"message": {"role": "assistant", "content": "", "tool_calls": [call]}} for call in made), *says()]


def text_line(text):
    return {"message": {"role": "assistant", "content": text}, "done": False}


HANG = object()  # in place of a line: send nothing more, until the client goes away
HANG_UP = object()  # in place of a line: drop the connection


class FakeOllama:
    """Answers chat with `on_tools` when calls are asked for, and with `on_chat` otherwise.

    A reply is an iterable of lines, `(status, error)`, or a function of the request that returns either.
    """

    def __init__(self):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.on_tools = says("")
        self.on_chat = says("Hello.")
        self.on_load = says()
        self.routes = {}  # replies for other paths; the rest are 404
        self.requests = []  # (path, body)
        self.abandoned = threading.Event()  # set when a client leaves in mid-reply

    @property
    def chats(self):
        """The requests that wanted a real answer: not loading or warming up."""
        bodies = (body for path, body in self.requests if path == "/api/chat")
        return [body for body in bodies if body.get("messages") and body["options"]["num_predict"] > 1]

    def has(self, capabilities, **model_info):
        self.routes["/api/show"] = [{"capabilities": capabilities, "model_info": model_info}]

    def reply_to(self, path, body):
        self.requests.append((path, body))
        if path != "/api/chat":
            reply = self.routes.get(path, (404, "not found"))
        elif not body.get("messages"):
            reply = self.on_load[-1:] if isinstance(self.on_load, list) else self.on_load
        elif body["options"]["num_predict"] == 1:
            reply = says()
        else:
            reply = self.on_tools if body.get("tools") or body.get("format") else self.on_chat
        return reply(body) if callable(reply) else reply

    def start(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self._server.fake = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        reply = self.server.fake.reply_to(self.path, body)
        status, lines = (reply[0], [{"error": reply[1]}]) if isinstance(reply, tuple) else (200, reply)
        try:
            self.send_response(status)
            self.send_header("Transfer-Encoding", "chunked")
            self.send_header("Connection", "close")
            self.end_headers()
            self._send(lines)
        except OSError:
            self.server.fake.abandoned.set()

    do_GET = do_POST

    def _send(self, lines):
        for line in lines:
            if line is HANG:
                self.rfile.read(1)
                raise ConnectionResetError
            if line is HANG_UP:
                with suppress(OSError):
                    self.connection.shutdown(socket.SHUT_RDWR)
                return
            data = (line if isinstance(line, bytes) else json.dumps(line).encode()) + b"\n"
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass


@pytest.fixture
def fake_ollama(own_surroundings, monkeypatch):
    """A running `FakeOllama`, with OLLAMA_HOST pointing at it."""
    fake = FakeOllama()
    fake.start()
    monkeypatch.setenv("OLLAMA_HOST", fake.address)
    yield fake
    fake.stop()
