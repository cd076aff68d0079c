"""What is particular to the OpenAI and Anthropic styles."""

import json
import subprocess
import sys
from contextlib import aclosing

import httpx2
import pytest
from pydantic import ValidationError

from housecall.models.backends import open_model
from housecall.models.server import ChatMessage, ModelFault, Prompt, ToolCall
from housecall.settings.models import ModelSettings
from tests.support.model_servers import FakeModelServer, Lines, event

HELLO = Prompt([ChatMessage("user", "Hello")], max_tokens=100)
TWO_RESULTS = [
    ChatMessage("system", "Be brief."),
    ChatMessage("user", "Compare"),
    ChatMessage("assistant", "", (ToolCall("look", {"at": 1}), ToolCall("look", {"at": 2}))),
    ChatMessage("tool", "first", tool_name="look"),
    ChatMessage("tool", "second", tool_name="look"),
]
both_styles = pytest.mark.parametrize("api", ["openai", "anthropic"])


async def ask(server, api, *prompts, **table):
    async with aclosing(open_model(ModelSettings(api=api, url=server.url, name="m", timeout=120, **table))) as model:
        return [piece for prompt in prompts or [HELLO] async for piece in model.stream(prompt)]


async def test_openai_gets_each_result_with_the_id_of_its_call(model_server):
    model_server.reply = Lines("openai").end()
    await ask(model_server, "openai", Prompt(TWO_RESULTS + TWO_RESULTS[2:], 9))
    messages = model_server.bodies[0]["messages"]
    asked = {call["id"]: call["function"]["arguments"] for one in messages for call in one.get("tool_calls", ())}
    answered = [(asked.pop(one["tool_call_id"]), one["content"]) for one in messages if one["role"] == "tool"]
    assert answered == [('{"at": 1}', "first"), ('{"at": 2}', "second")] * 2
    assert model_server.paths == ["/v1/chat/completions"]


async def test_anthropic_gets_results_together_and_no_blank_text(model_server):
    model_server.reply = Lines("anthropic").end()
    await ask(model_server, "anthropic", Prompt(TWO_RESULTS, 9))
    body = model_server.bodies[0]
    _, calls, results = body["messages"]
    assert [block["input"] for block in calls["content"]] == [{"at": 1}, {"at": 2}]
    assert [(block["tool_use_id"], block["content"]) for block in results["content"]] == [
        (calls["content"][0]["id"], "first"),
        (calls["content"][1]["id"], "second"),
    ]
    assert (results["role"], body["system"]) == ("user", "Be brief.")
    assert (model_server.paths, model_server.headers[0]["anthropic-version"]) == (["/v1/messages"], "2023-06-01")


async def test_anthropic_gets_a_schema_without_the_keywords_that_it_refuses(model_server):
    model_server.reply = Lines("anthropic").end()
    schema = {"maxItems": 8, "items": {"anyOf": [{"properties": {"minimum": {"type": "number", "minimum": 0}}}]}}
    await ask(model_server, "anthropic", Prompt(HELLO.messages, 9, schema=schema))
    sent = {"items": {"anyOf": [{"properties": {"minimum": {"type": "number"}}}]}}
    assert model_server.bodies[0]["output_config"] == {"format": {"type": "json_schema", "schema": sent}}


async def test_anthropic_is_sent_no_open_object_in_a_schema(model_server):
    model_server.reply = Lines("anthropic").says("{}")
    await ask(model_server, "anthropic", Prompt(HELLO.messages, 9, schema={"items": {"type": "object"}}))
    sent = model_server.bodies[0]["output_config"]["format"]["schema"]
    assert sent == {"items": {"type": "object", "additionalProperties": False}}


def parameters(body):
    return {key: value for key, value in body.items() if key not in ("model", "messages", "stream")}


@pytest.mark.parametrize(
    ("api", "table", "sent"),
    [
        ("openai", {}, {"max_tokens": 2100, "temperature": 0}),
        ("openai", {"reasoning_effort": "None"}, {"max_tokens": 100, "temperature": 0, "reasoning_effort": "none"}),
        (
            "openai",
            {"reasoning_effort": "minimal", "send_temperature": False, "token_limit_key": "max_completion_tokens"},
            {"max_completion_tokens": 2100, "reasoning_effort": "minimal"},
        ),
        ("anthropic", {}, {"max_tokens": 2100, "temperature": 0}),
        (
            "anthropic",
            {"reasoning_effort": "none", "send_temperature": False},
            {"max_tokens": 100, "thinking": {"type": "disabled"}},
        ),
        (
            "anthropic",
            {"reasoning_effort": "low"},
            {"max_tokens": 2100, "temperature": 0, "output_config": {"effort": "low"}},
        ),
    ],
)
async def test_the_settings_alone_choose_the_parameters(model_server, api, table, sent):
    model_server.reply = Lines(api).says("Hi")
    await ask(model_server, api, **table)
    assert list(map(parameters, model_server.bodies)) == [sent]


@pytest.mark.parametrize(
    ("api", "url", "sent"),
    [
        ("openai", "https://api.openai.com/v1", {"max_completion_tokens": 2100}),
        ("anthropic", "https://api.anthropic.com", {"max_tokens": 2100}),
    ],
)
async def test_the_makers_services_get_only_what_all_of_their_models_take(monkeypatch, api, url, sent):
    bodies = []

    async def in_place_of_the_network(_, request):
        bodies.append(json.loads(request.content))
        return httpx2.Response(200, content=b"\n".join([*Lines(api).says("Hi"), b""]))

    monkeypatch.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", in_place_of_the_network)
    assert [piece async for piece in open_model(ModelSettings(api=api, url=url, name="m")).stream(HELLO)]
    assert list(map(parameters, bodies)) == [sent]


@pytest.mark.parametrize(
    ("api", "table"),
    [
        ("anthropic", {"reasoning_effort": "minimal"}),
        ("ollama", {"reasoning_effort": "max"}),
        ("ollama", {"send_temperature": False}),
        ("anthropic", {"token_limit_key": "max_tokens"}),
    ],
)
def test_a_parameter_that_the_style_lacks_is_refused(api, table):
    with pytest.raises(ValidationError, match=next(iter(table))):
        ModelSettings(api=api, url="http://localhost", name="m", **table)


@both_styles
@pytest.mark.parametrize(
    ("status", "said"), [(400, "refused.*reasoning effort.*no temperature here"), (429, "too often"), (500, "an error")]
)
async def test_an_error_is_told_and_the_request_is_not_repeated(model_server, api, status, said):
    model_server.reply = (status, "no temperature here")
    with pytest.raises(ModelFault, match=said):
        await ask(model_server, api)
    assert len(model_server.bodies) == 1


@both_styles
async def test_nothing_that_an_sdk_finds_in_the_environment_is_used(model_server, api, monkeypatch):
    with FakeModelServer() as elsewhere:
        for maker in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{maker}_BASE_URL", elsewhere.url)
            monkeypatch.setenv(f"{maker}_CUSTOM_HEADERS", "X-Gateway-Key: private\nAuthorization: Bearer private")
            for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "PROFILE"):
                monkeypatch.setenv(f"{maker}_{name}", "private")
        model_server.reply = Lines(api).says("Hi")
        await ask(model_server, api)
    (headers,) = model_server.headers
    assert "private" not in str(headers)
    assert elsewhere.paths == []


@both_styles
async def test_a_line_without_an_end_is_cut_off(model_server, api):
    model_server.reply = [b"data: " + b"a" * 5 * 2**20]
    with pytest.raises(ModelFault, match="would not stop"):
        await ask(model_server, api)


@both_styles
async def test_a_missing_sdk_is_a_fault_of_the_model_alone(model_server, api, monkeypatch):
    monkeypatch.setitem(sys.modules, api, None)
    monkeypatch.delitem(sys.modules, f"housecall.models.{api}_style", raising=False)
    with pytest.raises(ModelFault, match=f"package {api}.*install Housecall again"):
        await ask(model_server, api)


def test_no_sdk_is_imported_for_the_default_settings():
    script = (
        "import sys, housecall.cli.main, housecall.app.assembly, housecall.cli.doctor.checks;"
        "print(*{'openai', 'anthropic', 'httpx2'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


@both_styles
@pytest.mark.parametrize("written", ["", '{"room": "ki'])
async def test_a_call_that_was_cut_short_is_not_made_without_its_target(model_server, api, written):
    lines = Lines(api)
    model_server.reply = lines.call(0, "on", {"a": 1}) + lines.call(1, "off", written) + lines.end(cut_short=True)
    (piece,) = await ask(model_server, api)
    assert (piece.calls, piece.cut_short) == ((ToolCall("on", {"a": 1}),), True)


@both_styles
async def test_calls_that_are_unreadable_or_unfinished_are_a_fault(model_server, api):
    lines = Lines(api)
    for reply, said in [
        (lines.call(0, "off", "{room: hall}") + lines.end(), "couldn't read"),
        (lines.call(0, "off", "[1]") + lines.end(), "couldn't read"),
        (lines.call(0, "off", ""), "lost the connection"),
        ((404, "no such page"), "address is right"),
    ]:
        model_server.reply = reply
        with pytest.raises(ModelFault, match=said):
            await ask(model_server, api)


@pytest.mark.parametrize("marks", [[{}, {}], [{"index": 0, "id": "a"}, {"index": 0, "id": "b"}]])
async def test_calls_are_told_apart_on_servers_that_do_not_number_them(model_server, marks):
    calls = [mark | {"function": {"name": "off", "arguments": f'{{"n": {n}}}'}} for n, mark in enumerate(marks)]
    model_server.reply = [event({"choices": [{"delta": {"tool_calls": calls}}]}), *Lines("openai").end()]
    assert (await ask(model_server, "openai"))[0].calls == (ToolCall("off", {"n": 0}), ToolCall("off", {"n": 1}))


async def test_arguments_that_come_whole_at_the_start_are_kept(model_server):
    block = {"type": "tool_use", "id": "a", "name": "off", "input": {"room": "hall"}}
    start = event({"type": "content_block_start", "index": 0, "content_block": block})
    model_server.reply = [start, *Lines("anthropic").end()]
    assert (await ask(model_server, "anthropic"))[0].calls == (ToolCall("off", {"room": "hall"}),)
