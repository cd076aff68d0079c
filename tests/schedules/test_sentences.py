"""From a sentence to what is done now, and what is kept for later."""

import re
from pathlib import Path

import pytest

from housecall.languages.language import load_language
from tests.schedules.household import household, language_of

CODES = pytest.mark.parametrize("code", ["en", "zh"])
PAGE = Path(__file__).parents[2] / "docs" / "timers.md"
EXAMPLES = [
    row
    for table in re.findall(r"\| Said \| Reply \|\n\|---\|---\|\n((?:\|.*\n)+)", PAGE.read_text(encoding="utf-8"))
    for row in re.findall(r"\| (.*) \| (.*) \|", table)
]
# Said: what is done at once, and then what is kept, in the order in which it comes due.
OUTCOMES = """
In ten minutes, turn off the fan. = ; in 600s: turn off Tower Fan
turn on the kettle and what's the weather tomorrow = Kettle;
turn on the kettle at 7 pm and what's the weather tomorrow = ; 2027-03-10 19:00: turn on Kettle
turn on the kettle → cancel everything = Kettle;
fan off in 5 = ; in 300s: turn off Tower Fan
i'm tired turn off the fan in ten minutes = ; in 600s: turn off Tower Fan
set a timer for ten minutes to turn off the fan = ; in 600s: turn off Tower Fan
turn the hall light on monday at 7 pm = ; 2027-03-15 19:00: turn on Hall Light
dim the hall light at 9 = ; 2027-03-10 21:00: turn down Hall Light
keep the kettle on until four = Kettle; 2027-03-10 16:00: turn off Kettle
turn the heating up two degrees for an hour = Study Radiator; in 3600s: set Study Radiator to 20 degrees
turn off the fan for an hour = Tower Fan; in 3600s: turn on Tower Fan
run dusty for half an hour = Dusty; in 1800s: send Dusty home
close the driveway gate for ten minutes = Driveway Gate;
run the fan for ten minutes → run the fan for an hour = Tower Fan, Tower Fan; in 3600s: turn off Tower Fan
turn on the kettle for ten minutes then turn it off = Kettle; in 600s: turn off Kettle
turn on the kettle wait ten minutes and turn it off = Kettle; in 600s: turn off Kettle
turn on the kettle and set a timer for three minutes = Kettle; in 180s: timer
turn off the kettle now and the fan in ten minutes = Kettle; in 600s: turn off Tower Fan
turn on the kettle and turn off the fan in 5 minutes = ; in 300s: turn on Kettle, and turn off Tower Fan
turn on the hall light and make it red in 5 minutes = ; in 300s: turn on Hall Light, and set Hall Light to red
kettle on at 7 pm and off at 9 = ; 2027-03-10 19:00: turn on Kettle; 2027-03-10 21:00: turn off Kettle
kettle on in 5 minutes and off 10 minutes later = ; in 300s: turn on Kettle; in 900s: turn off Kettle
wake me at seven and turn on the kettle = ; 2027-03-11 07:00: turn on Kettle; 2027-03-11 07:00: alarm
turn on the desk lamp in ten minutes → desk lamp two = ; in 600s: turn on Desk-Lamp 2
turn on the desk lamp in ten minutes → yes → the first = ; in 600s: turn on Desk-Lamp 1
turn on the desk lamp in ten minutes → turn on the kettle = Kettle;
turn off the fan later → five minutes = ; in 300s: turn off Tower Fan
turn off the fan tomorrow → seven → in the evening = ; 2027-03-11 19:00: turn off Tower Fan
turn off the fan in ten minutes → and the hall light = ; in 600s: turn off Tower Fan; in 600s: turn off Hall Light
turn off the fan in ten minutes → no the hall light = ; in 600s: turn off Hall Light
turn off the fan in ten minutes → no fifteen = ; in 900s: turn off Tower Fan
turn off the fan in ten minutes → do it now = Tower Fan;
turn off the fan in ten minutes → never mind = ;
turn off the fan in ten minutes → thanks → cancel the fan = ;
turn off the fan in ten minutes → thanks → never mind = ; in 600s: turn off Tower Fan
turn on the kettle → turn off the fan today at 9 am → never mind = Kettle;
turn on the kettle for five minutes → cancel that = Kettle, Kettle;
unlock the street door at 5 pm → no = ;
unlock the street door at 5 pm → yes = ; 2027-03-10 17:00: unlock Street Door
unlock the street door at 5 pm → yes → cancel that = ;
set a pasta timer for 9 minutes → set an egg timer for 3 minutes → thanks → cancel the timer → pasta = ; in 180s: egg
set a timer for 9 minutes → set a timer for 3 minutes → cancel the nine minute timer = ; in 180s: timer
set a timer for 9 minutes → wake me at 7 am → cancel all timers = ; 2027-03-11 07:00: alarm
set a timer for 9 minutes → thanks → cancel everything = ;
set a timer for 9 minutes → cancel the timer → undo = ; in 540s: timer
set a timer for 9 minutes → take two minutes off the timer = ; in 420s: timer
set a timer for 9 minutes → don't cancel the timer = ; in 540s: timer
wake me at 7 am → wake me at 7 am = ; 2027-03-11 07:00: alarm
wake me at 7 on saturdays → make it eight thirty = ; sat 08:30: alarm
set an alarm for seven → no in the morning = ; 2027-03-11 07:00: alarm
remind me at 5 pm that the party is tomorrow = ; 2027-03-10 17:00: the party is tomorrow
remind me to lock up and walk for 20 minutes at six = ; 2027-03-10 18:00: lock up and walk for 20 minutes
十 分 鐘 後 關 陽 台 燈 = ; in 600s: 关闭阳台灯
过五分钟把风扇关了 = ; in 300s: 关闭电风扇
我要睡了十分钟后关风扇 = ; in 600s: 关闭电风扇
空调定时两小时关闭 = ; in 7200s: 关闭立式空调
十分钟后把阳台灯调亮一点 = ; in 600s: 调高阳台灯
开十分钟风扇 = 电风扇; in 600s: 关闭电风扇
打开风扇十分钟后关掉 = 电风扇; in 600s: 关闭电风扇
把空调调到二十六度一小时后关 = 立式空调; in 3600s: 关闭立式空调
风扇开两小时再关 = 电风扇; in 7200s: 关闭电风扇
阳台灯开到十点 = 阳台灯; 2027-03-10 22:00: 关闭阳台灯
七点开风扇九点关 = ; 2027-03-10 19:00: 打开电风扇; 2027-03-10 21:00: 关闭电风扇
打开风扇然后计时十分钟 = 电风扇; in 600s: timer
十分钟后打开插座 → 一号插座 = ; in 600s: 打开1号插座
十分钟后关风扇 → 改成二十分钟 = ; in 1200s: 关闭电风扇
十分钟后关风扇 → 算了 = ;
明早七点叫我 → 谢谢 → 把闹钟推迟十分钟 = ; 2027-03-11 07:10: alarm
明早七点叫我 → 谢谢 → 明天的闹钟不要了 = ;
把阳台灯调亮一点 = 阳台灯;
"""
ASK_FOR_NOTHING = """
don't turn off the lights in ten minutes | did you turn off the light at seven | will the lights turn off at 7
she said turn off the lights at ten | the lights turn off at ten | i turned the fan on ten minutes ago
if it's dark at six turn on the lights | turn on the lights, i'm leaving at seven | it's too dark in here at night
i'm leaving at seven turn on the lights | turn on the kettle dinner is at seven | i'll turn off the fan in an hour
turn off the lights in ten minutes never mind | is the light on at 7 | set the lights at ten | i wake up at seven
turn on the lights at seven or eight | turn off the lights before ten | turn on the jacuzzi in ten minutes
turn on the lights every other day at 7 pm | turn off the lights every 2 seconds | turn off the fan twenty minutes
i set a timer for ten minutes yesterday | don't set an alarm for seven | should i set a timer for ten minutes
how do i set a timer for five minutes | remind me what happened at five | remind me to pay rent every month at 9
the alarm at seven | my reminder at five was useless | 七点的闹钟很吵 | 计时十分钟太短 | 七点的提醒很烦
set a timer for 500 days | set a timer for zero minutes | set an alarm for february 30th at 7 am
十分钟后不要关灯 | 我十分钟前关了灯 | 他说十分钟后关灯 | 灯开了两个小时了 | 我每天七点开灯 | 十点就关灯了 | 七点开的灯
十分钟后灯会关吗 | 我七点回来，把灯打开 | 如果十点还没回来就关灯 | 别定七点的闹钟 | 我昨天定了七点的闹钟 | 路灯七点会开
"""


@CODES
async def test_the_examples_of_the_manual(broker, time, code):
    wanted = {said: reply for said, reply in EXAMPLES if language_of(said) == code}
    async with household(broker, code, demo=True) as family:
        assert {said: await family.afresh(said) for said in wanted} == wanted != {}


@CODES
async def test_what_is_done_now_and_what_is_kept(broker, time, code):
    wanted = dict(line.split(" =") for line in OUTCOMES.strip().splitlines() if language_of(line) == code)
    found = {}
    async with household(broker, code, demo=True) as family:
        for said in wanted:
            await family.afresh(said)
            done = ", ".join(change.partition(":")[0] for change in family.done)
            found[said] = f" {done}; {'; '.join(family.scheduled)}".rstrip()
    assert found == wanted


@CODES
async def test_to_mention_a_time_is_not_to_ask_for_anything(broker, time, code):
    async with household(broker, code, demo=True) as family:
        for said in re.split(r" \| |\n", ASK_FOR_NOTHING.strip()):
            if language_of(said) == code:
                await family.afresh(said)
                assert (family.done, family.scheduled) == ([], []), said


@pytest.mark.parametrize(
    ("said", "read_back"),
    [("set a timer for an hour and a half", "1 hour and 30 minutes"), ("计时一个半小时", "1小时30分钟")],
)
async def test_an_hour_and_a_half_is_5400_seconds_and_is_read_back(broker, time, said, read_back):
    async with household(broker, language_of(said)) as family:
        assert read_back in await family.say(said)
        time.passes(5399)
        await family.settled()
        assert not family.told
        time.passes(1)
        await family.settled()
        assert [read_back in text for text in family.told] == [True]


async def test_a_routine_can_wait_and_the_sun_needs_a_place(broker, time):
    routines = [{"phrases": ["bedtime please"], "steps": ["turn off the fan", "lock the shed door"]}]
    async with household(broker, routines=routines, place={}) as family:
        assert "latitude and longitude" in await family.say("turn on the fan at sunset")
        await family.say("bedtime at eleven")
        assert (family.done, family.scheduled) == ([], ["2027-03-10 23:00: turn off Tower Fan, and lock Shed Door"])


async def test_with_no_daemon_nothing_is_promised_or_started(broker, time):
    async with household(broker, is_daemon=False) as family:
        for said in (
            "set a timer for a minute",
            "run the fan for an hour",
            "unlock the shed door at 5 pm",
            "list timers",
        ):
            assert (await family.say(said)).endswith("Only a running daemon can keep time: housecall run.")
        assert (await family.say("what time is it"), family.done) == ("It is 3 PM.", [])


def test_both_languages_have_the_same_replies():
    english, chinese = (load_language(code).data("replies/schedules") for code in ("en", "zh"))
    assert {table: set(texts) for table, texts in english.items()} == {t: set(texts) for t, texts in chinese.items()}
