"""The real `housecall` command, as a process."""

import json
import os
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.processes import running, wait_until

COMMAND = [sys.executable, "-m", "housecall"]


def housecall(*args, env=None, timeout=120, **options):
    """`env` adds to the environment."""
    options.setdefault("input", "")
    command = [*COMMAND, *map(str, args)]
    return subprocess.run(
        command, env=os.environ | (env or {}), capture_output=True, text=True, timeout=timeout, **options
    )


def ask_json(*args, env=None):
    done = housecall("ask", "--json", *args, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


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
