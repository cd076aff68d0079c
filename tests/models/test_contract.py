"""What every style of server must do: on a real Ollama, which serves all three, and on a fake for faults."""

import asyncio
import gc
import itertools
import json
import logging
from contextlib import aclosing

import httpx
import psutil
import pytest

from housecall.languages.language import load_language
from housecall.models.backends import open_model
from housecall.models.server import ChatMessage, ModelFault, Prompt, ToolCall
from housecall.provisioning.ollama.templates import CHATML_STOPS, template_for
from housecall.settings.models import ModelSettings
from tests.support.model_servers import STYLES, FakeModelServer, Lines
from tests.support.ollama import HANG, HANG_UP, TINY_MODEL
from tests.support.processes import eventually, free_port, wait_until

HELLO = Prompt([ChatMessage("user", "Hello")], max_tokens=8)
KEY = "sk-4f9c2b7e"
ROOM = {"type": "object", "properties": {"room": {"type": "string"}}, "required": ["room"]}
TOOL = {"type": "function", "function": {"name": "look", "description": "Look in a room.", "parameters": ROOM}}


@pytest.fixture(params=STYLES)
def api(request):
    return request.param


@pytest.fixture
def lines(api):
    return Lines(api)


@pytest.fixture
def faked(api, model_server, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    usual = {"api": api, "url": model_server.url, "name": "small", "key_variable": "MY_KEY", "timeout": 120}
    return lambda **settings: aclosing(open_model(ModelSettings(**usual | settings)))


@pytest.fixture
def real(api, ollama_with_tiny_model):
    """OLLAMA_HOST leads nowhere, so only the table's own address can work."""
    table = {"api": api, "url": f"http://{ollama_with_tiny_model.address}", "reasoning_effort": "none", "timeout": 250}
    return lambda name=TINY_MODEL: aclosing(open_model(ModelSettings(name=name, **table)))


@pytest.fixture(scope="session")
def model_with_tools(ollama_with_tiny_model):
    """The tiny model with a template that shows it tools and their results."""
    made = {"model": "with-tools", "from": TINY_MODEL, "template": template_for("<|im_start|> <tool_call>", 0)}
    made |= {"parameters": {"stop": CHATML_STOPS, "repeat_penalty": 1}, "stream": False}
    url = f"http://{ollama_with_tiny_model.address}/api/create"
    httpx.post(url, json=made, trust_env=False, timeout=200).raise_for_status()
    return made["model"]


async def pieces_of(model, prompt=HELLO):
    return [piece async for piece in model.stream(prompt)]


async def text_of(model, prompt=HELLO):
    return "".join(piece.text for piece in await pieces_of(model, prompt))


async def cause_of(attempt):
    with pytest.raises(ModelFault) as raised:
        await attempt
    assert "请" in load_language("zh").say(raised.value.reason)
    return raised.value.reason.key.removeprefix("model_fault.")


async def test_a_real_reply_streams_until_it_is_cut_short(real):
    async with real() as model:
        await model.check()
        pieces = await pieces_of(model, Prompt([ChatMessage("user", "Tell me a long story.")], 5))
    assert sum(bool(piece.text) for piece in pieces) > 1
    assert pieces[-1].cut_short


async def test_a_real_reply_keeps_to_a_schema(real, api):
    if api == "anthropic":
        pytest.skip("Ollama 0.24 ignores a schema in this style")
    schema = {"type": "object", "properties": {"a": {"enum": ["zork"]}}, "required": ["a"]}
    async with real() as model:
        assert json.loads(await text_of(model, Prompt(HELLO.messages, 60, schema=schema))) == {"a": "zork"}


async def test_a_real_model_calls_a_tool_and_reads_its_result(real, model_with_tools):
    """So small a model can only copy, so it is shown the same exchange for other rooms first."""

    def exchange(room, found):
        call = ChatMessage("assistant", "", (ToolCall("look", {"room": room}),))
        result = ChatMessage("tool", found, tool_name="look")
        return [
            ChatMessage("user", f"Look in the {room}."),
            call,
            result,
            ChatMessage("assistant", f"I found a {found}."),
        ]

    shown = [*exchange("hall", "coat"), *exchange("attic", "box"), *exchange("garden", "rose")]
    last = exchange("kitchen", "zebra")
    async with real(model_with_tools) as model:
        pieces = await pieces_of(model, Prompt([*shown, last[0]], 40, tools=[TOOL]))
        assert [call for piece in pieces for call in piece.calls] == [ToolCall("look", {"room": "kitchen"})], pieces
        assert "zebra" in await text_of(model, Prompt([*shown, *last[:3]], 12, tools=[TOOL]))


async def test_a_real_server_says_that_it_lacks_a_model_or_tools(real, api):
    async with real("never-fetched:1b") as model:
        assert await cause_of(model.check()) == ("missing" if api == "ollama" else "not_served")
    async with real() as model:
        assert await cause_of(text_of(model, Prompt(HELLO.messages, 8, tools=[TOOL]))) == "no_tools"


async def test_calls_come_whole_and_in_order_and_thinking_is_left_out(faked, model_server, lines):
    made = [ToolCall("look", {"room": "厨房"}), ToolCall("wait", {}), ToolCall("look", {"room": "hall"})]
    calls = [line for index, call in enumerate(made, 1) for line in lines.call(index, call.name, call.arguments)]
    model_server.reply = lines.thought("Hm.") + lines.text("One\u2028moment.") + calls + lines.end()
    async with faked() as model:
        pieces = await pieces_of(model)
    assert "".join(piece.text for piece in pieces) == "One\u2028moment."
    assert [call for piece in pieces for call in piece.calls] == made
    assert not pieces[-1].cut_short


async def test_a_reply_that_is_finished_but_empty_is_no_fault(faked, model_server, lines):
    model_server.reply = lines.end()
    async with faked() as model:
        assert await text_of(model) == ""


FAULTS = {
    "wrong key": (lambda _: (401, f"Incorrect API key provided: {KEY[:7]}***"), "bad_key"),
    "forbidden": (lambda _: (403, "permission_error"), "bad_key"),
    "rate limit": (lambda _: (429, "Slow down"), "rate_limited"),
    "quota": (lambda _: (429, "insufficient_quota"), "no_credit"),
    "credit": (lambda _: (400, "Your credit balance is too low"), "no_credit"),
    "spending limit": (lambda _: (400, "You have reached your specified API usage limits"), "no_credit"),
    "overloaded": (lambda _: (529, "Try later"), "busy"),
    "crash that quotes the key": (lambda _: (500, f"{'x' * 270} failed for {KEY}"), "failed"),
    "overloaded in mid-reply": (lambda lines: lines.text("One") + lines.error("overloaded_error"), "busy"),
    "error in mid-reply": (lambda lines: lines.text("One") + lines.error("api_error"), "failed"),
    "hang-up": (lambda lines: [*lines.text("One"), HANG_UP], "broke_off"),
    "nothing": (lambda _: [], "broke_off"),
    "a web page": (lambda _: [b"<html>Log in</html>"], "garbled"),
    "no object": (lambda _: [b"event: message_delta\ndata: [1]\n"], "garbled"),
    "silence": (lambda _: [HANG], "slow"),
    "no end": (lambda lines: itertools.cycle(lines.text("and so on " * 100)), "endless"),
}


@pytest.mark.parametrize(("reply", "cause"), FAULTS.values(), ids=FAULTS)
async def test_a_fault_is_named_and_logged_without_the_key(faked, model_server, lines, caplog, reply, cause):
    caplog.set_level(logging.DEBUG, "housecall.models")  # `housecall eval` silences it
    caplog.set_level(logging.DEBUG)
    model_server.reply = reply(lines)
    async with faked(timeout=0.3 if cause == "slow" else 120) as model:
        assert await cause_of(text_of(model)) == cause
        if cause != "slow":
            model_server.reply = lines.says("Back.")
            assert await text_of(model) == "Back."
    assert any(record.levelname == "WARNING" for record in caplog.records)
    assert KEY[:7] not in caplog.text


async def test_a_dead_server_is_named(faked, api, caplog):
    url = f"http://127.0.0.1:{free_port()}"
    async with faked(url=url) as model:
        assert await cause_of(model.check()) == ("down" if api == "ollama" else "unreachable")
    assert url in caplog.text


async def test_cancelling_ends_the_request_at_the_server(faked, model_server, lines):
    model_server.reply = [*lines.text("One"), HANG]
    async with faked() as model:
        asking = asyncio.create_task(text_of(model))
        await asyncio.to_thread(wait_until, lambda: model_server.bodies)
        asking.cancel()
        assert await asyncio.to_thread(model_server.abandoned.wait, 60)


async def test_so_does_closing_the_stream(faked, model_server, lines):
    model_server.reply = [*lines.text("One"), HANG]
    async with faked() as model:
        async with aclosing(model.stream(HELLO)) as pieces:
            assert (await anext(pieces)).text == "One"
        assert await asyncio.to_thread(model_server.abandoned.wait, 60)


async def test_a_request_that_is_cancelled_at_any_step_leaves_no_connection_open(faked, model_server, lines):
    def open_connections():
        ends = (each.raddr for each in psutil.Process().net_connections() if each.raddr)
        return [end for end in ends if model_server.url.endswith(f":{end.port}")]

    model_server.reply = lines.says("Hi.")
    async with faked() as model:
        await text_of(model)
        for steps in range(40):
            asking = asyncio.create_task(text_of(model))
            for _ in range(steps):
                await asyncio.sleep(0)
            asking.cancel()
            await asyncio.wait([asking])
        gc.collect()
        await eventually(lambda: not open_connections(), timeout=10)


async def test_only_the_table_s_own_key_is_sent(faked, model_server, lines, api, monkeypatch):
    for name in ("OLLAMA_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, "for-another-server")
    model_server.reply = lines.says("Hi.")
    for variable in ("MY_KEY", None):
        async with faked(key_variable=variable) as model:
            await text_of(model)
    sent = [(headers["authorization"], headers["x-api-key"]) for headers in model_server.headers]
    assert sent == [(None, KEY) if api == "anthropic" else (f"Bearer {KEY}", None), (None, None)]


async def test_a_key_follows_neither_a_redirect_nor_a_proxy(faked, model_server, monkeypatch):
    with FakeModelServer() as elsewhere:
        monkeypatch.setenv("HTTP_PROXY", elsewhere.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        model_server.reply, model_server.location = (307, "moved"), elsewhere.url
        async with faked() as model:
            assert await cause_of(text_of(model)) == "garbled"
    assert (len(model_server.paths), elsewhere.paths) == (1, [])


@pytest.mark.parametrize(("key", "cause"), [("", "no_key"), (f"{KEY}\nmore", "bad_key"), (f"“{KEY}”", "bad_key")])
async def test_nothing_is_sent_without_a_usable_key(faked, model_server, monkeypatch, caplog, key, cause):
    monkeypatch.setenv("MY_KEY", key)
    async with faked() as model:
        assert await cause_of(model.check()) == cause
    assert model_server.paths == []
    assert "MY_KEY" in caplog.text
    assert KEY not in caplog.text
