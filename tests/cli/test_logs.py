import os
import re
import subprocess
import sys

import pytest

SCRIPT = """
import logging
from housecall.cli import logs
logs.start()
logging.warning("one\\n<0>two\\x9b\\0")
logs.print_fatal("three\\u202e")
1 / 0
"""


@pytest.mark.parametrize("is_journal", [True, False], ids=["journal", "variable inherited"])
def test_only_the_journal_gets_a_priority_on_each_line_and_no_clock(tmp_path, is_journal):
    with (path := tmp_path / "log").open("w") as log:
        stream = (path if is_journal else tmp_path).stat()
        env = os.environ | {"JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino}"}
        subprocess.run([sys.executable, "-c", SCRIPT], stderr=log, env=env)
    lines = path.read_text().splitlines()
    if is_journal:
        assert lines[:3] == ["<4>one", r"<4><0>two\u009b\u0000", r"<3>three\u202e"]
        assert {line[:3] for line in lines[3:]} == {"<2>"}
        assert "ZeroDivisionError" in lines[-1]
    else:
        assert re.fullmatch(r"\d\d:\d\d:\d\d WARNING one", lines[0])
        assert lines[1:3] == [r"<0>two\u009b\u0000", r"three\u202e"]


def test_nothing_is_lost_while_portaudio_has_silenced_stderr():
    silenced = "import os; os.dup2(os.open(os.devnull, os.O_WRONLY), 2); logging.warning('kept')"
    script = SCRIPT.replace("logs.start()", f"logs.start(); {silenced}")
    assert "WARNING kept" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
