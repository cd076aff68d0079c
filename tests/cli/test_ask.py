"""What `housecall ask` spends its time on, and how it ends."""

from tests.support.daemon import housecall, run_daemon
from tests.support.processes import free_port

TIMED = {"PYTHONPROFILEIMPORTTIME": "1"}


def imported(done):
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines() if line.startswith("import time")}


def test_without_its_broker_it_replies_and_fails_and_the_parser_loads_nothing_heavy(home_file):
    options = ["--broker", f"127.0.0.1:{free_port()}", "--config", home_file]
    done = housecall("ask", *options, "turn off the light", env=TIMED | {"HOUSECALL_MODEL__ENABLED": "true"})
    assert (done.returncode, "can't reach the MQTT broker" in done.stdout) == (1, True)
    assert "paho" in imported(done)
    assert not imported(done) & {"aiohttp", "httpx", "mcp", "torch", "ollama", "rich", "housecall.cli.doctor"}


def test_a_named_daemon_answers_without_the_settings_being_loaded(broker, spy, obedient, home_file):
    env = {"HOUSECALL_NAME": "hall"}
    with run_daemon("--broker", broker.address, "--config", home_file, env=env):
        spy.wait_for("housecall/rooms/hall/status")
        elsewhere = {"HOUSECALL_AREA": "Pantry", "HOUSECALL_BROKER": broker.address}
        done = housecall("ask", "turn off the light", env=env | elsewhere | TIMED)
    assert (done.returncode, done.stdout) == (0, "Turned off Pantry light.\n")
    assert "typer" in imported(done)
    assert not imported(done) & {"asyncio", "housecall.settings.root"}
