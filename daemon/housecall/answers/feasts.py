"""When a named day falls, the public holidays, and the Chinese calendar. Its libraries load on first use."""

import calendar
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from housecall.calls.refusal import Refusal
from housecall.languages.text import tokens

DaysInYear = Callable[[int], list[date]]  # the days in that year
_MONDAY, _THURSDAY, _SUNDAY = 0, 3, 6
_CHINESE_YEARS = range(1901, 2100)
_SUBDIVISIONS = {"GB": "ENG"}  # with none, the list lacks most bank holidays


@dataclass(frozen=True, slots=True)
class ChineseDate:
    year: int
    month: int
    day: int
    is_leap: bool


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> list[date]:
    """-1 is the last."""
    days = (date(year, month, day) for day in range(1, calendar.monthrange(year, month)[1] + 1))
    return [day for day in days if day.weekday() == weekday][nth - (nth > 0) :][:1]


def fixed(month: int, day: int) -> DaysInYear:
    return lambda year: [date(year, month, day)] if day <= calendar.monthrange(year, month)[1] else []


def lunar(month: int, day: int, later: int = 0) -> DaysInYear:
    def rule(year: int) -> list[date]:
        from borax.calendars.lunardate import LunarDate

        _check_its_year(year)
        found: list[date] = []
        for own in (year - 1, year):
            with suppress(ValueError):  # a month of 29 days
                found.append(LunarDate(own, month, day).to_solar_date() + timedelta(later))
        return [one for one in found if one.year == year]

    return rule


def solar_term(index: int) -> DaysInYear:
    """0 is 小寒."""

    def rule(year: int) -> list[date]:
        from borax.calendars.lunardate import TermUtils

        _check_its_year(year)
        return [TermUtils.nth_term_day(year, index)]

    return rule


def chinese_date(day: date) -> ChineseDate:
    from borax.calendars.lunardate import LunarDate

    _check_its_year(day.year)
    found = LunarDate.from_solar(day)
    return ChineseDate(found.year, found.month, found.day, bool(found.leap))


def public_holidays(country: str, year: int, language: str = "en_US") -> dict[date, str]:
    import holidays

    try:
        found = holidays.country_holidays(country, _SUBDIVISIONS.get(country), years=year, language=language)
    except NotImplementedError:
        raise Refusal("no_holidays") from None
    return dict(sorted(found.items()))


def listed(country: str, name: str) -> DaysInYear:
    """The first day of a public holiday that has these words in its English name."""
    wanted = f" {' '.join(tokens(name))} "

    def rule(year: int) -> list[date]:
        days = [day for day, own in public_holidays(country, year).items() if wanted in f" {' '.join(tokens(own))} "]
        return [day for at, day in enumerate(days) if not at or (day - days[at - 1]).days > 20]

    return rule


def rule_for(feast: str, country: str) -> DaysInYear:
    """`feast` is a key of the table `feast` in `dates.toml`."""
    if feast.startswith("term_"):
        return solar_term(int(feast.removeprefix("term_")))
    usual = _ELSEWHERE.get((feast, country)) or _FEASTS[feast]
    if feast not in _NATIONAL:
        return usual
    return lambda year: [day for name in _NATIONAL[feast] for day in listed(country, name)(year)][:1] or usual(year)


def _check_its_year(year: int) -> None:
    if year not in _CHINESE_YEARS:
        raise Refusal("no_chinese_date")


def _nth(month: int, weekday: int, nth: int) -> DaysInYear:
    return lambda year: nth_weekday(year, month, weekday, nth)


def _after(rule: DaysInYear, days: int) -> DaysInYear:
    return lambda year: [day + timedelta(days) for day in rule(year)]


def _easter(year: int) -> list[date]:
    from dateutil.easter import easter

    day: date = easter(year)
    return [day]


# fmt: off
_FEASTS: dict[str, DaysInYear] = {
    "new_year": fixed(1, 1), "epiphany": fixed(1, 6), "valentine": fixed(2, 14), "leap_day": fixed(2, 29),
    "women": fixed(3, 8), "patrick": fixed(3, 17), "april_fools": fixed(4, 1), "may_day": fixed(5, 1),
    "children": fixed(6, 1), "juneteenth": fixed(6, 19), "teachers": fixed(9, 10), "china": fixed(10, 1),
    "halloween": fixed(10, 31), "bonfire": fixed(11, 5), "november_11": fixed(11, 11), "christmas_eve": fixed(12, 24),
    "christmas": fixed(12, 25), "boxing_day": fixed(12, 26), "new_years_eve": fixed(12, 31),
    "king": _nth(1, _MONDAY, 3), "presidents": _nth(2, _MONDAY, 3), "mothers": _nth(5, _SUNDAY, 2),
    "memorial": _nth(5, _MONDAY, -1), "fathers": _nth(6, _SUNDAY, 3), "columbus": _nth(10, _MONDAY, 2),
    "labor": _nth(9, _MONDAY, 1), "independence": fixed(7, 4), "thanksgiving": _nth(11, _THURSDAY, 4),
    "black_friday": _after(_nth(11, _THURSDAY, 4), 1),
    "shrove": _after(_easter, -47), "ash": _after(_easter, -46), "palm": _after(_easter, -7),
    "good_friday": _after(_easter, -2), "easter": _easter, "easter_monday": _after(_easter, 1),
    "pentecost": _after(_easter, 49),
    "spring_festival": lunar(1, 1), "spring_eve": lunar(1, 1, -1), "lantern": lunar(1, 15), "dragon_boat": lunar(5, 5),
    "qixi": lunar(7, 7), "ghost": lunar(7, 15), "mid_autumn": lunar(8, 15), "double_ninth": lunar(9, 9),
    "laba": lunar(12, 8), "little_new_year": lunar(12, 23),
    "diwali": listed("IN", "Diwali"), "eid_al_fitr": listed("AE", "Eid al-Fitr"),
    "eid_al_adha": listed("AE", "Eid al-Adha"), "passover": listed("IL", "Pesach"),
    "rosh_hashanah": listed("IL", "Rosh Hashanah"), "yom_kippur": listed("IL", "Yom Kippur"),
}
_ELSEWHERE: dict[tuple[str, str], DaysInYear] = {
    **{("mothers", country): _after(_easter, -21) for country in ("GB", "IE")},
    **{("fathers", country): _nth(9, _SUNDAY, 1) for country in ("AU", "NZ")},
    ("thanksgiving", "CA"): _nth(10, _MONDAY, 2),
}
# fmt: on
_NATIONAL = {
    "labor": ("Labor Day", "Labour Day"),
    "independence": ("Independence Day",),
}  # the home's own, if it has one
