"""Repeats that end, and monthly ones. It is Wednesday, 10 March 2027."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.calls.when import When
from tests.schedules.household import household, language_of

DAILY = "mon,tue,wed,thu,fri,sat,sun"
PILLS = f"{DAILY} 09:00 through 2027-03-13: take pills"
KEPT = {
    "remind me to take pills every day at 9 am for three days": PILLS,
    "remind me to take pills at 9 am for three days": PILLS,
    "remind me to take pills every day for three days → 9 am": PILLS,
    "remind me to take pills for three days → every day → 9 am": PILLS,
    "remind me to take pills every day at 9 am until saturday": PILLS,
    "remind me to take pills every day at 9 am for three days starting tomorrow": PILLS,
    "remind me to take pills every day at 8 am for three days → make it nine": PILLS,
    "remind me at 9 am to book a room for three days → just once": "2027-03-11 09:00: book a room for three days",
    "remind me tomorrow at 9 to book a room for three days": "2027-03-11 09:00: book a room for three days",
    "water the garden for ten minutes daily at 6 am for a week": f"{DAILY} 06:00 through 2027-03-17: open Sprinklers",
    "remind me to pay rent on the first of every month → nine": "monthly 1 09:00: pay rent",
    "remind me to pay rent every month at 9 → the twenty first": "monthly 21 09:00: pay rent",
    "remind me on the 1st of each month at 9 to pay for six months": "monthly 1 09:00 through 2027-09-01: pay",
    "remind me on the 15th at 9 to pay rent": "2027-03-15 09:00: pay rent",
    "remind me in a month at 9 to pay rent": "2027-04-10 09:00: pay rent",
    "remind me next month at 9 to pay rent → the second": "2027-04-02 09:00: pay rent",
    "remind me on the 20th of next month at 9 to pay rent": "2027-04-20 09:00: pay rent",
    "下个月二十号上午九点提醒我交房租": "2027-04-20 09:00: 交房租",
    "remind me at 5 pm to pay the monthly rent": "2027-03-10 17:00: pay the monthly rent",
    "连续三天每天早上九点提醒我吃药": f"{DAILY} 09:00 through 2027-03-13: 吃药",
    "接下来三天晚上八点提醒我吃药": f"{DAILY} 20:00 through 2027-03-12: 吃药",
    "每月一号提醒我交房租 → 九点": "monthly 1 09:00: 交房租",
    "每月最后一天晚上八点提醒我记账": "monthly 31 20:00: 记账",
    "七点打开一号插座": "2027-03-10 19:00: 打开1号插座",
}  # fmt: skip
NOT_KEPT = [
    "remind me to take pills for three days",
    "remind me every hour for three hours to drink",
    "remind me to take pills three times a day at 9",
    "remind me to stretch every day at 9 am starting monday",
    "remind me to stretch every day at 6 pm starting tomorrow",
    "remind me on the first monday of every month at 9 to pay rent",
    "remind me on the 1st and 15th of every month at 9 to pay rent",
    "remind me every three months at 9 to pay rent",
    "每月一号和十五号九点提醒我交房租",
    "提醒我连续三天吃药",
    "remind me monthly on the 1st at 9 to pay rent → thanks → cancel the monthly reminder",
]


@pytest.mark.parametrize("code", ["en", "zh"])
async def test_what_was_asked_is_kept_or_else_nothing_is(broker, time, code):
    wanted = {said: KEPT.get(said, "") for said in (*KEPT, *NOT_KEPT) if language_of(said) == code}
    found = {}
    async with household(broker, code, demo=True) as family:
        for said in wanted:
            await family.afresh(said)
            found[said] = "; ".join(family.scheduled)
    assert found == wanted


async def test_three_days_are_three_times_across_a_restart(broker, time):
    async with household(broker) as family:
        assert "every day through Saturday at 6 AM" in await family.say("kettle on every day at 6 am for three days")
    async with household(broker) as family:
        for day in range(11, 16):
            time.comes(f"2027-03-{day} 06:00")
            await family.settled()
        assert (family.done, family.scheduled) == (["Kettle: power=True"] * 3, [])


async def test_the_31st_is_the_last_day_of_a_shorter_month(broker, time):
    async with household(broker, demo=True) as family:
        await family.say("turn on the kettle on the 31st of every month at 7 am")
        for count, day in enumerate(("03-31", "04-30", "05-31"), 1):
            time.comes(f"2027-{day} 07:00")
            await family.settled()
            assert len(family.done) == count


@given(st.integers(0, 1439), st.integers(1, 31), st.none() | st.dates(date(2000, 1, 1)))
def test_a_monthly_rule_is_read_as_it_was_written(minute, monthday, through):
    when = When(minute=minute, monthday=monthday, through=through)
    assert When.parse(str(when)) == when
