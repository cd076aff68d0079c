"""A time to come, as a rule that a clock can turn into instants."""

import math
import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from housecall.calls.refusal import Refusal

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WRITTEN = (
    r"(?P<how>in|every) (?P<seconds>\d{1,9})s"
    r"|(?:(?P<day>\d{4}-\d\d-\d\d) |monthly (?P<monthday>[12]\d|3[01]|[1-9]) |(?P<weekdays>[a-z]{3}(?:,[a-z]{3})*) )?"
    r"(?:(?P<hour>[01]\d|2[0-3]):(?P<minute>[0-5]\d)|(?P<sun>sunrise|sunset)(?P<offset>[+-]\d{1,4})?)"
    r"(?: through (?P<through>\d{4}-\d\d-\d\d))?"
)


@dataclass(frozen=True, slots=True)
class When:
    """Written as `in 90s`, `every 3600s`, `2027-01-31 07:00`, `sat,sun 09:30`, `monthly 1 09:00` or `sunset-20`.

    One that repeats on certain days may end in `through 2027-02-28`.
    """

    seconds: int | None = None  # from now; if given, only `again` counts beside it
    again: bool = False
    minute: int = 0  # of the day, or after `sun`
    sun: str | None = None
    day: date | None = None  # with none of these three, the next such time is meant
    weekdays: tuple[int, ...] = ()  # on which it repeats; Monday is 0
    monthday: int | None = None  # on which it repeats, or on the last day of a month that is too short
    through: date | None = None  # the last day on which it repeats

    @property
    def repeats(self) -> bool:
        return self.again or bool(self.weekdays or self.monthday)

    def is_on(self, day: date) -> bool:
        if self.monthday:
            return day.day == self.monthday or (day.day < self.monthday and (day + timedelta(days=1)).day == 1)
        return not self.weekdays or day.weekday() in self.weekdays

    def later_by(self, seconds: int) -> "When":
        if self.seconds is not None:
            return replace(self, seconds=self.seconds + seconds)
        minute = self.minute + round(seconds / 60)
        days, minute = (int(minute / 1440), int(math.fmod(minute, 1440))) if self.sun else divmod(minute, 1440)
        return replace(self.days_later(days), minute=minute)

    def days_later(self, days: int) -> "When":
        """Raises `Refusal` where a short month would put both days on its last."""
        crossed = range(min(days, 0), max(days, 0))
        if self.monthday and any((self.monthday + step - 1) % 31 + 1 in (28, 29, 30) for step in crossed):
            raise Refusal("short_months")
        day, through = (one and one + timedelta(days=days) for one in (self.day, self.through))
        weekdays = tuple(sorted((weekday + days) % 7 for weekday in self.weekdays))
        monthday = self.monthday and (self.monthday + days - 1) % 31 + 1
        return replace(self, day=day, weekdays=weekdays, monthday=monthday, through=through)

    def __str__(self) -> str:
        if self.seconds is not None:
            return f"{'every' if self.again else 'in'} {self.seconds}s"
        days = self.day or ",".join(WEEKDAYS[day] for day in self.weekdays)
        days = f"monthly {self.monthday}" if self.monthday else days
        time = f"{self.minute // 60:02}:{self.minute % 60:02}"
        if self.sun:
            time = f"{self.sun}{f'{self.minute:+}' if self.minute else ''}"
        return f"{days} {time}{f' through {self.through}' if self.through else ''}".strip()

    @classmethod
    def parse(cls, written: str) -> "When":
        """Raises `ValueError`."""
        if (found := re.fullmatch(_WRITTEN, written)) is None:
            raise ValueError(f"{written!r} is not a time")
        if found["how"]:
            return cls(int(found["seconds"]), again=found["how"] == "every")
        return cls(
            minute=int(found["offset"] or 0) if found["sun"] else int(found["hour"]) * 60 + int(found["minute"]),
            sun=found["sun"],
            day=date.fromisoformat(found["day"]) if found["day"] else None,
            weekdays=tuple(map(WEEKDAYS.index, found["weekdays"].split(","))) if found["weekdays"] else (),
            monthday=int(found["monthday"]) if found["monthday"] else None,
            through=date.fromisoformat(found["through"]) if found["through"] else None,
        )
