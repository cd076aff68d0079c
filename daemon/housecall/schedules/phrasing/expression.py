"""What was said about a time, and the rule that it comes to."""

from dataclasses import dataclass, fields, replace
from datetime import date as Date
from datetime import datetime, timedelta
from typing import Literal

from housecall.calls.refusal import Refusal, SpokenFault
from housecall.calls.when import When
from housecall.schedules.clock import Clock
from housecall.schedules.wording import time_of_day

ALL_WEEK = tuple(range(7))
DAY, HALF_DAY = 1440, 720  # minutes
MONTH = 30  # days, in "for six months"
_LONGEST_RUN = 3660  # days
_SMALL_HOURS_END = 4  # until then, "tomorrow morning" is the one that is about to come
_LONGEST_NAP = 3 * 60
# How "at seven" is taken on a later day: in the morning, in waking hours, or not without asking.
HourPreference = Literal["waking", "morning", "daytime", "none"]


class ConflictingTimes(Exception):
    """Two times were given."""


class ScheduleQuestion(SpokenFault):
    """Too little was said. Its reason is the question to ask, from the table `schedule_ask` of the replies."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(f"schedule_ask.{key}", **values)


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
            or self.unclear == "vague_start"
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

    def start(self, clock: Clock, preference: HourPreference) -> When:
        """Raises `ScheduleQuestion` or `Refusal`."""
        if self.advance:
            return replace(self, advance=0).start(clock, preference).later_by(-self.advance)
        if self.over and not (self.repeats or self.interval or (self.names_a_day and not self.is_first)):
            return replace(self, repeats=True, weekdays=ALL_WEEK).start(clock, preference)
        self._check_its_days()
        when = self._first(clock, preference)
        first_day = clock.local(clock.next(when, clock.now())).date() if self.is_first and when.repeats else None
        if first_day and (first_day - clock.local().date()).days < (self.days or 0):
            raise Refusal("no_first_day")
        if not (self.over or (when.repeats and self._ends_on_a_day)):
            return when
        if not (when.weekdays or when.monthday):
            raise Refusal("no_last_time")
        return replace(when, through=self._last_day(clock, when))

    @property
    def _ends_on_a_day(self) -> bool:
        return bool(self.until and self.until.names_a_day and not self.until.has_a_time)

    def _last_day(self, clock: Clock, when: When) -> Date:
        if self.until and self._ends_on_a_day:
            return self.until._day(clock.local(), is_early=False)
        assert self.over
        if self.over > _LONGEST_RUN:
            raise Refusal("too_far_off")
        due = clock.next(when, clock.now())
        if not when.monthday:
            return clock.local(due).date() + timedelta(days=self.over - 1)
        for _ in range(self.over // MONTH - 1):
            due = clock.next(when, due)
        return clock.local(due).date()

    def _check_its_days(self) -> None:
        if self.unclear == "unsupported" or (self.monthly and (self.weekdays or self.delay or self.interval)):
            raise Refusal("no_such_repeat")
        if self.repeats and self.date and (self.date[0] or not self.monthly):
            raise Refusal("no_first_day")
        if self.date and self.date[1] > 31:
            raise Refusal("no_such_date")
        if self.months and (self.repeats or self.weekdays or self.months > 12):
            raise Refusal("no_first_day" if self.repeats else "no_time" if self.weekdays else "too_far_off")
        if (self.monthly or self.unclear == "some_day") and not self.date:
            raise ScheduleQuestion("which_date")

    def _first(self, clock: Clock, preference: HourPreference) -> When:
        if self.delay and self.delay % 86400 == 0 and (self.clock is not None or self.sun):  # "in two days at nine"
            return replace(self, delay=None, days=self.delay // 86400).start(clock, preference)
        if (span := self.delay if self.interval is None else self.interval) is not None:
            if self.clock is not None or self.sun or self.weekdays or self.days or (self.delay and self.interval):
                raise Refusal("no_such_repeat" if self.interval else "two_times")
            return When(span, again=self.interval is not None)
        if not self.has_a_time:
            raise ScheduleQuestion("what_time" if self.names_a_day or self.part or self.repeats else "when")
        if self.repeats and not (self.weekdays or self.monthly):
            raise ScheduleQuestion("which_day")
        if self.sun:
            if self.clock is not None or abs(self.offset) >= HALF_DAY:
                raise Refusal("two_times")
            return self._on_its_day(clock, When(minute=self.offset, sun=self.sun))
        return self._by_the_clock(clock, preference)

    def end(self, clock: Clock, start: When | None) -> When | None:
        """Raises `ScheduleQuestion` or `Refusal`."""
        if start and self.limits_a_repeat(start):
            raise Refusal("no_last_time")
        if (span := self.length if self.lasting is None else self.lasting) is not None:
            return When(span)
        if self.until is None or (start and start.through and self._ends_on_a_day):
            if self.unclear == "vague_end":
                raise ScheduleQuestion("how_long")
            return None
        if not self.until.has_a_time:
            raise ScheduleQuestion("until_when")
        begins = clock.next(start, clock.now()) if start else clock.now()
        ends = [When(minute=minute % DAY) for minute in self.until.minutes()]
        if self.until.sun:
            ends = [When(minute=self.until.offset, sun=self.until.sun)]
        if self.until.days or self.until.date or self.until.weekdays:
            ends = [self.until.start(clock, "morning")]
        return min(ends, key=lambda end: clock.next(end, begins))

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

    def _by_the_clock(self, clock: Clock, preference: HourPreference) -> When:
        minutes, now = self.minutes(), clock.now()
        options = [self._on_its_day(clock, When(minute=minute)) for minute in minutes]
        if len(options) == 1:
            return options[0]
        morning, evening = options
        if self.until and len(ends := self.until.minutes()) == 1:  # "from six to eight in the evening"
            return min(options, key=lambda option: (ends[0] - option.minute - 1) % DAY)
        if not self.names_a_day or self.days == 0:
            to_come = [one for one in options if clock.next(one, now) > now] or [evening]
            soonest = min(to_come, key=lambda option: clock.next(option, now))
            is_far_off = clock.next(soonest, now) - now > _LONGEST_NAP * 60
            return (
                morning
                if preference == "waking" and is_far_off and morning in to_come and morning.minute >= 180
                else soonest
            )
        hour = morning.minute // 60
        if preference == "daytime" or (preference != "none" and hour == 0):
            return morning if hour >= 7 else evening
        if preference == "waking" or (preference == "morning" and hour >= 5):
            return morning
        raise ScheduleQuestion("which_half", **time_of_day(*divmod(morning.minute, 60)).values)

    def _on_its_day(self, clock: Clock, time: When) -> When:
        carried = 0 if time.sun else time.minute // DAY
        time = time if time.sun else replace(time, minute=time.minute % DAY)
        if self.monthly and self.date:
            return replace(time, monthday=self.date[1]).days_later(carried)
        if self.repeats and self.weekdays:
            return replace(time, weekdays=tuple(sorted((day + carried) % 7 for day in self.weekdays)))
        now = clock.local()
        if not self.names_a_day or (self.days == 0 and carried):
            return replace(time, day=clock.local(clock.next(time, clock.now())).date())
        day = self._day(now, is_early=time.sun == "sunrise" or not (time.sun or carried or time.minute >= HALF_DAY))
        when = replace(time, day=day + timedelta(days=carried))
        if self.weekdays and self.days is None and clock.next(when, 0) <= clock.now():
            return replace(time, day=day + timedelta(days=7 + carried))
        if self.date and not self.date[0] and clock.next(when, 0) <= clock.now():
            return replace(time, day=self._day(now + timedelta(days=1), is_early=False) + timedelta(days=carried))
        if self.days == 1 and now.hour < _SMALL_HOURS_END and clock.next(when, 0) <= clock.now():
            return replace(time, day=day + timedelta(days=1))
        return when

    def _day(self, now: datetime, is_early: bool) -> Date:
        today = now.date()
        if self.months:
            years, month = divmod(today.month - 1 + self.months, 12)
            first = Date(today.year + years, month + 1, 1)
            return _first_on(self.date[1] if self.date else today.day, first)
        if self.date and not self.date[0]:
            return _first_on(self.date[1], today)
        if self.date:
            try:
                return Date(today.year + (self.date < (today.month, today.day)), *self.date)
            except ValueError:
                raise Refusal("no_such_date") from None
        if self.days is not None:
            return today + timedelta(
                days=0 if self.days == 1 and is_early and now.hour < _SMALL_HOURS_END else self.days
            )
        assert self.weekdays
        ahead = self.weekdays[0] - today.weekday()
        return today + timedelta(days=ahead + 7 if self.next_week else ahead % 7)


def _first_on(monthday: int, start: Date) -> Date:
    return next(filter(When(monthday=monthday).is_on, (start + timedelta(days=ahead) for ahead in range(62))))
