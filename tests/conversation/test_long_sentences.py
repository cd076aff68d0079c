"""No sentence within the limit holds up the loop."""

import random

import pytest

from housecall.understanding.meaning import LONGEST_TEXT, Context
from tests.schedules.household import household
from tests.support.work import calls_made

MOST_CALLS = 150_000
PIECES = {
    "en": ",|?|please, |and |if |what the |weather, |rain and |one |at 5 |in five minutes |every |remind me to |"
    "set a timer and |turn off the lamp, |turn off the lamp at five and |kitchin |look up |tomorrow ",
    "zh": "，|。|请，，，，|查|说明书|如果|天气，|下雨|十|明天|每|提醒我|五分钟后|"
    "关灯，|关灯然后|闹钟，|点等|现在几点，",
}


def long_sentences(code):
    """A few pieces over and over, as far as they are still read."""
    pieces, chance = PIECES[code].split("|"), random.Random(1)
    mixed = [(chance.choice(pieces), "".join(chance.sample(pieces, chance.randint(1, 2)))) for _ in range(12)]
    for opening, piece in [("", piece) for piece in pieces] + mixed:
        yield (opening + piece * LONGEST_TEXT)[:LONGEST_TEXT]
    yield ("".join(pieces) * 10)[:LONGEST_TEXT]


@pytest.mark.parametrize("code", PIECES)
async def test_reading_any_sentence_takes_few_steps(broker, code):
    async with household(broker, code) as family:
        read = family.assistant.dialogue.decider.read
        work = {text: calls_made(read, text, None, Context()) for text in dict.fromkeys(long_sentences(code))}
    assert {text[:30]: calls for text, calls in work.items() if calls > MOST_CALLS} == {}


async def test_marks_and_long_talk_get_a_reply_and_work_nothing(broker):
    async with household(broker, "zh") as family:
        for text in ("，" * LONGEST_TEXT, "关灯然后" * (LONGEST_TEXT // 4)):
            assert await family.say(text)
    assert not family.done
