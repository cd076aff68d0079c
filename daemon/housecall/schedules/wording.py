"""Words for spans of time, times and what is scheduled."""

import math
from datetime import date, datetime

from housecall.calls.when import When
from housecall.languages.language import Language, Phrase, and_more, phrase, translated
from housecall.schedules.clock import Clock
from housecall.schedules.shut_offs import shut_offs
from housecall.store.schedules import Entry

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
_PARTS_OF_DAY = ((5, "small_hours"), (12, "morning"), (13, "midday"), (18, "afternoon"), (24, "evening"))
_REPEATS = {(0, 1, 2, 3, 4, 5, 6): "daily", (0, 1, 2, 3, 4): "workdays", (5, 6): "weekends"}
_SECONDS_MATTER_BELOW = 600
_MOST_NAMED = 2
_MOST_LISTED = 5


def length(seconds: float) -> Phrase:
    left = round(seconds)
    unit, size = next(((unit, size) for unit, size in _UNITS if left >= size), _UNITS[-1])
    count, left = divmod(left, size)
    larger = phrase(f"length.{unit}" if count == 1 else f"length.{unit}s", count=count)
    return phrase("length.both", larger=larger, smaller=length(left)) if left else larger


def roughly(seconds: float) -> Phrase:
    return length(max(math.ceil(seconds), 1) if seconds < _SECONDS_MATTER_BELOW else round(seconds / 60) * 60)


def time_of_day(hour: int, minute: int) -> Phrase:
    half = next(part for end, part in _PARTS_OF_DAY if hour < end)
    minutes = phrase("when.minute", minute=f"{minute:02}") if minute else phrase("when.on_the_hour")
    return phrase("when.clock", hour=hour % 12 or 12, minute=minutes, half=phrase(f"when.{half}"))


class Wording:
    def __init__(self, clock: Clock, language: Language) -> None:
        self._clock = clock
        self._language = language

    def when(self, when: When) -> Phrase:
        if when.seconds is not None:
            return phrase("when.every" if when.again else "when.in", length=length(when.seconds))
        time = self._sun(when) if when.sun else phrase("when.at", time=time_of_day(*divmod(when.minute, 60)))
        if when.repeats:
            last = when.through and self.day(when.through, "last_day")
            return phrase("when.through" if last else "when.on", day=self._days_of(when), time=time, last=last)
        due = self._clock.next(when, self._clock.now())
        if not when.sun:
            return self.instant(due)
        moment = self._clock.local(due)
        return phrase(
            "when.on", day=self.day(moment.date()), time=phrase("when.sun_at", sun=time, time=self.time(moment))
        )

    def instant(self, instant: float) -> Phrase:
        due = self._clock.local(instant)
        if (due.hour, due.minute, (due.date() - self._clock.local().date()).days) == (0, 0, 1):
            return phrase("when.midnight")
        return phrase("when.on", day=self.day(due.date()), time=phrase("when.at", time=self.time(due)))

    def time(self, moment: datetime) -> Phrase:
        return time_of_day(moment.hour, moment.minute)

    def day(self, day: date, table: str = "when") -> Phrase:
        ahead = (day - self._clock.local().date()).days
        return self.dated(
            f"{table}.{({0: 'today', 1: 'tomorrow'}).get(ahead, 'weekday' if 0 < ahead < 7 else 'date')}", day
        )

    def dated(self, key: str, day: date) -> Phrase:
        weekday, month = self._name("weekdays", day.weekday()), self._name("months", day.month - 1)
        return phrase(key, weekday=weekday, month=month, day=day.day, year=day.year)

    def lasting(self, end: When | None) -> Phrase | str:
        if end is None:
            return ""
        if end.seconds is not None:
            return phrase("when.for", length=length(end.seconds))
        return phrase("when.until", time=phrase(f"when.{end.sun}") if end.sun else time_of_day(*divmod(end.minute, 60)))

    def entry(self, key: str, entry: Entry, when: Phrase | None = None) -> Phrase:
        """One of the replies that has a form for each kind, with a name and without."""
        key = key.format(kind=entry.kind) + "_named" * bool(entry.label)
        span, time = length(entry.when.seconds or 0), self.time(self._clock.local())
        end = self.lasting(When.parse(entry.steps[0].end) if entry.steps and entry.steps[0].end else None)
        label = translated(entry.label, entry.labels)
        return phrase(key, label=label, length=span, when=when or self._when_of(entry), time=time, end=end)

    def name(self, entry: Entry) -> Phrase:
        return self.entry("entry.the_{kind}", entry)

    def names(self, entries: list[Entry]) -> list[Phrase]:
        """Every shut-off is named, and first. A long list of others is counted."""
        first = shut_offs(entries)
        named = [*first, *(entry for entry in entries if entry not in first)][: max(_MOST_LISTED, len(first))]
        others = len(entries) - len(named)
        return [*map(self.name, named), *[phrase("entry.others", count=others)] * bool(others)]

    def ring(self, entry: Entry) -> Phrase:
        return self.entry("schedule.{kind}_rings", entry)

    def cancelling(self, entries: list[Entry]) -> Phrase:
        return phrase("schedule.cancel", entries=self.names(entries))

    def cancelled(self, entries: list[Entry]) -> Phrase:
        if len(entries) <= _MOST_NAMED:
            return phrase("schedule.cancelled", entries=list(map(self.name, entries)))
        kind, *others = {entry.kind for entry in entries}
        return phrase(
            "schedule.cancelled_many", count=len(entries), kinds=phrase("entry.things" if others else f"entry.{kind}s")
        )

    def past(self, entry: Entry) -> Phrase:
        """For a notice, which may be told on another day."""
        due = self._clock.local(entry.due)
        when = phrase(
            "when.on", day=self.dated("when.weekday", due.date()), time=phrase("when.at", time=self.time(due))
        )
        return self.entry("entry.the_{kind}", entry, when)

    def describe_all(self, entries: list[Entry]) -> list[Phrase]:
        more = and_more("entry.more", entries, _MOST_LISTED)
        return [*map(self.describe, entries[:_MOST_LISTED]), *more]

    def describe(self, entry: Entry) -> Phrase:
        if entry.paused_with is None and entry.due < self._clock.now() - 1:
            return phrase("entry.overdue", entry=self.past(entry))
        if len(entry.steps) > 1:  # or it would sound as if only the last of them waited
            return self.entry("entry.commands_stand", entry)
        if entry.kind != "timer":
            return self.entry("entry.{kind}_stands", entry)
        left = entry.seconds_left(self._clock.now())
        key = "entry.timer_stands" if entry.paused_with is None else "entry.paused_stands"
        return phrase(key, entry=self.name(entry), left=roughly(left))

    def _when_of(self, entry: Entry) -> Phrase:
        when, left = entry.when, entry.due - self._clock.now()
        if when.repeats or (when.sun and left > 0):
            return self.when(when)
        if when.seconds is None or left > 86400:
            return self.instant(entry.due)
        return phrase("when.in", length=length(when.seconds) if 0 <= when.seconds - left < 5 else roughly(left))

    def _days_of(self, when: When) -> Phrase:
        if when.monthday:
            key = "when.month_end" if when.monthday == 31 else "when.monthly"
            return phrase(key, day=self._name("monthdays", when.monthday - 1))
        days = [self._name("weekdays", day) for day in when.weekdays]
        return phrase(f"when.{_REPEATS.get(when.weekdays, 'weekly')}", weekdays=days)

    def _sun(self, when: When) -> Phrase:
        sun = phrase(f"when.{when.sun}")
        if not when.minute:
            return phrase("when.at", time=sun)
        return phrase("when.before" if when.minute < 0 else "when.after", sun=sun, length=length(abs(when.minute) * 60))

    def _name(self, of: str, position: int) -> str:
        return self._language.current.replies[f"when.{of}"].split()[position]
