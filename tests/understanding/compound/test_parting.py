"""Dividing a sentence never lets through what the whole would veto."""

import random
from itertools import product

import pytest

from tests.schedules.household import Time, household
from tests.understanding.compound.test_joined import looking_up

SEED, TRIED = 1, 120  # pairs of a wrapper and a shape; raise it to try them all
ORDERS = {"en": ["turn on the kettle", "close the left shade"], "zh": ["打开加湿器", "把纱帘关上"]}
# Each of these carries its order out. In Leeds it rains, at 10 degrees.
DIVIDED = {
    "en": """{} and what's the weather | {}, what's the weather | what's the weather and {} | {} and what time is it
    what time is it, {} | {} and search the web for otters | search the web for otters and {} | {} and tell me the weather
    {} and tell me if it's going to snow | {} and will it rain tomorrow | {} and set a timer for ten minutes
    {} and is the street door locked | {}, what's the weather, and lock the shed door | if it's raining {}
    if it's raining, {} | {} if it's raining | check if it's raining and {} | is it raining? if so {}
    check the weather and if it's raining {} | if it's below twelve degrees outside {} | if the forecast says rain {}
    when is it going to rain, and {} | {} and what's the weather the day after tomorrow""",  # noqa: E501
    "zh": """{}，今天天气怎么样 | 今天天气怎么样，{} | {}然后告诉我天气 | {}，现在几点 | {}顺便查一下后天天气
    {}，明天会不会下雨 | 如果今天会下雨就{} | 今天会下雨吗，下雨的话就{} | 查一下今天会不会下雨，如果会就{}
    如果外面低于十二度就{} | {}，上网查一下水獭""",
}
WRAPPERS = {
    "en": """{}, never mind | {} never mind | {}, cancel that | {}, no wait, don't | {}, actually don't | {}, just kidding
    {} scratch that | {} actually no | {}, forget it | {}, actually no | {}, not yet | {}, on second thoughts don't | {}, don't do that
    {}, she asked | {} he said | she said {} | he told me, {} | did you hear him say {} | imagine I said, {}
    what did she mean by {} | how do I make it so {} | what would you do, {} | is there a way to say {} | why did you {}
    what happens if I say {} | {}, when I get home | {} when I get home | {} if I get home | when I get home, {}
    {}, once we leave | {}, after dinner | {}, unless I'm out | as soon as I leave {}""",  # noqa: E501
    "zh": """{}，算了 | {}算了 | {}，不用了 | {}，当我没说 | {}，开玩笑的 | {}，还是别了 | {}，取消 | 他说{} | 看到他说{}
    {}，她说的 | 妈妈问，{} | 为什么{} | 怎么设置{} | 等我到家，{} | {}，等我到家的时候 | 我回来以后{}
    {}，除非我不在""",  # noqa: E501
}


def listed(text):
    return [one.strip() for one in text.replace("\n", "|").split("|")]


@pytest.mark.parametrize("code", ["en", "zh"])
async def test_what_stops_an_order_stops_it_beside_a_look_up_or_a_condition(broker, services, monkeypatch, code):
    Time(monkeypatch)
    choose, lost, leaked = random.Random(SEED).choice, [], []
    async with household(broker, code, **looking_up(services)) as family:

        async def acts(said):
            await family.afresh(said)
            return bool(family.done)

        for shape, order in product(listed(DIVIDED[code]), ORDERS[code]):
            lost += [shape.format(order)] * (not await acts(shape.format(order)))
        pairs = list(product(listed(WRAPPERS[code]), ["{}", *listed(DIVIDED[code])]))
        for wrapper, shape in random.Random(SEED).sample(pairs, min(len(pairs), TRIED)):
            if shape.endswith("shed door") and wrapper.startswith(("why", "how")):
                continue  # a question, and then an order of its own
            said = wrapper.format(shape.format(choose(ORDERS[code])))
            leaked += [said] * await acts(said)
    assert not lost + leaked, "\n".join(["lost:", *lost, "leaked:", *leaked])
