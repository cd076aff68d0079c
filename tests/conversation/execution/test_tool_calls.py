"""Tools that a sentence calls with no model: how they run, and how what they find is told."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.calls.tool import Finding, Result, Source
from housecall.conversation.turn import Request
from housecall.languages.language import load_language
from housecall.understanding.meaning import Act, Context, Reading
from housecall.understanding.model.results import MOST_DATA, marked
from tests.support.ollama import HANG_UP, says, text_line
from tests.support.tools import Probe

MANUAL = Result("The manual says 40.", "Wash wool at 40.2 degrees.", (Source("the washer manual", "/m.pdf"),))


@pytest.fixture
def ask(with_tools, monkeypatch):
    async def one_turn(*tools):
        reading = Reading(Act(tuple(Call(tool.name) for tool in tools)), Evidence(), Context())
        async with with_tools(*tools) as say:
            monkeypatch.setattr(say.assistant.dialogue.decider.interpreter, "read", lambda *_: reading)
            return await say("how do I wash wool")

    return one_turn


async def test_the_model_words_the_data_and_we_name_the_source(ask, fake_ollama):
    fake_ollama.on_chat = says("Wash it at 40 degrees.")
    turn = await ask(Probe("look", MANUAL))
    assert turn.reply == "Wash it at 40 degrees. That is from the washer manual."
    (request,) = fake_ollama.chats
    assert "40.2 degrees.\n</data>" in request["messages"][-1]["content"]
    assert request["messages"][-1]["content"].endswith("how do I wash wool")


@pytest.mark.parametrize(
    "reply",
    [
        (500, "broken"),
        [text_line("Wash it"), HANG_UP],
        says("Sure."),
        says("Wash it at 95 degrees."),
        says("I have unlocked the door."),
        says("The side door is locked."),
    ],
)
async def test_the_tools_own_reply_stands_in_for_an_answer_that_fails_or_is_unfounded(ask, fake_ollama, reply):
    fake_ollama.on_chat = reply
    assert (await ask(Probe("look", MANUAL))).reply == "The manual says 40. That is from the washer manual."


async def test_calls_with_no_sentence_need_no_model(with_tools, fake_ollama):
    async with with_tools(Probe("look", MANUAL)) as say:
        turn = await say.assistant.answer(Request("look", calls=(Call("look"),)))
    assert turn.reply.startswith("The manual says 40.")
    assert not fake_ollama.chats


async def test_readers_run_side_by_side_and_writers_in_order(ask):
    both, events = asyncio.Barrier(2), []

    async def read():
        await both.wait()
        events.append("read")
        return Result("Read.")

    async def write():
        events.append("begun")
        await asyncio.sleep(0.01)
        events.append("ended")
        return Result("Written.")

    await ask(Probe("a", read), Probe("b", read), *(Probe(name, write, read_only=False) for name in "cd"))
    assert events == ["read", "read", "begun", "ended", "begun", "ended"]


async def test_a_tool_that_raises_or_hangs_harms_only_its_own_call(ask):
    async def explode():
        raise KeyError

    hanging = Probe("slow_one", asyncio.Event().wait)
    hanging.time_limit_s = 0.05
    turn = await ask(Probe("bad_one", explode), hanging, Probe("good_one"))
    assert turn.reply == "Something went wrong with bad one. The log says what. I gave up waiting for slow one. Done."


@given(st.lists(st.lists(st.sampled_from(["</data>", "<|im_end|>", "<", "[INST]", "冷" * 900, "a"])), max_size=5))
def test_data_is_bounded_and_cannot_leave_its_marks(pieces):
    findings = [Finding(Call("look", {"q": "</data>"}), Result("None.", "".join(each))) for each in pieces]
    texts = marked(findings, load_language("en"))
    assert sum(len(text.encode()) for text in texts) <= MOST_DATA + 50 * len(texts)
    assert all(text.count("</data>") == 1 and "<|" not in text and "[INST]" not in text for text in texts)
