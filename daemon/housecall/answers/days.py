"""From what was said of a day to its date."""

import calendar
from collections.abc import Callable
from datetime import date, timedelta

from housecall.answers.day_words import DayWords
from housecall.answers.feasts import DaysInYear, fixed, listed, lunar, nth_weekday, rule_for
from housecall.calls.refusal import Refusal

_LONGEST_GAP = 8  # years between two leap days
_SATURDAY = 5


def date_of(said: DayWords, today: date, country: str) -> date:
    """With no year it is the next such day, or the last one if the question is in the past. Raises `Refusal`."""
    if "unreadable" in said.flags:
        raise Refusal("no_day")
    try:
        return _months_later(_before_adding(said, today, country), said.months) + timedelta(said.days)
    except (ValueError, OverflowError):
        raise Refusal("no_such_date") from None


def month_of(said: DayWords, today: date) -> date:
    """Its first day."""
    if said.month is None:
        return _months_later(today.replace(day=1), said.month_shift or 0)
    return _occurrence(fixed(said.month, 1), said, today.replace(day=1))


def year_of(said: DayWords, today: date) -> int | None:
    return said.year or (None if said.year_shift is None else today.year + said.year_shift)


def unlisted_holiday(said: DayWords, today: date, country: str) -> date:
    """By the home's public holidays, for a name that `dates.toml` lacks."""
    rule = listed(country, " ".join(said.strange))
    if not rule(today.year):
        raise Refusal("no_day")
    return _occurrence(rule, said, today)


def _before_adding(said: DayWords, today: date, country: str) -> date:
    if said.feast:
        return _occurrence(rule_for(said.feast, country), said, today)
    if "until" not in said.flags and (said.anchor is not None or ("asks_if" in said.flags and not said.month)):
        return today + timedelta(said.anchor or 0)  # the other days in "is today the ninth" are only guesses at it
    is_in_a_month = said.month is not None or said.month_shift is not None or "of_the_month" in said.flags
    nth = said.nth or (-1 if said.shift == -1 else None)
    if said.weekday is not None and nth and is_in_a_month:
        weekday = said.weekday
        return _in_a_month(lambda year, month: nth_weekday(year, month, weekday, nth), said, today)
    if said.monthday is not None:
        return _by_its_number(said, said.monthday, today)
    if said.weekday is not None or "weekend" in said.flags:
        return _by_its_weekday(said, _SATURDAY if said.weekday is None else said.weekday, today)
    return _of_a_period(said, today, is_in_a_month)


def _of_a_period(said: DayWords, today: date, is_a_month: bool) -> date:
    """Its first day, or its last for what is left of it."""
    is_its_end = "left" in said.flags or ("until" in said.flags and 0 in (said.month_shift, said.year_shift))
    if is_a_month:
        first = month_of(said, today)
        return _months_later(first, 1) - timedelta(1) if is_its_end and first <= today else first
    if (year := year_of(said, today)) and not (said.days or said.months):
        return date(year, 12, 31) if is_its_end and year == today.year else date(year, 1, 1)
    return today + timedelta(weeks=said.week_shift or 0, days=said.anchor or 0)


def _by_its_number(said: DayWords, number: int, today: date) -> date:
    if said.is_lunar and said.month:
        return _occurrence(lunar(said.month, number), said, today)
    if said.is_lunar:
        return _occurrence(lambda year: sorted(d for m in range(1, 13) for d in lunar(m, number)(year)), said, today)

    def days(year: int, month: int) -> list[date]:
        found = fixed(month, calendar.monthrange(year, month)[1] if number < 0 else number)(year)
        return [day for day in found if said.month or number != 13 or said.weekday in (None, day.weekday())]

    return _in_a_month(days, said, today)


def _in_a_month(days: Callable[[int, int], list[date]], said: DayWords, today: date) -> date:
    if said.month is None and said.month_shift is not None:
        first = month_of(said, today)
        return _only(days(first.year, first.month))
    months = [said.month] if said.month else range(1, 13)
    return _occurrence(lambda year: [day for month in months for day in days(year, month)], said, today)


def _by_its_weekday(said: DayWords, weekday: int, today: date) -> date:
    ahead = weekday - today.weekday()
    if said.week_shift is not None:
        return today + timedelta(weeks=said.week_shift, days=ahead)
    if said.shift == -1 or not said.flags.isdisjoint(("past", "ago")):
        return today - timedelta(weeks=(said.nth or 1) - 1, days=-ahead % 7 or 7)
    return today + timedelta(weeks=(said.nth or 1) - 1, days=ahead % 7 or (7 if said.shift or said.nth else 0))


def _occurrence(rule: DaysInYear, said: DayWords, today: date) -> date:
    if year := year_of(said, today):
        days = rule(year)
        return _only([day for day in days if day >= today] or days)
    is_past = "past" in said.flags or (said.shift == -1 and said.weekday is None)
    for gap in range(_LONGEST_GAP + 1):
        if is_past and (days := [day for day in rule(today.year - gap) if day <= today]):
            return days[-1]
        if not is_past and (days := [day for day in rule(today.year + gap) if day >= today]):
            return days[0]
    raise Refusal("no_such_date")


def _only(days: list[date]) -> date:
    if not days:
        raise Refusal("no_such_date")
    return days[0]


def _months_later(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
