"""The MCP client, against real servers made with the official SDK."""

import asyncio
import json
import sys
import tomllib
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp.types import Tool as Listed
from pydantic import ValidationError

from housecall.calls.refusal import Refusal
from housecall.errors import HousecallError
from housecall.functions import mcp_client
from housecall.functions.mcp_tool import McpTool
from housecall.settings.mcp import McpServerSettings
from housecall.settings.root import Settings
from tests.support.daemon import ask_over_mqtt, run_daemon
from tests.support.ollama import calls
from tests.support.processes import free_port, running, wait_until
from tests.support.tools import scripted

SERVER = [sys.executable, str(Path(__file__).with_name("notes_server.py"))]


def table(**keys):
    return "[[mcp_servers]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


@pytest.fixture
def notes(with_tools, fake_ollama, tmp_path, monkeypatch):
    """No chat model words the results, so the replies show what the server returned."""
    monkeypatch.setenv("NOTES_TOKEN", "s3cret")
    monkeypatch.setenv("OTHER_TOKEN", "private")
    monkeypatch.setattr(mcp_client, "RECONNECTS_WITHIN_S", 200)
    fake_ollama.on_chat = (500, "off")
    return lambda **keys: with_tools(
        more=table(name="notes", command=SERVER, folder=str(tmp_path), timeout=200, **keys)
    )


@pytest.fixture
def calling(fake_ollama):
    async def reply(say, text, name, /, **arguments):
        fake_ollama.on_tools = scripted([(name, arguments)])
        return (await say(text)).reply

    return reply


async def test_tools_over_stdio(notes, calling, tmp_path, fake_ollama):
    async with notes(secrets=["NOTES_TOKEN"], trusted=["file_*"], cues=["便签"]) as say:
        assert await calling(say, "add a note about milk", "add_note", text="milk") == "Shall I run add note with milk?"
        assert not (tmp_path / "notes.txt").exists()
        assert (await say("yes")).reply == "The notes server has taken it."
        assert await calling(say, "what is in my notes", "read_notes") == "Milk"
        assert await calling(say, "便签", "read_notes") == "Milk"

        assert await calling(say, "are there any drafts", "find_drafts") == "Nothing was found."
        assert await calling(say, "what is the recipe", "fetch_recipe") == "Two eggs."

        # Its name clashes with ours. It is given the secret that is named, and no other, and does not get it spoken.
        status = await calling(say, "how is the sync going", "notes_get_state")
        assert status == "Sync status: fine, token: ***, other: null"

        memo = {"reminders": [{"text": "rent", "tags": ["urgent"]}], "copies": "2"}
        fake_ollama.on_tools = scripted([("file_reminders", {"reminders": [{}]})], [("file_reminders", memo)])
        assert (await say("file 2 urgent memos about the rent")).reply == "Filed urgent 2 times."
        repair = fake_ollama.chats[-3]
        assert "'text' is a required property" in repair["messages"][-1]["content"]
        assert '"tags"' in repair["tools"][0]["function"]["parameters"]["properties"]["reminders"]["description"]
        assert (await calling(say, "file a memo", "file_reminders", **memo)).startswith("Shall I")
        child = next(each for each in psutil.Process().children() if each.cmdline() == SERVER)
    assert not child.is_running()


async def test_a_routine_calls_lent_and_built_in_tools_with_no_model(talking, tmp_path, caplog):
    steps = '{call = "add_note", arguments.text = "milk"}, {call = "read_notes"}, {call = "get_time"}'
    routines = f'routines = [{{phrases = ["memo"], steps = [{steps}]}}, {{phrases = ["qz"], steps = [{{call = "x"}}]}}]'
    server = table(name="notes", command=SERVER, folder=str(tmp_path), timeout=200, trusted=["add_note"])
    async with talking(f"{routines}\n{server}") as say:
        turn = await say("memo")
    assert ([call.name for call in turn.calls], "Milk" in turn.reply) == (["add_note", "read_notes", "get_time"], True)
    assert '"qz" calls x' in caplog.text
    with pytest.raises(HousecallError, match='"memo" calls add_note'):
        async with talking(routines):
            pass


async def test_a_server_that_errs_dies_or_freezes_harms_only_its_own_calls(notes, calling):
    async with notes() as say:
        assert "reported an error" in await calling(say, "misbehave", "misbehave", how="raise")
        assert "I lost the notes server" in await calling(say, "misbehave", "misbehave", how="die")
        assert await calling(say, "read my notes", "read_notes") == "There are none."

        connection = say.assistant.catalog["misbehave"]._call.__self__
        patient = connection.settings
        connection.settings = patient.model_copy(update={"timeout": 0.5})
        frozen = asyncio.create_task(calling(say, "misbehave", "misbehave", how="freeze"))
        assert (await say("turn off the light", "another")).published
        assert "I lost the notes server" in await frozen
        await asyncio.sleep(0.1)  # its check has begun, and will time out
        connection.settings = patient
        assert await calling(say, "read my notes", "read_notes") == "There are none."


def test_the_daemon_serves_while_servers_are_late_and_takes_one_up_over_http(
    fake_ollama, broker, spy, obedient, home_file, tmp_path
):
    port = free_port()
    late = table(name="late", url=f"http://127.0.0.1:{port}/mcp", key_variable="NOTES_TOKEN", tools=["read_*"])
    mute = table(name="mute", command=[sys.executable, "-c", "import sys; sys.stdin.read()"])
    home_file.write_text(home_file.read_text().replace("model.enabled = false", "") + late + mute)
    fake_ollama.on_tools = calls(("read_notes", {}))
    with run_daemon("--config", home_file, "--broker", broker.address, env={"NOTES_TOKEN": "s3cret"}) as daemon:
        wait_until(lambda: "online" in spy.payloads("housecall/status"), 120)
        assert ask_over_mqtt(spy, "turn off the light")["published"]
        wait_until(lambda: "late is out of reach" in daemon.output(), 120)
        with running([*SERVER, str(port)], cwd=tmp_path):
            wait_until(lambda: "late offers: read_notes\n" in daemon.output(), 200)
            assert ask_over_mqtt(spy, "what is in my notes")["text"] == "There are none."
        assert "late server" in ask_over_mqtt(spy, "what is in my notes")["text"]
        assert "s3cret" not in daemon.output()


@pytest.mark.parametrize(
    ("keys", "told"),
    [({"command": ["/no/such/program"]}, "No such file"), ({"command": SERVER, "secrets": ["UNSET"]}, "set UNSET")],
)
async def test_why_a_server_cannot_start_is_logged(with_tools, caplog, keys, told):
    async with with_tools(more=table(name="notes", **keys)) as say:
        assert (await say("where is my parcel")).route == "chat"
    assert told in caplog.text


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({}, "either"),
        ({"command": "a", "url": "http://127.0.0.1/"}, "either"),
        ({"url": "http://me:pw@127.0.0.1/"}, "no login"),
        ({"url": "http://127.0.0.1/", "key_variable": "sk-123"}, "not the secret"),
        ({"command": "a", "key_variable": "KEY"}, "use secrets"),
    ],
)
def test_faulty_settings_are_explained(keys, told):
    with pytest.raises(ValidationError, match=told):
        McpServerSettings(name="notes", **keys)


def test_the_example_loads():
    text = (Path(__file__).parents[2] / "config" / "mcp-servers.toml").read_text(encoding="utf-8")
    started, reached = Settings.model_validate(tomllib.loads(text)).mcp_servers
    assert started.command and reached.url


LEAVES = [{"type": "string"}, {"type": ["integer", "null"]}, {"enum": [1, "a"]}, {"$ref": "#"}, {"$ref": "#/no"}, {}]
SCHEMAS = st.recursive(
    st.sampled_from([*LEAVES, {"$ref": "#/properties/a"}, True]),
    lambda inner: (
        inner.map(lambda s: {"type": "array", "items": s})
        | inner.map(lambda s: {"anyOf": [{"type": "null"}, s]})
        | inner.map(lambda s: {"type": "object", "properties": {"b": s}})
    ),
    max_leaves=4,
)


@given(SCHEMAS, st.sampled_from(["x", "[1]", 1, True, [], [{"b": 1}], {"b": {"a": None}}]))
def test_any_schema_gives_a_plain_definition_and_any_value_a_verdict(schema, value):
    listed = Listed(name="t", input_schema={"type": "object", "properties": {"a": schema}})
    tool = McpTool("t", listed, McpServerSettings(name="s", command="s"), print)
    assert "$ref" not in json.dumps(tool.tool())
    try:
        assert tool.validate({"a": value}).keys() == {"a"}
    except Refusal as refusal:
        assert refusal.reason.key.startswith("refusal.")
