"""A monthly time that runs past midnight stays a day after its start in every month, or is refused."""

from datetime import date, timedelta

import pytest

from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from tests.schedules.household import Time, household

DAYS = [date(2027, 1, 1) + timedelta(days=ahead) for ahead in range(730)]


@pytest.mark.parametrize("step", [-2, -1, 1, 2])
def test_a_carried_day_keeps_its_distance(step):
    refused = 0
    for start in (When(monthday=monthday) for monthday in range(1, 32)):
        try:
            moved = start.days_later(step)
        except Refusal:
            refused += 1
        else:
            assert all(start.is_on(day) == moved.is_on(day + timedelta(days=step)) for day in DAYS), start
    assert refused == 2 + abs(step)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("en", "on the 30th of every month turn on the kettle at 11 pm and turn it off at 1 am"),
        ("zh", "每月30号晚上十一点打开加湿器，凌晨一点关掉"),
    ],
)
async def test_neither_half_is_kept(broker, monkeypatch, code, said):
    Time(monkeypatch)
    async with household(broker, code, demo=True) as family:
        assert "27" in await family.afresh(said)
        assert family.scheduled == []
