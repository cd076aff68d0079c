"""Builds ESPHome's voice assistant for this machine. It needs Python 3.12 or later, g++ and ninja."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

VERSION = "2026.10.0"
_SOURCES = Path(__file__).parent
_CACHE = user_cache_path("housecall-tests")
_BUILD = _CACHE / "esphome-bench"
PROGRAM = _BUILD / "program"
_NO_CODECS = "\nCONFIG_SCHEMA = cv.Schema({})\nasync def to_code(config): pass\n"


def build(python):
    environment, env = _CACHE / "esphome", {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if not (environment / "bin" / "esphome").exists():
        subprocess.run([python, "-m", "venv", environment], check=True, env=env)
        subprocess.run([environment / "bin" / "pip", "install", f"esphome=={VERSION}"], check=True, env=env)
    shutil.copytree(_SOURCES / "components", _BUILD / "components", dirs_exist_ok=True)
    shutil.copy2(_SOURCES / "bench.yaml", _BUILD)
    (audio,) = environment.glob("lib/*/site-packages/esphome/components/audio")
    for name in ("audio.h", "audio.cpp"):
        shutil.copy2(audio / name, _BUILD / "components" / "audio")
    without_codecs = (audio / "__init__.py").read_text() + _NO_CODECS
    (_BUILD / "components" / "audio" / "__init__.py").write_text(without_codecs)
    (_BUILD / "components" / "ring_buffer" / "__init__.py").touch()
    subprocess.run([environment / "bin" / "esphome", "compile", _BUILD / "bench.yaml"], check=True, env=env)
    shutil.copy2(next(_BUILD.glob(".esphome/build/bench/**/program")), PROGRAM)


if __name__ == "__main__":
    from tests.support.speech import JOHN, piper_model, whisper_model

    build(*sys.argv[1:])
    whisper_model(), piper_model(JOHN)  # the tests then have no network
