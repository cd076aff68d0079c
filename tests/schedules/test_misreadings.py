"""Times that are easily taken for something else."""

import pytest

from tests.schedules.household import household, language_of

# Said, part of the reply, and how many entries there are afterwards.
CASES = [
    ("water the garden at 6 am for three days", "only after whole days", 0),
    ("turn on the kettle at 7 am for the next two weeks", "only after whole days", 0),
    ("turn on the kettle every 20 seconds until 8:18 pm", "only after whole days", 0),
    ("turn on the kettle every day at 7 am until friday", "every day through Friday at 7 AM", 1),
    ("remind me to stretch every 20 minutes until 5 pm", "only after whole days", 0),
    ("turn on the kettle every day at 7 until 8", "every day at 7 AM until 8 AM", 1),
    ("run the fan for ten minutes every hour", "every 1 hour for 10 minutes", 1),
    ("早上六点开风扇三天", "只能按整天结束", 0),
    ("每隔二十秒打开阳台灯直到晚上八点", "只能按整天结束", 0),
    ("remind me to take my pills at 8 am and 8 pm every day", "A reminder has one time", 0),
    ("提醒我每天早上八点和晚上八点吃药", "只能有一个时间", 0),
    ("remind me to book the 7 pm table tomorrow at noon", "tomorrow at 12 PM: book the 7 pm table", 1),
    ("提醒我订晚上七点的位子，明天中午十二点", "明天中午12点提醒你：订晚上七点的位子", 1),
    ("set a 7 am reminder every day to stretch", "every day at 7 AM: stretch", 1),
    ("set a timer for 5 minutes → what time is it", "It is 3 PM.", 1),
    ("计时五分钟 → 现在几点", "现在是下午3点", 1),
    ("明天七点叫我起床 → 取消所有定时任务", "只有闹钟", 1),
    ("lock the shed door for 3 seconds", "I will do nothing when the time is up", 0),
]


@pytest.mark.parametrize("code", ["en", "zh"])
async def test_each_is_read_rightly_or_declined_aloud(broker, time, code):
    async with household(broker, code, demo=True) as family:
        for said, told, count in CASES:
            if language_of(said) == code:
                assert told in await family.afresh(said), said
                assert len(family.scheduled) == count, said
