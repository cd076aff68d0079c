"""On Wednesday 10 March 2027 at 3 PM, in London."""

from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall.answers.day_words import day_words
from housecall.answers.days import date_of
from housecall.answers.places import place_named
from housecall.calls.refusal import Refusal
from housecall.languages.lexicon import lexicon
from housecall.settings.place import PlaceSettings

TODAY = date(2027, 3, 10)
DAYS = """
july twentieth nineteen sixty nine = 1969-07-20; the 4th of July = 2027-07-04; March 3 = 2028-03-03
was March 3rd = 2027-03-03; march third this year = 2027-03-03; the twenty second = 2027-03-22; the ninth = 2027-04-09
the 31st of next month = none; february 29th = 2028-02-29; february 30th = none; friday = 2027-03-12
next wednesday = 2027-03-17; last monday = 2027-03-08; in ten days = 2027-03-20; three weeks ago = 2027-02-17
a week from friday = 2027-03-19; two saturdays from now = 2027-03-20; the fourth monday of march = 2027-03-22
the last friday of the month = 2027-03-26; the last day of next month = 2027-04-30; is today the ninth = 2027-03-10
is it monday = 2027-03-10; is the 24th on tuesday = 2027-03-24; may I know tomorrow = 2027-03-11
friday the thirteenth = 2027-08-13; easter = 2027-03-28; last easter = 2026-04-05
the day after christmas = 2027-12-26; christmas 1972 = 1972-12-25; thanksgiving = 2027-11-25
mother's day = 2028-03-26; chinese new year = 2028-01-26; 一九六九年七月二十日 = 1969-07-20; 二十二号 = 2027-03-22
下周一 = 2027-03-15; 下周五 = 2027-03-19; 上周三 = 2027-03-03; 下个月五号 = 2027-04-05; 十天后 = 2027-03-20
三个月前 = 2026-12-10; 今年三月的第四个星期一 = 2027-03-22; 这个月最后一天 = 2027-03-31; 今年春节 = 2027-02-06
中秋节 = 2027-09-15; 除夕 = 2028-01-25; 农历五月初五 = 2027-06-09; 腊月二十三 = 2028-01-19; 清明 = 2027-04-05
冬至 = 2027-12-22
"""


@pytest.mark.parametrize("case", DAYS.strip().replace("\n", "; ").split("; "))
def test_days(case):
    text, expected = case.split(" = ")
    if expected == "none":
        with pytest.raises(Refusal):
            date_of(day_words(text), TODAY, "GB")
    else:
        assert str(date_of(day_words(text), TODAY, "GB")) == expected


def test_every_feast_has_a_day_within_the_next_years():
    for words, tags in lexicon("dates").tags.items():
        if "feast" in tags:
            assert 0 <= (date_of(day_words(words), TODAY, "US") - TODAY).days < 400, words


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*lexicon("dates").tags] + ["0", "31", "first", "9999", "99999999999"] * 40), max_size=6)
)
def test_any_words_give_a_date_or_a_refusal(words):
    with suppress(Refusal):
        assert isinstance(date_of(day_words(" ".join(words)), TODAY, "US"), date)


@pytest.mark.parametrize(
    ("arguments", "reply"),
    [
        ({}, "It is Wednesday, March 10, 2027."),
        ({"days_ahead": 1}, "That is Thursday, March 11, 2027."),
        ({"day": "1969-07-20"}, "That was Sunday, July 20, 1969."),
        ({"day": "christmas"}, "Christmas is on Saturday, December 25, 2027, in 290 days."),
        ({"day": "how many weeks until easter"}, "Easter is on Sunday, March 28, 2027, in 2 weeks and 4 days."),
        ({"day": "the next holiday"}, "The next public holiday: Good Friday is on Friday, March 26, 2027, in 16 days."),
        ({"day": "spring bank holiday"}, "Spring Bank Holiday is on Monday, May 31, 2027, in 82 days."),
        ({"day": "the village fair"}, "I don't know when that is."),
        ({"day": "next month"}, "April 2027 has 30 days."),
        ({"day": "May 1", "until": "June 1"}, "From Saturday, May 1, 2027 to Tuesday, June 1, 2027 it is 31 days."),
        ({"until": "June 1"}, "From Wednesday, March 10, 2027 to Tuesday, June 1, 2027 it is 83 days."),
        ({"place": "Auckland"}, "Auckland: It is Thursday, March 11, 2027."),
        ({"day": "今天农历"}, "今天是2027年3月10日，星期三。农历羊年二月初三。"),
        ({"day": "1800年的中秋节"}, "我只知道1901年到2099年的农历。"),
        ({"day": "下一个节气"}, "春分是2027年3月21日，星期日，还有11天。"),
    ],
)
async def test_dates(call, arguments, reply):
    assert await call("get_date", **arguments) == reply


@pytest.mark.parametrize(
    ("arguments", "reply"),
    [
        ({}, "It is 3 PM."),
        ({"minutes_ahead": 95}, "It will be 4:35 PM."),
        ({"at": "17:30"}, "It is 3 PM, so 5:30 PM is in 2 hours and 30 minutes."),
        ({"place": "tokyo"}, "It is 12 AM on Thursday in Tokyo."),
        ({"place": "the us"}, "It is 10 AM in the east of United States, and 7 AM in the west."),
        ({"place": "india", "zone": True}, "It is 8:30 PM in India. That is UTC+5:30."),
        (
            {"place": "new york", "from_place": "here"},
            "New York City is 5 hours behind here. It is 10 AM in New York City.",
        ),
        ({"place": "here", "from_place": "pst", "at": "9:00"}, "9 AM in the Pacific time zone is 5 PM here."),
        ({"place": "北京"}, "现在北京是晚上11点。"),
        ({"place": "Narnia"}, "I don't know a place called Narnia."),
    ],
)
async def test_times(call, arguments, reply):
    assert await call("get_time", **arguments) == reply


@pytest.mark.parametrize(
    ("said", "home", "zone"),
    [
        ("Sao Paulo", "US", "America/Sao_Paulo"),
        ("birmingham", "GB", "Europe/London"),
        ("birmingham", "US", "America/Chicago"),
        ("Portland, Maine", "US", "America/New_York"),
        ("paris texas", "FR", "America/Chicago"),
        ("london canada", "GB", "America/Toronto"),
        ("the eastern time zone", "GB", "America/New_York"),
        ("punta gorda, florida", "GB", "America/New_York"),
        ("boston's", "US", "America/New_York"),
        ("gmt plus five", "GB", "UTC+05:00"),
        ("美国洛杉矶", "CN", "America/Los_Angeles"),
        ("東京", "CN", "Asia/Tokyo"),
        ("东京", "CN", "Asia/Tokyo"),
        ("乌鲁木齐", "CN", "Asia/Shanghai"),
        ("四川省", "CN", "Asia/Shanghai"),
        ("西五区", "CN", "UTC-05:00"),
    ],
)
def test_places(said, home, zone):
    assert str(place_named(said, home).zones[0]) == zone


def test_every_listed_place_is_found():
    for words, tags in lexicon("places").tags.items():
        if "same_as" in tags and len(words) < 9:
            assert place_named(words, "US"), words


@pytest.mark.parametrize(
    ("arguments", "reply"),
    [
        ({"event": "sunset"}, "The sun sets today at 5:56 PM, in 2 hours and 56 minutes."),
        ({"event": "sunrise"}, "The sun rises tomorrow at 6:24 AM."),
        ({"event": "sunrise", "day": "today"}, "The sun rose today at 6:27 AM."),
        ({"event": "sunset", "place": "Murmansk", "day": "june 21"}, "That doesn't happen there on that day."),
        ({"event": "sunset", "place": "Texas"}, "Please name a city in Texas."),
        ({"event": "sunset", "home": PlaceSettings(name="London")}, "The sun sets today at 5:5"),
        ({"home": PlaceSettings()}, "I don't know when the sun rises and sets here."),
    ],
)
async def test_the_sun(call, arguments, reply):
    assert (await call("get_sun_times", **arguments))[: len(reply)] == reply
