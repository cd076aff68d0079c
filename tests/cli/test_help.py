import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from housecall.cli.help_text import COMMAND_GROUPS, EXAMPLES
from housecall.cli.main import commands

NAMES = [name for names in COMMAND_GROUPS.values() for name in names]


def help_of(command):
    done = CliRunner().invoke(commands, [*command.split(), "--help"], prog_name="housecall")
    assert done.exit_code == 0, done.exception
    return done.output


def test_each_command_is_listed_under_its_heading_with_what_it_does():
    sections = dict(part.partition(":\n")[::2] for part in help_of("").split("\n\n"))
    for heading, names in COMMAND_GROUPS.items():
        rows = [row.split() for row in sections[heading].splitlines() if not row.startswith("   ")]
        assert [row[0] for row in rows if len(row) > 1] == list(names)


@pytest.mark.parametrize("command", dict.fromkeys([*NAMES, *EXAMPLES]))
def test_each_help_has_examples_that_the_command_takes(command):
    shown = help_of(command)
    for example in EXAMPLES[command]:
        assert f"housecall {example}" in shown
        words, chosen = shlex.split(example.partition(">")[0].replace("--help", "")), typer.main.get_command(commands)
        while words and hasattr(chosen, "commands") and words[0] in chosen.commands:
            chosen = chosen.get_command(None, words.pop(0))
        chosen.make_context(command, words or ["install"] * hasattr(chosen, "commands"))


def test_bash_completes_commands_and_flags(tmp_path):
    script = """
        eval "$(housecall --show-completion)"
        completer=$(complete -p housecall); completer=${completer#*-F }; completer=${completer%% *}
        for line in "serv" "service unin" "service install --no-a"; do
            COMP_WORDS=(housecall $line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            $completer housecall; echo "${COMPREPLY[*]}"
        done"""
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True, cwd=tmp_path)
    assert done.stdout.splitlines() == ["service", "uninstall", "--no-audio"], done.stderr
