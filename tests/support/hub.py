"""A real Home Assistant, with its demo's devices. The tests of a process share it, so each sets up what it rests on."""

import asyncio
import json
import os
import subprocess
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path

import pytest

from tests.support.faults import Cable
from tests.support.processes import running

_SERVER = Path(__file__).parents[1] / "hub" / "server.py"


def hub_python():
    """That of the environment which scripts/test makes, unless HOMEASSISTANT_PYTHON names another."""
    from scripts.bootstrap.options import cache_folder

    folder = cache_folder().with_name("housecall-tests") / "home-assistant"
    return os.environ.get("HOMEASSISTANT_PYTHON") or ((folder / "installed.txt").exists() and folder / "bin" / "python")


class Hub:
    """`await hub.NAME(...)` calls that method of `Rig` in tests/hub/server.py."""

    def __init__(self, process):
        self.process = process
        self.port = self._read()["port"]
        self.url = f"http://127.0.0.1:{self.port}"
        self.user_token = self.do("token")

    def stop(self):
        """In order, with everything stored."""
        self.process.stdin.close()
        self.process.wait(120)

    def do(self, method, /, **arguments):
        print(json.dumps([method, arguments]), file=self.process.stdin, flush=True)
        answer = self._read()
        assert "error" not in answer, answer["error"]
        return answer["result"]

    def __getattr__(self, method):
        return lambda **arguments: asyncio.to_thread(self.do, method, **arguments)

    def _read(self):
        line = self.process.stdout.readline()
        assert line, "Home Assistant has ended"
        return json.loads(line)


@contextmanager
def run_hub(python, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with running([python, "-P", _SERVER, folder], env=environment, **pipes) as process, process.stdin, process.stdout:
        yield Hub(process)


def hub_python_or_skip():
    if not (python := hub_python()):
        pytest.skip("Home Assistant needs Python 3.14. scripts/test installs it if python3.14 or micromamba is there")
    return python


@pytest.fixture(scope="session")
def hub(tmp_path_factory):
    with run_hub(hub_python_or_skip(), tmp_path_factory.mktemp("hub")) as one:
        yield one


def hub_backend(url, token, ca_file=None):
    from housecall_devices.backends.hub import HubBackend, HubLink

    return HubBackend(HubLink(url, token if callable(token) else lambda: token, ca_file))


@asynccontextmanager
async def talking_to(**given):
    """`async with talking_to(**settings) as say`, with no broker unless one is given."""
    from housecall.app.assembly import catalog_of, open_assistant
    from housecall.app.house import open_house
    from housecall.conversation.turn import Request
    from housecall.settings.root import Settings

    settings = Settings.model_validate({"model": {"enabled": False}, "chat": {"enabled": False}} | given)

    async def say(text, **request):
        """The reply. `say.sent` has the service calls, with their data."""
        say.turn = await say.assistant.answer(Request(text, conversation="one", **request))
        say.sent = [(message.topic, json.loads(message.payload)) for message in say.turn.published]
        return say.turn.reply

    async with (
        open_house(settings) as say.house,
        open_assistant(settings, catalog_of(settings), say.house, True) as say.assistant,
    ):
        say.house.switchboard._sender.wait_seconds = 20  # so that load cannot turn an answer into silence
        assert await say.house.switchboard.ready()
        say.home, say.settings = say.house.switchboard.home, settings
        yield say


@pytest.fixture
def talking_to_hub(hub, monkeypatch):
    monkeypatch.setenv("HOUSECALL_HOMEASSISTANT_TOKEN", hub.user_token)
    return partial(talking_to, homeassistant={"url": hub.url})


@asynccontextmanager
async def hub_rig(request):
    from housecall_devices.device import Trait
    from tests.support.rigs import Rig

    hub = request.getfixturevalue("hub")

    async def put(state):
        await hub.call(service=f"switch.turn_{'on' if state[Trait.POWER] else 'off'}", entity_id="switch.ac")

    await put({Trait.POWER: False})
    with Cable(hub.port) as cable:
        async with hub_backend(f"http://{cable.address}", hub.user_token) as backend:
            yield Rig(backend, "AC", {Trait.POWER: False}, {Trait.POWER: True}, put, cable.cut)
