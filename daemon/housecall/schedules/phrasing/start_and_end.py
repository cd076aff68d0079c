"""The `When` at which what was said begins, and that at which it ends."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Literal

from housecall.calls.refusal import Refusal, SpokenFault
from housecall.calls.when import When
from housecall.schedules.clock import Clock
from housecall.schedules.phrasing.expression import ALL_WEEK, DAY, HALF_DAY, MONTH, TimeExpression
from housecall.schedules.wording import time_of_day

_LONGEST_RUN = 3660  # days
_SMALL_HOURS_END = 4  # until then, "tomorrow morning" is the one that is about to come
_LONGEST_NAP = 3 * 60
# How "at seven" is taken on a later day: in the morning, in waking hours, or not without asking.
HourPreference = Literal["waking", "morning", "daytime", "none"]


class ScheduleQuestion(SpokenFault):
    """Too little was said. Its reason is the question to ask, from the table `schedule_ask` of the replies."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(f"schedule_ask.{key}", **values)


def start_of(said: TimeExpression, clock: Clock, preference: HourPreference) -> When:
    """Raises `ScheduleQuestion` or `Refusal`."""
    if said.advance:
        return start_of(replace(said, advance=0), clock, preference).later_by(-said.advance)
    if said.over and not (said.repeats or said.interval or (said.names_a_day and not said.is_first)):
        return start_of(replace(said, repeats=True, weekdays=ALL_WEEK), clock, preference)
    _check_its_days(said)
    when = _first(said, clock, preference)
    first_day = clock.local(clock.next(when, clock.now())).date() if said.is_first and when.repeats else None
    if first_day and (first_day - clock.local().date()).days < (said.days or 0):
        raise Refusal("no_first_day")
    if not (said.over or (when.repeats and _ends_on_a_day(said))):
        return when
    if not (when.weekdays or when.monthday):
        raise Refusal("no_last_time")
    return replace(when, through=_last_day(said, clock, when))


def end_of(said: TimeExpression, clock: Clock, start: When | None) -> When | None:
    """Raises `ScheduleQuestion` or `Refusal`."""
    if start and said.limits_a_repeat(start):
        raise Refusal("no_last_time")
    if (span := said.length if said.lasting is None else said.lasting) is not None:
        return When(span)
    if said.until is None or (start and start.through and _ends_on_a_day(said)):
        if said.unclear == "vague_end":
            raise ScheduleQuestion("how_long")
        return None
    if not said.until.has_a_time:
        raise ScheduleQuestion("until_when")
    begins = clock.next(start, clock.now()) if start else clock.now()
    ends = [When(minute=minute % DAY) for minute in said.until.minutes()]
    if said.until.sun:
        ends = [When(minute=said.until.offset, sun=said.until.sun)]
    if said.until.days or said.until.date or said.until.weekdays:
        ends = [start_of(said.until, clock, "morning")]
    return min(ends, key=lambda end: clock.next(end, begins))


def _ends_on_a_day(said: TimeExpression) -> bool:
    return bool(said.until and said.until.names_a_day and not said.until.has_a_time)


def _last_day(said: TimeExpression, clock: Clock, when: When) -> date:
    if said.until and _ends_on_a_day(said):
        return _day(said.until, clock.local(), is_early=False)
    assert said.over
    if said.over > _LONGEST_RUN:
        raise Refusal("too_far_off")
    due = clock.next(when, clock.now())
    if not when.monthday:
        return clock.local(due).date() + timedelta(days=said.over - 1)
    for _ in range(said.over // MONTH - 1):
        due = clock.next(when, due)
    return clock.local(due).date()


def _check_its_days(said: TimeExpression) -> None:
    if said.unclear == "unsupported" or (said.monthly and (said.weekdays or said.delay or said.interval)):
        raise Refusal("no_such_repeat")
    if said.repeats and said.date and (said.date[0] or not said.monthly):
        raise Refusal("no_first_day")
    if said.date and said.date[1] > 31:
        raise Refusal("no_such_date")
    if said.months and (said.repeats or said.weekdays or said.months > 12):
        raise Refusal("no_first_day" if said.repeats else "no_time" if said.weekdays else "too_far_off")
    if (said.monthly or said.unclear == "some_day") and not said.date:
        raise ScheduleQuestion("which_date")


def _first(said: TimeExpression, clock: Clock, preference: HourPreference) -> When:
    if said.delay and said.delay % 86400 == 0 and (said.clock is not None or said.sun):  # "in two days at nine"
        return start_of(replace(said, delay=None, days=said.delay // 86400), clock, preference)
    if (span := said.delay if said.interval is None else said.interval) is not None:
        if said.clock is not None or said.sun or said.weekdays or said.days or (said.delay and said.interval):
            raise Refusal("no_such_repeat" if said.interval else "two_times")
        return When(span, again=said.interval is not None)
    if not said.has_a_time:
        raise ScheduleQuestion("what_time" if said.names_a_day or said.part or said.repeats else "when")
    if said.repeats and not (said.weekdays or said.monthly):
        raise ScheduleQuestion("which_day")
    if said.sun:
        if said.clock is not None or abs(said.offset) >= HALF_DAY:
            raise Refusal("two_times")
        return _on_its_day(said, clock, When(minute=said.offset, sun=said.sun))
    return _by_the_clock(said, clock, preference)


def _by_the_clock(said: TimeExpression, clock: Clock, preference: HourPreference) -> When:
    minutes, now = said.minutes(), clock.now()
    options = [_on_its_day(said, clock, When(minute=minute)) for minute in minutes]
    if len(options) == 1:
        return options[0]
    morning, evening = options
    if said.until and len(ends := said.until.minutes()) == 1:  # "from six to eight in the evening"
        return min(options, key=lambda option: (ends[0] - option.minute - 1) % DAY)
    if not said.names_a_day or said.days == 0:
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


def _on_its_day(said: TimeExpression, clock: Clock, time: When) -> When:
    carried = 0 if time.sun else time.minute // DAY
    time = time if time.sun else replace(time, minute=time.minute % DAY)
    if said.monthly and said.date:
        return replace(time, monthday=said.date[1]).days_later(carried)
    if said.repeats and said.weekdays:
        return replace(time, weekdays=tuple(sorted((day + carried) % 7 for day in said.weekdays)))
    now = clock.local()
    if not said.names_a_day or (said.days == 0 and carried):
        return replace(time, day=clock.local(clock.next(time, clock.now())).date())
    day = _day(said, now, is_early=time.sun == "sunrise" or not (time.sun or carried or time.minute >= HALF_DAY))
    when = replace(time, day=day + timedelta(days=carried))
    if said.weekdays and said.days is None and clock.next(when, 0) <= clock.now():
        return replace(time, day=day + timedelta(days=7 + carried))
    if said.date and not said.date[0] and clock.next(when, 0) <= clock.now():
        return replace(time, day=_day(said, now + timedelta(days=1), is_early=False) + timedelta(days=carried))
    if said.days == 1 and now.hour < _SMALL_HOURS_END and clock.next(when, 0) <= clock.now():
        return replace(time, day=day + timedelta(days=1))
    return when


def _day(said: TimeExpression, now: datetime, is_early: bool) -> date:
    today = now.date()
    if said.months:
        years, month = divmod(today.month - 1 + said.months, 12)
        first = date(today.year + years, month + 1, 1)
        return _first_on(said.date[1] if said.date else today.day, first)
    if said.date and not said.date[0]:
        return _first_on(said.date[1], today)
    if said.date:
        try:
            return date(today.year + (said.date < (today.month, today.day)), *said.date)
        except ValueError:
            raise Refusal("no_such_date") from None
    if said.days is not None:
        return today + timedelta(days=0 if said.days == 1 and is_early and now.hour < _SMALL_HOURS_END else said.days)
    assert said.weekdays
    ahead = said.weekdays[0] - today.weekday()
    return today + timedelta(days=ahead + 7 if said.next_week else ahead % 7)


def _first_on(monthday: int, start: date) -> date:
    return next(filter(When(monthday=monthday).is_on, (start + timedelta(days=ahead) for ahead in range(62))))
