import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.processes import free_port

pytest_plugins = [f"tests.support.{path.stem}" for path in sorted((Path(__file__).parent / "support").glob("[!_]*.py"))]
pytest_plugins.remove("tests.support.processes")

# Tests run side by side, where a library's idle threads would spin on the cores that the others need.
os.environ.update(OMP_NUM_THREADS="1", OMP_WAIT_POLICY="PASSIVE", OPENBLAS_NUM_THREADS="1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each daemon that is started would compile everything again

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Every worker imports every test. That makes much to keep and little to collect.
gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, tmp_path_factory, monkeypatch):
    """Keeps a test away from the settings, stored data, desktop and Ollama of whoever runs it."""
    for name in list(os.environ):
        if name.startswith("HOUSECALL_") or name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "NOTIFY_SOCKET"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("s") / "state"))  # a socket's path has a limit
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{free_port()}")


def pytest_configure():
    """Under nohup or in the background these are ignored, which the processes under test would inherit."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
