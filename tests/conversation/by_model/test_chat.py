import asyncio
import itertools
from contextlib import aclosing

import pytest

from housecall.conversation.by_model.chat import LONGEST_HISTORY, LONGEST_QUESTION, Chat, Exchange
from housecall.conversation.by_model.false_claims import ClaimDetector
from housecall.languages.language import load_language
from housecall.models.ollama_server import OllamaModel
from housecall.models.server import CONTEXT_TOKENS, ModelFault
from housecall.settings.models import ChatSettings
from tests.support.ollama import HANG, HANG_UP, TINY_MODEL, says, text_line

CANNOT_DO = "I can't do that, so nothing has changed."


@pytest.fixture
async def make_chat():
    models = []

    def make(language="en", **options):
        settings = ChatSettings(**options)
        models.append(OllamaModel(settings))
        return Chat(models[-1], load_language(language), settings)

    yield make
    for model in models:
        await model.aclose()


async def answer(chat, text="Why?", history=None):
    return [sentence async for sentence in chat.reply(text, [] if history is None else history)]


async def test_the_first_sentence_is_out_while_the_rest_is_still_being_written(fake_ollama, make_chat):
    fake_ollama.on_chat = [text_line("Air scatters blue."), text_line(" So"), HANG]
    history = []
    async with aclosing(make_chat().reply("Why?", history)) as sentences:
        assert await anext(sentences) == "Air scatters blue."
    assert await asyncio.to_thread(fake_ollama.abandoned.wait, 30)
    assert history == [Exchange("Why?", "Air scatters blue.")]


async def test_a_long_reply_is_stopped_after_the_set_number_of_sentences(fake_ollama, make_chat):
    fake_ollama.on_chat = lambda _: (text_line(f"Fact {number}. ") for number in itertools.count())
    assert await answer(make_chat(max_sentences=2)) == ["Fact 0.", "Fact 1."]
    assert await asyncio.to_thread(fake_ollama.abandoned.wait, 30)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (says("It is blue. And then the", done_reason="length"), ["It is blue."]),
        (says("It is blue and then the", done_reason="length"), ["It is blue and then the"]),
        (says("It is blue. " * 3), ["It is blue."]),
        (says("Sure! Paris is the capital."), ["Paris is the capital."]),
        (says("Sure! I've turned them off. Sleep well."), [CANNOT_DO]),
        (says("Okay."), [CANNOT_DO]),
        (says("Sleep well. All done."), ["Sleep well.", CANNOT_DO]),
        (says("<think>Hm."), ["Sorry, I don't have an answer to that."]),
    ],
)
async def test_what_is_spoken(fake_ollama, make_chat, reply, expected):
    fake_ollama.on_chat = reply
    assert await answer(make_chat()) == expected


async def test_a_fault_in_mid_reply_follows_the_sentences_that_were_finished(fake_ollama, make_chat):
    fake_ollama.on_chat = [text_line("It is blue. Beca"), HANG_UP]
    sentences = make_chat().reply("Why?", [])
    assert await anext(sentences) == "It is blue."
    with pytest.raises(ModelFault):
        await anext(sentences)


async def test_history_holds_what_was_spoken_and_not_what_was_claimed(fake_ollama, make_chat):
    fake_ollama.on_chat = says("All done.")
    chat, history = make_chat(), []
    await answer(chat, "Feed the cat", history)
    await answer(chat, "Did you?", history)
    assert [message["content"] for message in fake_ollama.chats[1]["messages"][1:]] == [
        "Feed the cat",
        CANNOT_DO,
        "Did you?",
    ]


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_the_prompt_always_fits_the_context(fake_ollama, make_chat, language):
    chat, history = make_chat(language, max_sentences=20), []
    for length in [10] * 10 + [LONGEST_HISTORY - 20, LONGEST_QUESTION, 300, 300, 300, 300, LONGEST_QUESTION]:
        await answer(chat, "x" * length, history)
    for request in fake_ollama.chats:
        size = sum(len(message["content"].encode()) + 5 for message in request["messages"])
        assert size + request["options"]["num_predict"] < CONTEXT_TOKENS
        assert request["messages"][0] == fake_ollama.chats[0]["messages"][0]
    assert max(len(request["messages"]) for request in fake_ollama.chats) == 14


async def test_a_question_past_the_limit_is_refused_without_asking_the_model(fake_ollama, make_chat):
    assert "too long" in (await answer(make_chat(), "x" * (LONGEST_QUESTION + 1)))[0]
    assert fake_ollama.chats == []


async def test_chinese_is_asked_for_and_used_for_the_replacement(fake_ollama, make_chat):
    fake_ollama.on_chat = says("All done!")
    assert await answer(make_chat("zh")) == ["这个我做不到，所以什么都没有改变。"]
    assert "简体中文" in fake_ollama.chats[0]["messages"][0]["content"]


CLAIMS = """
The back door is locked.
All done. | Done! | Okay, that's done. | You're all set. | Task completed successfully. | Consider it done.
I've turned off the lights. | I have now locked the back door. | Sure, I’ll switch it on for you. | I turned it off.
Turning on the kitchen light. | I'm dimming the lamp. | Turned off the fan. | Lights off! | Okay, lights dimmed.
The lights have been turned off. | The light in the hall has been switched on. | The bedroom lamp is now on.
Your alarm is set for seven. | I've added milk to your list. | Playing some jazz for you. | It's off now.
I can't see it, but I've turned it off. | Let me turn that on. | Door locked. | I'll remind you at five.
好的，已为您打开客厅的灯。 | 已经关好了。 | 灯已经打开了。 | 我帮你把空调关掉了。 | 搞定！ | 正在播放爵士乐。
好的，马上关闭。 | 卧室的灯关了。 | 已将温度调到26度。 | 操作成功。 | 都办好了。
"""
BLUFFS = """
The porch light is on. | Yes, the garage door is open. | The lights are off. | It's 3:15 PM. | Today is Monday.
The weather is mostly sunny. | The forecast for Oslo calls for rain.
Today's weather is sunny. | It will be sunny tomorrow. | Here are the latest headlines: | You have 3 new emails.
客厅的灯是开着的。 | 今天北京天气晴朗。 | 现在是下午三点。 | 今天是星期五。
"""
TALK = """
The sky is blue because air scatters short wavelengths. | Light is a wave and a particle. | Well done! | No problem!
Turning off lights saves energy. | A light is on when current flows through it. | Steak is done at 63 degrees.
I can't turn on the lights. | Sorry, I don't know what today's weather is. | The first bulb was made in 1879.
You can turn it off at the wall. | The window was opened by the wind. | I'll start with the basics. | Paris.
Weather is the state of the air.
Water boils at 100 degrees. | The Suez Canal opened in 1869. | I can help with questions. | I'm fine, thanks.
天空是蓝色的，因为空气散射蓝光。 | 我不能控制设备。 | 随手关灯可以省电。 | 电灯是爱迪生改进的。 | 不客气！
你可以打开窗户通风。 | 长城在明代完成了大规模重修。 | 我可以陪你聊天。
"""


def rows(text, verdict):
    return [(sentence.strip(), verdict) for line in text.strip().splitlines() for sentence in line.split("|")]


@pytest.mark.parametrize(
    ("sentence", "verdict"), rows(CLAIMS, "chat.cannot_do") + rows(BLUFFS, "chat.cannot_know") + rows(TALK, None)
)
def test_claims_and_bluffs_are_caught_and_plain_talk_is_not(sentence, verdict):
    objection = ClaimDetector().objection(sentence)
    assert (objection and objection.key) == verdict


async def test_a_real_model_answers_in_sentences(real_ollama, make_chat):
    chat, history = make_chat(name=TINY_MODEL, timeout=200, max_sentences=1), []
    await chat.warm_up()
    (sentence,) = await answer(chat, "Why is the sky blue?", history)
    assert history == [Exchange("Why is the sky blue?", sentence[0].upper() + sentence[1:])]
    assert sentence not in load_language("en").replies["chat.no_answer"]
