"""What was said about a time, and how two such things combine."""

from dataclasses import dataclass, fields, replace

from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from housecall.schedules.clock import Clock

ALL_WEEK = tuple(range(7))
DAY, HALF_DAY = 1440, 720  # minutes
MONTH = 30  # days, in "for six months"


class ConflictingTimes(Exception):
    """Two times were given."""


@dataclass(frozen=True, slots=True)
class TimeExpression:
    delay: int | None = None  # "in ten minutes", in seconds, as the next three
    lasting: int | None = None  # "for ten minutes"
    interval: int | None = None  # "every ten minutes"
    length: int | None = None  # "ten minutes"
    clock: int | None = None  # minutes after midnight, or perhaps after noon
    is_exact: bool = False
    part: str | None = None  # of the day
    sun: str | None = None
    offset: int = 0  # minutes from the sun's
    days: int | None = None  # from today
    months: int | None = None  # from this one
    date: tuple[int, int] | None = None  # month and day; month 0 is any
    weekdays: tuple[int, ...] | None = None
    next_week: bool = False
    repeats: bool = False
    monthly: bool = False
    is_first: bool = False  # "starting tomorrow"
    over: int | None = None  # "for three days": for how many it repeats
    until: "TimeExpression | None" = None
    advance: int = 0  # seconds before all that: "at four, and ten minutes before"
    unclear: str | None = None  # vague_start, vague_end, some_day, unsupported, unreadable or two_times

    def given(self) -> dict[str, object]:
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value is not field.default and value != field.default}

    def joined(self, other: "TimeExpression") -> "TimeExpression":
        """Raises `ConflictingTimes`."""
        if self.lasting and other.lasting and min(self.lasting, other.lasting) < 86400:  # of each run, and of them all
            if self.lasting > 86400:
                return self.over_its_days().joined(other)
            other = other.over_its_days()
        own, new = self.given(), other.given()
        if "clock" in own and "clock" in new and self.part != other.part:
            raise ConflictingTimes
        if any(own[name] != new[name] for name in own.keys() & new.keys() - {"part"}):
            raise ConflictingTimes
        return self.amended(replace(other, part=self.part) if self.part in ("am", "pm") else other)

    def amended(self, other: "TimeExpression") -> "TimeExpression":
        said = replace(self, **other.given())  # type: ignore[arg-type]
        return said.over_its_days() if said.repeats else said

    def corrected(self, other: "TimeExpression") -> "TimeExpression":
        """ "At six tomorrow, no, at seven" keeps its day."""
        if other.length and not other.is_later:
            own = next((name for name in ("delay", "interval", "lasting") if getattr(self, name)), "length")
            return replace(self, **{own: other.length})  # type: ignore[arg-type]
        if other.has_a_time:
            is_by_the_clock = other.clock is not None or bool(other.sun)
            kept = replace(self, clock=None, is_exact=False, sun=None, offset=0, delay=None, interval=None)
            return kept.amended(other) if is_by_the_clock else replace(other, lasting=other.lasting or self.lasting)
        kept = replace(self, days=None, date=None, weekdays=None, next_week=False) if other.names_a_day else self
        return kept.amended(other)

    def check_is_readable(self) -> None:
        """Raises `Refusal`."""
        if self.unclear in ("unreadable", "two_times"):
            raise Refusal("no_time" if self.unclear == "unreadable" else "two_times")

    @property
    def may_be_daily(self) -> bool:
        return any(span and span > 86400 and span % 86400 == 0 for span in (self.lasting, self.length))

    def over_its_days(self) -> "TimeExpression":
        """With "for three days" as the days on which it repeats."""
        for name in ("lasting", "length"):
            if (span := getattr(self, name)) and span > 86400 and span % 86400 == 0:
                return replace(self, over=span // 86400, **{name: None})  # type: ignore[arg-type]
        return self

    @property
    def names_a_day(self) -> bool:
        return self.days is not None or bool(self.date or self.weekdays or self.months)

    @property
    def has_a_time(self) -> bool:
        return self.sun is not None or any(one is not None for one in (self.clock, self.delay, self.interval))

    @property
    def is_later(self) -> bool:
        return (
            self.has_a_time
            or self.names_a_day
            or self.repeats
            or bool(self.part or self.over)
            or self.unclear in ("vague_start", "unsupported")
        )

    @property
    def lasts(self) -> bool:
        return bool(self.lasting or self.length or self.until) or self.unclear == "vague_end"

    def as_a_start(self) -> "TimeExpression":
        """Where nothing can last, "for ten minutes" means in ten minutes."""
        span = self.length if self.lasting is None else self.lasting
        return self if span is None or self.has_a_time else replace(self, delay=span, length=None, lasting=None)

    def in_place_of(self, old: When | None, clock: Clock) -> "TimeExpression":
        """What a change leaves out stays as it was: "make it seven thirty" keeps the days and the half of the day."""
        if old and old.again and self.delay:
            return replace(self, delay=None, interval=self.delay)
        if old is None or old.seconds is not None or self.delay or self.interval:
            return self
        said = self
        if not said.has_a_time and old.sun:
            said = replace(said, sun=old.sun, offset=old.minute)
        elif not said.has_a_time:
            said = replace(said, clock=old.minute, is_exact=not said.part)
        elif len(said.minutes()) == 2 and not old.sun:
            said = replace(said, clock=min(said.minutes(), key=lambda minute: abs(minute - old.minute)), is_exact=True)
        if old.through and not (said.names_a_day or said.over or said.until):
            said = replace(said, until=TimeExpression(days=(old.through - clock.local().date()).days))
        if old.monthday and not (said.days is not None or said.weekdays or (said.date and said.date[0])):
            return replace(said, date=said.date or (0, old.monthday), monthly=True, repeats=True)
        if said.names_a_day:
            return said
        if old.weekdays:
            return replace(said, weekdays=old.weekdays, repeats=True)
        is_far_off = old.day and clock.next(old, 0) > clock.now() + 86400
        return replace(said, date=(old.day.month, old.day.day)) if old.day and is_far_off else said

    def limits_a_repeat(self, start: When) -> bool:
        """ "Every hour until five" ends the repeating in a way that `start` cannot hold, and not each run."""
        span = self.lasting or self.length or 0
        if start.seconds is not None:
            return start.again and (bool(self.until) or span >= start.seconds)
        if start.repeats:
            return span >= 86400 or bool(self.until and self.until.names_a_day and self.until.has_a_time)
        return span > 86400

    def minutes(self) -> list[int]:
        """The times of day that it can mean. One after midnight that belongs to the night before is over 24 hours."""
        if self.clock is None:
            return []
        early = self.clock % HALF_DAY
        if self.is_exact:
            return [self.clock + DAY * (self.part == "night" and self.clock < 6 * 60)]
        match self.part:
            case "am" | "morning":
                return [early]
            case "midday":
                return [early + HALF_DAY * (early < 10 * 60)]
            case "night" | "evening" if early < (5 * 60 if self.part == "night" else 60):
                return [early + DAY]
            case None:
                return [early, early + HALF_DAY]
            case _:
                return [early + HALF_DAY]
