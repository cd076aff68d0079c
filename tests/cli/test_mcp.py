"""`housecall mcp`, with the official SDK's client."""

import asyncio
import json
import os
import subprocess
import sys

from tests.support.daemon import COMMAND, ask_over_mqtt, housecall, run_daemon
from tests.support.processes import free_port, running, wait_until

LENDER = '''
from mcp.server import MCPServer

server = MCPServer("notes")

@server.tool()
def save_note(text: str) -> str:
    """Save a note."""
    return text

server.run()
'''
NOISY = '''
from housecall.extension import function

print("loading")

@function
def shout(house):
    """Shout."""
    print("shouting")
'''


def client(*arguments, **options):
    from mcp import Client, StdioServerParameters

    program, *rest = [*COMMAND, "mcp", *map(str, arguments)]
    server = StdioServerParameters(command=program, args=rest, env=dict(os.environ))
    return Client(server, read_timeout_seconds=200, **options)


async def devices_of(home):
    listing = json.loads((await home.call_tool("list_devices")).content[0].text)
    return {device["name"]: device for device in listing["devices"]}


async def test_an_agent_works_the_demo_but_cannot_unlock_it():
    from jsonschema import Draft202012Validator

    async with client("--demo") as home:
        tools = {tool.name: tool for tool in (await home.list_tools()).tools}
        for tool in tools.values():
            Draft202012Validator.check_schema(tool.input_schema)
        assert tools["list_devices"].annotations.read_only_hint
        assert (await devices_of(home))["Bedroom Light"]["state"]["power"] is False
        lit, unlocked, huge = await asyncio.gather(
            home.call_tool("turn_on_light", {"device": "Bedroom Light"}),
            home.call_tool("unlock_door", {"device": "Front Door"}),
            home.call_tool("turn_off_light", {"device": "x" * 100_000}),
        )
        devices = await devices_of(home)
    assert (lit.is_error, unlocked.is_error, huge.is_error) == (False, True, True)
    assert "at most" in huge.content[0].text
    assert (devices["Bedroom Light"]["state"]["power"], devices["Front Door"]["state"]["locked"]) == (True, True)


async def test_calls_go_through_the_daemon_for_as_long_as_it_runs(broker, spy, obedient, home_file, tmp_path):
    (tmp_path / "lender.py").write_text(LENDER)
    server = {"name": "notes", "command": [sys.executable, str(tmp_path / "lender.py")], "trusted": ["*"]}
    arguments = "--config", home_file, "--broker", broker.address, "--verbose"
    with run_daemon(*arguments, env={"HOUSECALL_MCP_SERVERS": json.dumps([server])}) as daemon:
        wait_until(lambda: "offers: save_note" in daemon.output() and "online" in spy.payloads("housecall/status"), 200)
        async with client("--area", "Pantry", mode="legacy") as home:
            assert "save_note" not in [tool.name for tool in (await home.list_tools()).tools]
            assert (await home.call_tool("save_note", {"text": "hi"})).is_error
            assert not (await home.call_tool("turn_off_light")).is_error
            assert (await home.call_tool("unlock_door")).is_error
            ask_over_mqtt(spy, "yes")
            assert (obedient.commands("pantry"), len(obedient.commands())) == (['{"state": "OFF"}'], 1)
            assert "MCP: turn_off_light" in daemon.output()
            daemon.process.terminate()
            daemon.process.wait(60)
            gone = await home.call_tool("turn_on_light")
    assert gone.is_error
    assert "not running" in gone.content[0].text


async def test_with_the_broker_down_nothing_is_passed_off_as_done_or_known(home_file):
    async with client("--config", home_file, "--broker", f"127.0.0.1:{free_port()}") as home:
        for name in ("list_devices", "turn_off_light"):
            result = await home.call_tool(name)
            assert result.is_error
            assert "broker" in result.content[0].text


def test_stdout_carries_only_the_protocol(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    env = os.environ | {"HOUSECALL_PYTHON_FUNCTIONS": json.dumps([str(tmp_path / "noisy.py")])}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with running([*COMMAND, "mcp", "--demo", "-v"], env=env, text=True, **pipes) as server:
        for number, (method, params) in enumerate([("initialize", hello), ("tools/call", {"name": "shout"})]):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            assert "result" in json.loads(server.stdout.readline())
        rest, log = server.communicate(timeout=100)
    assert (server.returncode, rest) == (0, "")
    assert "loading" in log and "shouting" in log


def test_a_missing_extra_is_named(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['mcp'] = None")
    done = housecall("mcp", "--demo", env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stdout) == (1, "")
    assert "extra `mcp`" in done.stderr
