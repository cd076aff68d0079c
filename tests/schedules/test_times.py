import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from housecall.languages.language import load_language
from housecall.schedules.clock import Clock
from housecall.schedules.phrasing.patterns import Patterns
from housecall.schedules.phrasing.start_and_end import start_of
from housecall.schedules.phrasing.times import TimeReader
from housecall.schedules.wording import Wording, length
from housecall.settings.place import PlaceSettings
from tests.schedules.household import WEDNESDAY_AT_THREE, instant, language_of

TIMES = {code: TimeReader(Patterns(load_language(code))) for code in ("en", "zh")}


def clock_at(local=WEDNESDAY_AT_THREE, latitude=51.5):
    clock = Clock(PlaceSettings(latitude=latitude, longitude=-0.1), "Europe/London")
    clock.now = lambda: instant(local)
    return clock


def start(text, clock=None, code=None):
    return start_of(TIMES[code or language_of(text)].only(text).as_a_start(), clock or clock_at(), "morning")


SAID = {
    "in 5400s": "an hour and a half | one and a half hours | 1.5 hours | in 1 hour 30 | ninety minutes | 1½ hours | "
    "one point five hours | 一个半小时 | 一小时三十分钟后 | 一点五小时 | 九十分钟以后 | 一 个 半 小 时 | 一個半小時",
    "in 300s": "five minutes | a 5-minute | 5 mins from now | 五分钟 | 过5分钟",
    "in 900s": "in a quarter of an hour | 一刻钟后",
    "in 90s": "a minute and a half | 一分半",
    "in 3900s": "an hour and five minutes | 一小时零五分钟",
    "every 1800s": "every half hour | every 30 minutes | 每隔半小时",
    "2027-03-11 07:30": "7 30 a.m. | 730 am | 7.30am | 07:30 | half past 7 tomorrow | seven thirty in the morning | "
    "明早七点半 | 早上7:30 | 明天七点三十",
    "2027-03-10 19:45": "quarter to eight | at seven forty five | 19:45 | 差一刻八点 | 晚上七点三刻",
    "2027-03-10 19:05": "at seven oh five | five past seven | 七点零五",
    "2027-03-11 00:00": "midnight | twelve tonight | 12 am | 今晚十二点",
    "2027-03-11 01:00": "tonight at one | 凌晨一点",
    "2027-03-11 12:00": "noon | 12 pm | tomorrow at twelve | 中午十二点",
    "2027-03-17 10:00": "wednesday at 10 am | a week from today at ten | 周三十点 | 下周三上午十点",
    "2028-01-22 09:00": "the twenty second of january at nine | jan 22nd at 9am | 一月二十二号九点",
    "mon,tue,wed,thu,fri 07:00": "every weekday at seven | monday to friday at 7 | 工作日七点 | 周一到周五早上七点",
    "mon,wed,fri 18:00": "mondays wednesdays and fridays at 6 pm | 每周一三五下午六点",
    "sun 01:00": "every saturday night at one | 每周六夜里一点",
    "2027-03-10 sunset-30": "half an hour before sunset | 日落前半小时",
    "2027-03-11 sunrise": "when the sun comes up | at dawn | 日出时",
}


@pytest.mark.parametrize(("rule", "ways"), SAID.items())
def test_a_time_however_it_is_said(rule, ways):
    assert {text: str(start(text)) for text in ways.split(" | ")} == dict.fromkeys(ways.split(" | "), rule)


def test_in_the_small_hours_tomorrow_morning_is_the_one_about_to_come():
    clock = clock_at("2027-03-11 00:30")
    assert [str(start(f"tomorrow at {time}", clock)) for time in ("7 am", "7 pm")] == [
        "2027-03-11 07:00",
        "2027-03-12 19:00",
    ]


@pytest.mark.parametrize("code", TIMES)
@given(seconds=st.integers(1, 30 * 86400))
def test_a_length_that_is_read_back_is_understood_as_itself(code, seconds):
    assert start(load_language(code).say(length(seconds)), code=code) == When(seconds)


@pytest.mark.parametrize("code", TIMES)
@given(minute=st.integers(0, 1439), weekdays=st.sets(st.integers(0, 6), min_size=1))
def test_so_is_a_time_that_repeats(code, minute, weekdays):
    when, language = When(minute=minute, weekdays=tuple(sorted(weekdays))), load_language(code)
    assert start(language.say(Wording(clock_at(), language).when(when)), code=code) == when == When.parse(str(when))


WORDS = "in at for to until past half a and 0 7 25 7:30 1/2 99999999999 pm hour minutes every monday may sunset , "
WORDS += "十 一 七 点 半 分 钟 后 到 每 周 天 差 零 月 号 日落 早上"


@pytest.mark.parametrize("code", TIMES)
@settings(max_examples=150)
@given(words=st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=9))
def test_mentions_are_in_order_whatever_the_words(code, words):
    sentence = TIMES[code].patterns.sentence(" ".join(words))
    edges = [edge for one in TIMES[code].mentions(sentence, bare=True) for edge in one.span]
    assert edges == sorted(edges)


def test_summer_time_neither_skips_nor_doubles_a_day():
    clock, daily = clock_at(), When(minute=90, weekdays=tuple(range(7)))

    def three_from(local):
        times = [instant(local)]
        for _ in range(3):
            times.append(clock.next(daily, times[-1]))
        return [clock.local(time).strftime("%d %H:%M%z") for time in times[1:]]

    assert three_from("2027-03-27 00:00") == ["27 01:30+0000", "28 02:30+0100", "29 01:30+0100"]
    assert three_from("2027-10-30 00:00") == ["30 01:30+0100", "31 01:30+0100", "01 01:30+0000"]


def test_in_a_polar_night_the_next_sunrise_is_weeks_away_and_tomorrow_has_none():
    clock = clock_at("2027-12-20 12:00", latitude=70)
    assert start("at sunrise", clock).day.month == 1
    with pytest.raises(Refusal, match="no_sun"):
        clock.next(start("tomorrow at sunrise", clock), clock.now())
