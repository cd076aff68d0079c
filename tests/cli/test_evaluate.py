import json
import os
import signal
import subprocess
from functools import partial
from pathlib import Path

import pytest

from tests.support.daemon import COMMAND, housecall, housecall_here
from tests.support.houses import HOME
from tests.support.ollama import HANG, TINY_MODEL, calls, says
from tests.support.processes import running, wait_until

EXAMPLE = Path(__file__).parents[2] / "config" / "cases.toml.example"
CASES = """
version = 1
cases = [
    { text = "turn off the freezer", calls = [{ name = "turn_off_switch", arguments.device = "Freezer" }] },
    { text = "ring the gong", calls = [{ name = "ring_gong" }] },
]
"""
GONG = """
from pathlib import Path
from housecall import function

@function(phrases=["ring the gong"])
def ring_gong(home):
    "Ring the gong."
    Path(__file__).with_suffix(".rang").touch()
    home.publish("home/gong/set", "1")
"""


def test_models_side_by_side_with_nothing_touched_and_a_broken_one_left_unscored(tmp_path, broker, spy, fake_ollama):
    def reply(request):
        is_gong = "gong" in request["messages"][-1]["content"]
        right = calls(("ring_gong", {}) if is_gong else ("turn_off_switch", {"device": "Freezer"}))
        return {"good": right, "mute": says("no"), "broken": (500, "the runner died")}[request["model"]]

    fake_ollama.on_tools = reply
    for name, text in {
        "home.toml": f'python_functions = ["gong.py"]\n{HOME}',
        "gong.py": GONG,
        "c.toml": CASES,
    }.items():
        (tmp_path / name).write_text(text)
    flags = "--config", tmp_path / "home.toml", "--broker", broker.address, "--cases", tmp_path / "c.toml"
    done = housecall("eval", "good", "broken", "mute", "--failures", *flags)
    assert done.returncode == 1
    assert "broken has no score" in done.stderr and "the runner died" in done.stderr
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "good mute" in lines
    own = lines.index("The model's own answers of 2 of 2")
    assert lines[own + 1 : own + 4] == ["right 2 0", "missed 0 2", "wrong 0 0"]
    assert "mute: ring the gong" in lines and "good: ring the gong" not in lines
    spy.publish("home/last", "1")
    spy.wait_for("home/last")
    assert [message.topic for message in spy.messages] == ["home/last"]
    assert not (tmp_path / "gong.rang").exists()


def test_progress_shows_with_no_terminal_and_ctrl_c_prints_what_was_scored(fake_ollama):
    fake_ollama.on_tools = lambda _: says("no") if len(fake_ollama.chats) < 3 else [HANG]
    command = [*COMMAND, "eval", "--demo", "--json", "--size", "4", "--no-rules", "slow", "never"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    default = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it
    with running(command, env=os.environ | {"HOUSECALL_MODEL__TIMEOUT": "600"}, preexec_fn=default, **pipes) as process:
        wait_until(lambda: len(fake_ollama.chats) == 3, 120)
        process.send_signal(signal.SIGINT)
        printed, told = process.communicate(timeout=60)
    (score,) = json.loads(printed)["models"]
    assert (process.returncode, score["interrupted"], len(score["cases"])) == (130, True, 2)
    assert "slow: 0 of 4" in told and "Traceback" not in told


def test_a_model_that_cannot_be_reached_is_an_error():
    done = housecall_here("eval", "--demo", "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot be scored" in done.stderr and "Traceback" not in done.stderr


def test_the_example_fits_the_demo_home_and_a_sample_of_it_can_be_taken():
    done = housecall_here("eval", "--demo", "--no-model", "--json", "--cases", EXAMPLE, "--size", 4)
    (score,) = json.loads(done.stdout)["models"]
    assert (score["name"], score["asked"], len(score["cases"]), score["served"]["right"]) == (None, 0, 4, 4)


def test_cases_for_another_language_are_refused():
    done = housecall_here("eval", "--demo", "--no-model", "--cases", EXAMPLE, "--language", "zh")
    assert done.returncode == 1 and "--language en" in done.stderr


@pytest.mark.timeout(900)  # on busy cores a model all but stands still
def test_a_real_model_is_scored_on_made_up_cases(real_ollama):
    env = {"HOUSECALL_MODEL__TIMEOUT": "600"}
    done = housecall_here("eval", "--demo", "--json", "--size", 2, "--model", TINY_MODEL, env=env)
    assert done.returncode == 0, done.stderr
    (score,) = json.loads(done.stdout)["models"]
    assert [case["kind"] for case in score["cases"]] == ["single", "no_call"]
    assert (score["asked"], score["unanswered"]) == (2, 0)
    assert score["cases"][0]["model"]["calls"]
