"""No sentence within the limit holds up the loop. Work is counted in function calls, which no load can change."""

import random
import sys

import pytest

from housecall.conversation.dialogue import MOST_WORDS
from housecall.conversation.turn import LONGEST_TEXT
from housecall.languages.text import tokens
from housecall.understanding.meaning import Context
from tests.schedules.household import household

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
        words = len(tokens(piece))
        times = (MOST_WORDS - len(tokens(opening))) // words if words else LONGEST_TEXT
        yield (opening + piece * times)[:LONGEST_TEXT]
    yield ("".join(pieces) * 10)[:LONGEST_TEXT]


def calls_made(dialogue, text):
    count = 0

    def tally(_frame, event, _argument):
        nonlocal count
        count += event in ("call", "c_call")

    dialogue.read(text, None, Context())  # loads what is loaded on first use
    sys.setprofile(tally)
    try:
        dialogue.read(text, None, Context())
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("code", PIECES)
async def test_reading_any_sentence_takes_few_steps(broker, code):
    async with household(broker, code) as family:
        work = {text: calls_made(family.assistant.dialogue, text) for text in dict.fromkeys(long_sentences(code))}
    assert {text[:30]: calls for text, calls in work.items() if calls > MOST_CALLS} == {}


async def test_marks_and_long_talk_get_a_reply_and_work_nothing(broker):
    async with household(broker, "zh") as family:
        for text in ("，" * LONGEST_TEXT, "关灯然后" * (LONGEST_TEXT // 4)):
            assert await family.say(text)
    assert not family.done
