"""The real `housecall` command: as a process, or in this one where nothing depends on that."""

import io
import json
import logging
import os
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.support.processes import running, wait_until

COMMAND = [sys.executable, "-m", "housecall"]


def housecall(*args, env=None, timeout=120, **options):
    """`env` adds to the environment."""
    options.setdefault("input", "")
    command = [*COMMAND, *map(str, args)]
    return subprocess.run(
        command, env=os.environ | (env or {}), capture_output=True, text=True, timeout=timeout, **options
    )


def housecall_here(*args, env=None):
    """Like `housecall`, without the second or two that a process spends on imports.

    Not for a command that takes signals or input, nor for a variable that a library reads as it is imported.
    """
    from housecall.cli.main import main

    with (
        patch.dict(os.environ, {name: str(value) for name, value in (env or {}).items()}),
        patch.object(sys, "argv", ["housecall", *map(str, args)]),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
        _logging_left_to_the_command(),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return subprocess.CompletedProcess(args, ended.value.code, stdout.getvalue(), stderr.getvalue())


@contextmanager
def _logging_left_to_the_command():
    names = ("", "housecall", "housecall.models", "housecall_devices")
    levels = {logger: logger.level for logger in map(logging.getLogger, names)}
    try:
        with patch.object(logging.root, "handlers", []):
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


def ask_json(*args, env=None, run=housecall):
    done = run("ask", "--json", *args, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def ask_json_here(*args, env=None):
    return ask_json(*args, env=env, run=housecall_here)


@dataclass
class Daemon:
    process: subprocess.Popen
    log: Path

    def output(self):
        return self.log.read_text(encoding="utf-8", errors="replace")


@contextmanager
def run_daemon(*args, env=None, **options):
    """`housecall run` with these arguments. Its output is shown if the test fails."""
    with tempfile.NamedTemporaryFile() as log:
        command = [*COMMAND, "run", *map(str, args)]
        daemon = None
        try:
            with running(command, env=os.environ | (env or {}), stdout=log, stderr=log, **options) as process:
                yield (daemon := Daemon(process, Path(log.name)))
        finally:
            print(daemon and daemon.output())


def ask_over_mqtt(spy, text, **fields):
    """The reply to one typed request."""
    request_id = uuid.uuid4().hex
    spy.publish("housecall/ask", json.dumps({"id": request_id, "text": text} | fields))
    replies = wait_until(lambda: [r for r in map(json.loads, spy.payloads("housecall/reply")) if r["id"] == request_id])
    return replies[0]
