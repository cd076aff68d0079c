"""Repeats that end, and monthly ones. It is Wednesday, 10 March 2027."""

from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from housecall.calls.when import When
from tests.schedules.household import household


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
