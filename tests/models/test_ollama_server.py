import asyncio
import itertools
import os
import signal
from contextlib import aclosing

import httpx
import pytest

from housecall.languages.language import load_language
from housecall.models.ollama_server import OllamaModel
from housecall.models.server import ChatMessage, ModelFault, Prompt, ToolCall, prime
from housecall.settings.models import ModelSettings
from tests.support.ollama import HANG, HANG_UP, TINY_MODEL, calls, says, text_line
from tests.support.processes import wait_until

HELLO = Prompt([ChatMessage("user", "Hello")], max_tokens=8)


def model_with(**settings):
    return aclosing(OllamaModel(ModelSettings(**settings)))


async def text_of(model, prompt=HELLO):
    return "".join([piece.text async for piece in model.stream(prompt)])


async def test_every_request_keeps_the_model_loaded_in_the_same_way_with_thinking_off(fake_ollama):
    async with model_with() as model:
        await prime(model, HELLO)
        await text_of(model, Prompt(HELLO.messages, 50, temperature=0.7))
    sent = [body for path, body in fake_ollama.requests if path == "/api/chat"]
    assert len(sent) == 3
    for body in sent:
        assert (body["model"], body["think"], body["keep_alive"]) == ("qwen3:0.6b", False, -1)
        assert body["options"]["num_ctx"] == 4096


async def test_a_reasoning_effort_turns_thinking_on_with_room_for_it(fake_ollama):
    async with model_with(reasoning_effort="low") as model:
        await text_of(model)
    assert [(body["think"], body["options"]["num_predict"]) for body in fake_ollama.chats] == [("low", 2008)]


async def test_calls_are_gathered_from_every_line(fake_ollama):
    fake_ollama.on_chat = calls(("a", {"x": 1}), ("b", {}))
    async with model_with() as model:
        made = [call async for piece in model.stream(HELLO) for call in piece.calls]
    assert made == [ToolCall("a", {"x": 1}), ToolCall("b", {})]


async def test_tool_results_go_back_with_their_calls(fake_ollama):
    messages = [ChatMessage("assistant", "", (ToolCall("a", {"x": 1}),)), ChatMessage("tool", "2", tool_name="a")]
    async with model_with() as model:
        await text_of(model, Prompt(messages, 8))
    assert fake_ollama.chats[0]["messages"] == [
        {"role": "assistant", "tool_calls": [{"function": {"name": "a", "arguments": {"x": 1}}}]},
        {"role": "tool", "content": "2", "tool_name": "a"},
    ]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((404, "model 'qwen3:0.6b' not found"), "missing"),
        ((503, "server busy, please try again"), "busy"),
        ((500, "model requires more system memory (2 GiB) than is available"), "no_memory"),
        ((400, "registry.ollama.ai/library/x does not support tools"), "no_tools"),
        ((500, "llama runner process has terminated"), "failed"),
        ([text_line("One"), {"error": "an error was encountered while running the model"}], "failed"),
        ([text_line("One"), HANG_UP], "broke_off"),
        ([], "broke_off"),
        ([b"<html>A router's login page</html>"], "garbled"),
        ([b"[1]"], "garbled"),
        ([{"message": {"content": 7}}], "garbled"),
        ([HANG], "slow"),
        (lambda _: itertools.repeat(text_line("")), "slow"),
        (lambda _: itertools.repeat(text_line("and so on " * 100)), "endless"),
    ],
)
async def test_a_fault_is_named_and_logged_and_the_next_request_works(fake_ollama, caplog, reply, cause):
    fake_ollama.on_chat = reply
    async with model_with(timeout=1 if cause == "slow" else 60) as model:
        with pytest.raises(ModelFault) as raised:
            await text_of(model)
        fake_ollama.on_chat = says("Back.")
        assert await text_of(model) == "Back."
    reason = raised.value.reason
    assert reason.key == f"model_fault.{cause}"
    assert load_language("en").say(reason) in caplog.text
    assert "请" in load_language("zh").say(reason)


async def test_a_server_that_is_down_is_used_once_it_is_up(fake_ollama, caplog):
    fake_ollama.stop()
    async with model_with() as model:
        for attempt in (model.check(), text_of(model)):
            with pytest.raises(ModelFault, match="can't reach Ollama"):
                await attempt
        fake_ollama.start()
        await model.check()
        assert await text_of(model) == "Hello."
    assert fake_ollama.address in caplog.text


async def test_a_load_that_outlasts_the_time_limit_is_taken_up_again(fake_ollama):
    fake_ollama.on_chat = [HANG]
    async with model_with(timeout=0.2) as model:
        with pytest.raises(ModelFault):
            await text_of(model)
        await asyncio.to_thread(wait_until, lambda: any(not body["messages"] for _, body in fake_ollama.requests))


async def test_cancelling_ends_the_request_at_the_server(fake_ollama):
    fake_ollama.on_chat = [text_line("One"), HANG]
    async with model_with(timeout=600) as model:
        asking = asyncio.create_task(text_of(model))
        await asyncio.to_thread(wait_until, lambda: fake_ollama.chats)
        asking.cancel()
        assert await asyncio.to_thread(fake_ollama.abandoned.wait, 30)


async def test_a_bad_address_is_a_fault_and_its_password_is_not_logged(monkeypatch, caplog):
    monkeypatch.setenv("OLLAMA_HOST", "me:secret@127.0.0.1:eleven")
    async with model_with() as model:
        with pytest.raises(ModelFault, match="OLLAMA_HOST"):
            await model.check()
    assert "secret" not in caplog.text


async def test_a_proxy_in_the_environment_is_not_used(fake_ollama, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://{fake_ollama.address}")  # through it, the path would be a whole URL
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    async with model_with() as model:
        assert await text_of(model) == "Hello."


@pytest.mark.parametrize(
    ("capabilities", "setting", "expected"),
    [
        (None, "auto", "tools"),
        ([], "auto", "tools"),
        (["completion", "tools"], "auto", "tools"),
        (["completion"], "auto", "schema"),
        (["completion", "tools"], " Schema", "schema"),
        (["completion"], "tools", "tools"),
    ],
)
async def test_the_way_of_calling_follows_the_model_unless_it_is_set(fake_ollama, capabilities, setting, expected):
    if capabilities is not None:
        fake_ollama.has(capabilities)
    async with model_with(calling=setting) as model:
        assert await model.calling() == expected


async def test_smollm2_is_held_to_a_schema_although_it_has_tools(fake_ollama):
    fake_ollama.has(["completion", "tools"], **{"llama.vocab_size": 49152})
    async with model_with() as model:
        assert await model.calling() == "schema"


async def test_a_real_model_streams_and_stays_loaded(real_ollama):
    async with model_with(name=TINY_MODEL, timeout=200) as model:
        await model.check()
        pieces = [piece async for piece in model.stream(Prompt([ChatMessage("user", "Tell me a long story.")], 5))]
        assert await model.calling() == "schema"
    assert sum(bool(piece.text) for piece in pieces) > 1
    assert pieces[-1].cut_short
    async with httpx.AsyncClient(trust_env=False) as client:
        (loaded,) = (await client.get(f"http://{real_ollama.address}/api/ps")).json()["models"]
    assert int(loaded["expires_at"][:4]) > 2200


async def test_a_real_server_says_that_a_model_is_missing(real_ollama):
    async with model_with(name="never-fetched:1b") as model:
        for attempt in (model.check(), text_of(model)):
            with pytest.raises(ModelFault, match=r"never-fetched:1b\. Run housecall setup"):
                await attempt


async def test_a_real_server_killed_in_mid_reply_is_used_again_on_its_return(real_ollama):
    async with model_with(name=TINY_MODEL, timeout=200) as model:
        try:
            with pytest.raises(ModelFault, match="lost the connection"):
                pieces = model.stream(Prompt([ChatMessage("user", "Write a very long story about a dragon.")], 2000))
                await anext(pieces)
                os.killpg(real_ollama.process.pid, signal.SIGKILL)
                async for _ in pieces:
                    pass
        finally:
            real_ollama.stop()
            real_ollama.start()
        assert await text_of(model)
