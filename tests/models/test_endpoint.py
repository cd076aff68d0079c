"""What is particular to the OpenAI and Anthropic styles."""

import asyncio
from contextlib import aclosing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.models.backends import open_model
from housecall.models.server import Message, ModelFault, Prompt, ToolCall
from housecall.models.style import event_data
from housecall.settings.models import ModelSettings
from tests.support.model_servers import Lines, event

HELLO = Prompt([Message("user", "Hello")], max_tokens=100)
TWO_RESULTS = [
    Message("system", "Be brief."),
    Message("user", "Compare"),
    Message("assistant", "", (ToolCall("look", {"at": 1}), ToolCall("look", {"at": 2}))),
    Message("tool", "first", tool_name="look"),
    Message("tool", "second", tool_name="look"),
]
both_styles = pytest.mark.parametrize("api", ["openai", "anthropic"])


async def ask(server, api, *prompts):
    async with aclosing(open_model(ModelSettings(api=api, url=server.url, name="m", timeout=120))) as model:
        return [piece for prompt in prompts or [HELLO] async for piece in model.stream(prompt)]


async def test_openai_gets_each_result_with_the_id_of_its_call(model_server):
    model_server.reply = Lines("openai").end()
    await ask(model_server, "openai", Prompt(TWO_RESULTS + TWO_RESULTS[2:], 9))
    messages = model_server.bodies[0]["messages"]
    asked = {call["id"]: call["function"]["arguments"] for one in messages for call in one.get("tool_calls", ())}
    answered = [(asked.pop(one["tool_call_id"]), one["content"]) for one in messages if one["role"] == "tool"]
    assert answered == [('{"at": 1}', "first"), ('{"at": 2}', "second")] * 2
    assert (model_server.paths, model_server.bodies[0]["reasoning_effort"]) == (["/v1/chat/completions"], "none")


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
    assert (results["role"], body["system"], body["thinking"]) == ("user", "Be brief.", {"type": "disabled"})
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


@pytest.mark.parametrize(
    ("api", "refused", "limit"),
    [
        (
            "openai",
            {
                "max_tokens": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
                "reasoning_effort": "Unsupported value: 'reasoning_effort' does not support 'none'.",
                "temperature": "Unsupported value: 'temperature' does not support 0.",
            },
            "max_completion_tokens",
        ),
        (
            "anthropic",
            {"thinking": '"thinking.type.disabled" is not supported.', "temperature": "`temperature` is deprecated."},
            "max_tokens",
        ),
    ],
)
async def test_what_a_model_refuses_is_left_out_from_then_on(model_server, api, refused, limit):
    model_server.reply = lambda body: next(((400, refused[k]) for k in refused if k in body), Lines(api).says("Hi"))
    assert [piece.text for piece in await ask(model_server, api, HELLO, HELLO) if piece.text] == ["Hi", "Hi"]
    assert len(model_server.bodies) == len(refused) + 2
    assert model_server.bodies[-1][limit] > 1000  # its thinking counts too


@both_styles
async def test_an_error_that_no_change_mends_is_given_up_on(model_server, api):
    model_server.reply = (400, "temperature thinking reasoning_effort max_completion_tokens")
    with pytest.raises(ModelFault, match="reported an error"):
        await ask(model_server, api)
    assert len(model_server.bodies) <= 4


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
    model_server.reply = [event({"choices": [{"delta": {"tool_calls": calls}}]}), b"data:[DONE]\n"]
    assert (await ask(model_server, "openai"))[0].calls == (ToolCall("off", {"n": 0}), ToolCall("off", {"n": 1}))


async def test_arguments_that_come_whole_at_the_start_are_kept(model_server):
    block = {"type": "tool_use", "id": "a", "name": "off", "input": {"room": "hall"}}
    model_server.reply = [event({"index": 0, "content_block": block}), *Lines("anthropic").end()]
    assert (await ask(model_server, "anthropic"))[0].calls == (ToolCall("off", {"room": "hall"}),)


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\n")).map("[{}]".format)),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(1, 40),
)
def test_events_are_the_same_however_the_bytes_arrive(sent, newline, size):
    wire = "".join(f": comment{newline}event: e{newline}data: {data}{newline * 2}" for data in sent).encode()

    async def chunks():
        for start in range(0, len(wire), size):
            yield wire[start : start + size]

    async def read():
        return [data async for data in event_data(chunks())]

    assert asyncio.run(read()) == sent
