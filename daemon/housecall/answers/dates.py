"""The answer to a question about a day."""

import calendar
import string
from contextlib import suppress
from datetime import date

from housecall.answers.day_words import DayWords, day_words
from housecall.answers.days import date_of, month_of, unlisted_holiday, year_of
from housecall.answers.feasts import chinese_date, public_holidays, solar_term
from housecall.calls.refusal import Refusal
from housecall.languages.language import Language, Phrase, phrase
from housecall.schedules.wording import Wording, length

_DAY_S = 86400
_TERMS = 24
_NO_PERIOD = ("until", "left", "week_number", "unreadable")  # with these, "this month" stands for a day


class DateAnswers:
    """Its methods raise `Refusal`. They may load a library, so they belong on a thread."""

    def __init__(self, wording: Wording, language: Language, today: date, country: str) -> None:
        self._wording, self._language, self._today, self._country = wording, language, today, country

    def day(self, text: str) -> date:
        return self._read(text)[0]

    def about(self, text: str) -> Phrase:
        with suppress(ValueError):
            return self.dated(date.fromisoformat(text))
        said = day_words(text)
        if "holiday" in said.flags and not (said.feast or said.strange):
            return self._of_holidays(said)
        if "term" in said.flags and not said.feast:
            return self._next_term()
        if whole := self._of_a_month_or_year(said):
            return whole
        day, name = self._read(text)
        if "week_number" in said.flags:
            return phrase("date.week", week=day.isocalendar().week)
        told = self.dated(day, name, said)
        return self._with_the_chinese(told, day) if "lunar" in said.flags and not said.is_lunar else told

    def dated(self, day: date, name: str = "", said: DayWords | None = None) -> Phrase:
        ahead, flags = (day - self._today).days, said.flags if said else set()
        if not ahead:
            return phrase("date.named_today" if name else "date.today", name=name, date=self._full(day))
        key = f"date.{'named' if name else 'other'}{'_past' * (ahead < 0)}"
        is_counted = flags & {"until", "left", "counts"} or name or (said and 1 < abs(ahead) <= 366 and not said.days)
        distance = phrase("date.in" if ahead > 0 else "date.ago", length=_days(abs(ahead), "in_weeks" in flags))
        return phrase(key, name=name, date=self._full(day), distance=distance if is_counted else "")

    def between(self, first: str, second: str) -> Phrase:
        start = self.day(first)
        end = DateAnswers(self._wording, self._language, start, self._country).day(second)
        end = self.day(second) if day_words(second).anchor is not None else end
        span = _days(abs((end - start).days), in_weeks=False)
        return phrase("date.between", first=self._full(start), second=self._full(end), length=span)

    def _read(self, text: str) -> tuple[date, str]:
        with suppress(ValueError):
            return date.fromisoformat(text), ""
        said = day_words(text)
        only_a_year = not any((said.feast, said.month, said.monthday, said.days, said.months, said.anchor))
        if said.strange and only_a_year and said.weekday is None and said.anchor is None and not said.month_shift:
            day = unlisted_holiday(said, self._today, self._country)
            return day, self._holidays(day.year)[day]
        name = "" if said.days or said.months else said.feast_as_said
        return date_of(said, self._today, self._country), string.capwords(name) if name.islower() else name

    def _full(self, day: date) -> Phrase:
        return self._wording.dated("date.full", day)

    def _of_a_month_or_year(self, said: DayWords) -> Phrase | None:
        days = (said.anchor, said.weekday, said.monthday, said.feast, said.days or None, said.months or None)
        if any(one is not None for one in days) or said.strange or not said.flags.isdisjoint(_NO_PERIOD):
            return None
        if said.month is not None or said.month_shift is not None:
            first = month_of(said, self._today)
            month = self._wording.dated("date.month", first)
            return phrase("date.month_has", month=month, count=calendar.monthrange(first.year, first.month)[1])
        if year := year_of(said, self._today):
            key = "date.leap_year" if calendar.isleap(year) else "date.common_year"
            return phrase(key, year=year, animal=self._word("animals", (year - 4) % 12))
        return None

    def _of_holidays(self, said: DayWords) -> Phrase:
        day = date_of(said, self._today, self._country)
        listed = self._holidays(day.year) | self._holidays(day.year + 1)
        is_of_a_day = said.anchor is not None or day != self._today or "asks_if" in said.flags
        if is_of_a_day and day in listed:
            return self.dated(day, listed[day])
        if not (coming := next((one for one in listed if one > day and listed.get(day) != listed[one]), None)):
            raise Refusal("no_holidays")
        told = phrase("date.next_holiday", told=self.dated(coming, listed[coming]))
        return phrase("date.no_holiday", date=self._full(day), told=told) if is_of_a_day else told

    def _holidays(self, year: int) -> dict[date, str]:
        return public_holidays(self._country, year, self._language.current.data("language")["holidays"])

    def _next_term(self) -> Phrase:
        years = (self._today.year, self._today.year + 1)
        terms = ((solar_term(index)(year)[0], index) for year in years for index in range(_TERMS))
        day, index = next(term for term in terms if term[0] >= self._today)
        return self.dated(day, self._word("terms", index))

    def _with_the_chinese(self, told: Phrase, day: date) -> Phrase:
        own = chinese_date(day)
        return phrase(
            "date.chinese",
            told=told,
            month=self._word("chinese_months", own.month - 1),
            day=self._word("chinese_days", own.day - 1),
            leap=phrase("date.leap_month") if own.is_leap else "",
            animal=self._word("animals", (own.year - 4) % 12),
        )

    def _word(self, of: str, position: int) -> str:
        return self._language.say(phrase(f"date.{of}")).split("|")[position]


def _days(count: int, in_weeks: bool) -> Phrase:
    weeks, rest = divmod(count, 7)
    if not (in_weeks and weeks):
        return length(count * _DAY_S) if count else phrase("length.days", count=0)
    whole = phrase("date.one_week" if weeks == 1 else "date.weeks", count=weeks)
    return phrase("length.both", larger=whole, smaller=length(rest * _DAY_S)) if rest else whole
