"""TLS, and a restart. Each start of Home Assistant costs seconds, so one test has both."""

import asyncio
import subprocess

from housecall_devices.switchboard import Switchboard
from tests.support.hub import hub_backend, hub_python_or_skip, run_hub, talking_to
from tests.support.processes import eventually


def make_certificate(folder):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=hub"
    files = "-addext subjectAltName=IP:127.0.0.1 -out hub.crt -keyout hub.key"
    subprocess.run(f"{command} {files}".split(), cwd=folder, check=True, capture_output=True)
    return folder / "hub.crt"


async def fault_of(url, ca_file=None):
    async with hub_backend(url, "never sent", ca_file) as backend:
        assert not await Switchboard([backend]).ready()
        return backend.problem, backend.fault.partition(" (")[2].rpartition("). Check")[0]


async def check_what_is_said_of_tls(port, certificate):
    url = f"https://127.0.0.1:{port}"
    assert await fault_of(url) == ("tls", "its certificate is not trusted: self-signed certificate")
    assert "not valid for 'localhost'" in (await fault_of(f"https://localhost:{port}", certificate))[1]
    for name in ("absent.crt", "hub.key"):
        path = certificate.with_name(name)
        assert await fault_of(url, path) == ("tls", f"no certificate can be read from {path}")
    assert await fault_of(f"http://127.0.0.1:{port}") == ("unreachable", "it hung up, as it would if it expects https")


async def test_https_to_a_plain_port_is_named(hub):
    assert await fault_of(f"https://127.0.0.1:{hub.port}") == ("tls", "it speaks plain http")


async def test_over_tls_a_restart_loses_no_device_or_schedule_and_sends_nothing_late(tmp_path, monkeypatch):
    python, certificate = hub_python_or_skip(), make_certificate(tmp_path)
    with run_hub(python, tmp_path) as first:
        await check_what_is_said_of_tls(first.port, certificate)
        await first.add(entity_id="switch.old", state="on", attributes={})
        monkeypatch.setenv("HOUSECALL_HOMEASSISTANT_TOKEN", first.user_token)
        given = {"url": f"wss://127.0.0.1:{first.port}", "ca_file": certificate}
        async with talking_to(homeassistant=given, schedules={"grace_seconds": 600}) as say:
            told = []
            say.assistant.online.set()
            say.assistant.watchers.append(lambda turn: told.append(turn.reply))
            assert await say("turn on the bed light") == "Turned on Bed Light."
            await say("add milk to the shopping list")
            await asyncio.to_thread(first.stop)
            await eventually(lambda: say.house.hub.problem)
            assert await say("turn off the bed light") == "That failed. I can't reach Home Assistant."
            await say("turn on the AC in one second")

            with run_hub(python, tmp_path) as second:
                await eventually(lambda: say.house.hub.is_ready)
                assert await say("turn off the bed light") == "Bed Light is offline."
                assert "milk" in await say("what is on the shopping list")
                assert not say.house.switchboard.is_ready("hub:switch.ac")
                await second.remove(entity_id="switch.old")
                await eventually(lambda: not say.home.get("hub:switch.old"))
                assert say.house.switchboard.is_ready("hub:switch.old")

                await second.finish_starting()
                await eventually(lambda: "Turned on AC." in told)
                assert await second.take_calls() == [["switch.turn_on", {"entity_id": ["switch.ac"]}]]
                assert await say("turn on the bed light") == "Turned on Bed Light."
