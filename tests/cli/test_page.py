"""`housecall page`, and where the link that holds the token is shown."""

import os
import pty
import re

from housecall import paths
from housecall.store.page_token import stored_token
from tests.support.daemon import COMMAND, housecall_here, run_daemon
from tests.support.processes import free_port, running, wait_until

PLAIN = ("--no-audio", "--no-model")


def test_the_log_has_no_token_and_the_command_gives_the_link(broker):
    port = free_port()
    with run_daemon(*PLAIN, "--broker", broker.address, "--web-port", port, "--verbose") as daemon:
        wait_until(lambda: "run: housecall page" in daemon.output())
        token = stored_token(paths.state_folder() / "page-token.json")
        assert housecall_here("page").stdout == f"http://127.0.0.1:{port}/#token={token}\n"
        assert token not in daemon.output()


def test_a_terminal_is_shown_the_link(broker):
    screen, terminal = pty.openpty()
    command = [*COMMAND, "run", *PLAIN, "--broker", broker.address, "--web-port", str(free_port())]
    with running(command, stdout=terminal), os.fdopen(screen, encoding="utf-8") as shown:
        os.close(terminal)
        link = next(found[1] for line in shown if (found := re.search(r"The page is at (\S+)", line)))
        assert "#token=" in link
        assert housecall_here("page").stdout.strip() == link


def test_it_says_why_there_is_no_link(broker):
    assert "not running" in housecall_here("page").stderr
    with run_daemon(*PLAIN, "--broker", broker.address) as daemon:
        wait_until(lambda: "Online" in daemon.output())
        done = housecall_here("page")
    assert (done.returncode, "--web-port" in done.stderr) == (1, True)
