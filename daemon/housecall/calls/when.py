"""A time to come, as a rule that a clock can turn into instants."""

import math
import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WRITTEN = (
    r"(?P<how>in|every) (?P<seconds>\d{1,9})s"
    r"|(?:(?P<day>\d{4}-\d\d-\d\d) |(?P<weekdays>[a-z]{3}(?:,[a-z]{3})*) )?"
    r"(?:(?P<hour>[01]\d|2[0-3]):(?P<minute>[0-5]\d)|(?P<sun>sunrise|sunset)(?P<offset>[+-]\d{1,4})?)"
)


@dataclass(frozen=True, slots=True)
class When:
    """Written as `in 90s`, `every 3600s`, `2027-01-31 07:00`, `sat,sun 09:30` or `sunset-20`."""

    seconds: int | None = None  # from now; if given, only `again` counts beside it
    again: bool = False
    minute: int = 0  # of the day, or after `sun`
    sun: str | None = None
    day: date | None = None  # with neither this nor `weekdays`, the next such time is meant
    weekdays: tuple[int, ...] = ()  # on which it repeats; Monday is 0

    @property
    def repeats(self) -> bool:
        return self.again or bool(self.weekdays)

    def later_by(self, seconds: int) -> "When":
        if self.seconds is not None:
            return replace(self, seconds=self.seconds + seconds)
        minute = self.minute + round(seconds / 60)
        days, minute = (int(minute / 1440), int(math.fmod(minute, 1440))) if self.sun else divmod(minute, 1440)
        weekdays = tuple(sorted((day + days) % 7 for day in self.weekdays))
        return replace(self, minute=minute, weekdays=weekdays, day=self.day and self.day + timedelta(days=days))

    def __str__(self) -> str:
        if self.seconds is not None:
            return f"{'every' if self.again else 'in'} {self.seconds}s"
        days = self.day or ",".join(WEEKDAYS[day] for day in self.weekdays)
        if self.sun:
            return f"{days} {self.sun}{f'{self.minute:+}' if self.minute else ''}".strip()
        return f"{days} {self.minute // 60:02}:{self.minute % 60:02}".strip()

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
        )
