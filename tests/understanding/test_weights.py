import io
import subprocess
import sys

import numpy as np
import pytest

from housecall.errors import HousecallError
from housecall.understanding.parser.network import WEIGHTS, Network

WITH_WEIGHTS = """
import pathlib, sys
from housecall.understanding.parser import network
from housecall.__main__ import main
network.WEIGHTS = pathlib.Path(sys.argv.pop(1))
main()
"""


def rewritten(**changes):
    """A change of None leaves that array out."""
    with np.load(WEIGHTS) as stored:
        arrays = {name: changes.get(name, lambda same: same)(array) for name, array in stored.items()}
    np.savez(file := io.BytesIO(), **{name: array for name, array in arrays.items() if array is not None})
    return file.getvalue()


def flipped(whole, at):
    return whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]


DAMAGE = {
    "missing": lambda _: None,
    "truncated": lambda whole: whole[: len(whole) // 2],
    "a flipped byte": lambda whole: flipped(whole, len(whole) // 2),
    "empty": lambda _: b"",
    "text": lambda _: b"<html>\nNot found\n</html>\n",
    "an unknown compression": lambda whole: flipped(whole, whole.rindex(b"PK\x01\x02") + 10),
    "marked as encrypted": lambda whole: flipped(whole, whole.rindex(b"PK\x01\x02") + 8),
    "a broken array header": lambda whole: flipped(whole, whole.index(b"{'descr'", whole.index(b"embeddings.npy"))),
    "another version": lambda _: rewritten(version=lambda version: version + 1),
    "a part left out": lambda _: rewritten(head=lambda _: None),
}


def damaged(tmp_path, how):
    path = tmp_path / "weights.npz"
    if (content := DAMAGE[how](WEIGHTS.read_bytes())) is not None:
        path.write_bytes(content)
    return path


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, input="", timeout=120)


@pytest.mark.parametrize("how", DAMAGE)
def test_damaged_weights_are_refused_in_one_line(tmp_path, how):
    with pytest.raises(HousecallError, match=r"\AThe parser's weights in .+ cannot be read .+ Install again\.\Z"):
        Network(damaged(tmp_path, how))


@pytest.mark.parametrize("command", [("ask", "turn on the light"), ("run",)], ids=["ask", "run"])
@pytest.mark.parametrize("how", ["missing", "truncated", "a flipped byte"])
def test_they_stop_the_start(tmp_path, broker, home_file, command, how):
    path = damaged(tmp_path, how)
    done = python(WITH_WEIGHTS, path, *command, "--broker", broker.address, "--config", home_file)
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    assert f"The parser's weights in {path} cannot be read" in line


def test_they_fit_in_the_wheel():
    assert WEIGHTS.stat().st_size <= 8_000_000


def test_the_daemon_imports_no_torch(broker, obedient, home_file):
    code = """
import atexit, sys
import housecall.app.daemon.process
from housecall.__main__ import main
atexit.register(lambda: print([name for name in ("torch", "housecall.training") if name in sys.modules]))
main()
"""
    done = python(code, "ask", "is the side door locked", "--broker", broker.address, "--config", home_file)
    assert done.stdout.splitlines() == ["Yes. Side door is locked.", "[]"]
