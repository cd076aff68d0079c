import json
import os
import shlex
import signal
import subprocess
from contextlib import contextmanager, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.cli.browser.agent import MOST_PAGES, PER_SECONDS, PageRateLimit, address_in
from housecall.desktop import is_web_address
from tests.support.daemon import COMMAND, ask_json, housecall
from tests.support.processes import running, wait_until

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


@contextmanager
def agent(broker, tmp_path, *arguments, display=":none"):
    log = tmp_path / "agent.log"
    command = [*COMMAND, "browser", "--broker", f"127.0.0.1:{broker.port}", *arguments]
    environment = os.environ | {"DISPLAY": display}
    with log.open("w") as output, running(command, env=environment, stdout=output, stderr=output) as process:
        wait_until(lambda: "Opening the pages" in log.read_text())
        yield log
        process.terminate()
        assert process.wait(30) == 0, log.read_text()


@pytest.fixture
def chromium_desktop(tmp_path, monkeypatch, own_surroundings):
    """The name of a display whose browser is Chromium."""
    program, id_file = tmp_path / "browser", tmp_path / "browser-id"
    command = shlex.join(["chromium", f"--user-data-dir={tmp_path / 'profile'}", *CHROMIUM_FLAGS])
    program.write_text(f"#!/bin/sh\necho $$ > '{id_file}'\nexec {command} \"$1\"\n")
    program.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(program))
    with running(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"
        with suppress(FileNotFoundError, ProcessLookupError):
            os.killpg(os.getpgid(int(id_file.read_text())), signal.SIGKILL)


def page(url):
    return json.dumps({"url": url})


def test_open_the_browser_makes_chromium_show_the_home_page(broker, spy, web, chromium_desktop, tmp_path):
    web.files["/home"] = b"<!doctype html><script>fetch('/shown')</script>"
    home_page = {"HOUSECALL_BROWSER__HOME_PAGE": f"{web.url}/home"}
    with agent(broker, tmp_path, display=chromium_desktop):
        ask_json("open the browser", "--no-model", "--broker", f"127.0.0.1:{broker.port}", env=home_page)
        wait_until(lambda: "/shown" in web.paths, timeout=120)
        assert "Chrome" in web.requests[0][1]["User-Agent"]
        assert json.loads(spy.wait_for("housecall/browser/opened")) == {"url": f"{web.url}/home"}


def test_only_a_fresh_web_address_on_its_own_topic_is_opened(broker, spy, noting_browser, tmp_path):
    spy.publish("hall/screen", page("http://example.org/retained"), retain=True)
    with agent(broker, tmp_path, "--topic", "hall/screen"):
        spy.publish("housecall/browser", page("http://example.org/another-screen"))
        for payload in (page("file:///etc/hostname"), page(7), "{", b"\xff", "[" * 5000, page("http://a/" * 100_000)):
            spy.publish("hall/screen", payload)
        spy.publish("hall/screen", "http://example.org/plain")
        assert json.loads(spy.wait_for("hall/screen/opened")) == {"url": "http://example.org/plain"}
        assert wait_until(noting_browser.pages) == ["http://example.org/plain"]


def test_a_flood_opens_only_a_few_pages(broker, spy, noting_browser, tmp_path):
    with agent(broker, tmp_path) as log:
        for number in range(MOST_PAGES + 10):
            spy.publish("housecall/browser", page(f"http://example.org/{number}"))
        wait_until(lambda: log.read_text().count("Ignored a page") == 10)
        wait_until(lambda: len(noting_browser.pages()) >= MOST_PAGES)
    assert sorted(noting_browser.pages()) == [f"http://example.org/{number}" for number in range(MOST_PAGES)]


def test_the_limit_lifts_with_time():
    limit = PageRateLimit()
    assert all(limit.allows(0) for _ in range(MOST_PAGES))
    assert not limit.allows(PER_SECONDS - 1)
    assert limit.allows(PER_SECONDS)


@given(st.binary() | st.text().map(lambda text: page(f"http://{text}").encode()))
def test_any_payload_gives_a_web_address_or_nothing(payload):
    assert (url := address_in(payload)) is None or is_web_address(url)


def test_what_is_lacking_is_named(broker):
    named = ["--broker", f"127.0.0.1:{broker.port}"]
    for arguments, fix in (([], "--broker"), (named, "DISPLAY"), ([*named, "--topic", "#"], "--topic")):
        done = housecall("browser", *arguments)
        assert done.returncode == 1
        assert fix in done.stderr
