"""Days as they are said, as `get_weather` spells them, and as a span of a place's own clock."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from housecall.languages.language import Phrase, phrase
from housecall.lookups.weather.cues import Cue, beside, has, values

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_HOURS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 23), "night": (19, 30), "": (0, 24)}
_OFFSETS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_DAYS_IN_A_WEEK_ANSWER = 5
_FARTHEST = 999


@dataclass(frozen=True, slots=True)
class Period:
    start: datetime
    end: datetime
    name: Phrase


def days_said(cues: Sequence[Cue]) -> list[str]:
    """Such as "tomorrow morning", "next friday", "in 3 days", "03-25", or "00-25" for the next 25th."""
    days = list(dict.fromkeys(filter(None, (_day(cues, at) for at in range(len(cues))))))
    if len(days) > 1 and "week" in days:  # "this week on Friday"
        days.remove("week")
    if "next week" in days and (named := [day for day in days if day in WEEKDAYS]):
        days = [f"next {day}" for day in named]
    if not (parts := values(cues, "part")):
        return days
    if len(days) > 1:  # only a part that follows its day is that day's
        return list(dict.fromkeys(filter(None, (_with_part(cues, at) for at in range(len(cues))))))
    day = days[0] if days and days != ["now"] else "today"
    return [f"{day} {part}" for part in parts]


def _with_part(cues: Sequence[Cue], at: int) -> str | None:
    day, parts = _day(cues, at), values(cues[at : at + 1 + (not beside(cues, at + 1).has("day"))], "part")
    return day and " ".join([day, *parts[:1]])


def _day(cues: Sequence[Cue], at: int) -> str | None:
    cue, before, after = cues[at], beside(cues, at - 1), beside(cues, at + 1)
    if cue.has("day"):
        day: str = cue.tags["day"]
        return f"next {day}" if before.has("next") and day in (*WEEKDAYS, "week", "weekend") else day
    if cue.has("moments") or after.has("moments"):
        return None
    if not cue.has("number", "ordinal") or (cue.has("number") and after.has("ordinal")):
        return None
    number = int(cue.tags.get("number") or cue.tags.get("ordinal", 0))
    if cue.has("ordinal"):
        number += int(before.tags.get("number", 0))
    counts = after.tags.get("counts")
    if counts in ("days", "weeks", "days_on"):
        is_one_day = counts == "days_on" or before.has("from_now") or beside(cues, at + 2).words == ["from"]
        return f"in {min(number * (7 if counts == 'weeks' else 1), _FARTHEST)} days" if is_one_day else "week"
    if number > 31:  # a year
        return None
    if (months := values(cues, "month")) and (counts or cue.has("ordinal") or has([before, after], "month")):
        return f"{int(months[0]):02}-{number:02}"
    return f"00-{number:02}" if counts or cue.has("ordinal") else None


def spans(day: str, now: datetime) -> list[Period]:
    """One for each day that it covers. Raises `ValueError` for what is no day."""
    part = day.rpartition(" ")[2]
    day, part = (day.removesuffix(f" {part}"), part) if part in _HOURS else (day, "")
    if (day, part) == ("today", "night") and now.hour < 5:  # it is that night already
        return [Period(now, now.replace(hour=6), phrase("day_name.today_night"))]
    first, last = (timedelta(hours=hour) for hour in _HOURS[part])
    midnights = (datetime.combine(each, time()) for each in _dates(day, now.date()))
    return [Period(start + first, start + last, _name(start.date(), now.date(), part)) for start in midnights]


def _dates(day: str, today: date) -> list[date]:
    if written := re.fullmatch(r"(?:(\d{4})-)?(\d\d)-(\d\d)", day):
        return [date.fromisoformat(day) if written[1] else _next_date(int(written[2]), int(written[3]), today)]
    weekday, bare = today.weekday(), day.removeprefix("next ")
    monday = (7 if bare != day else 0) - weekday
    if counted := re.fullmatch(r"in (\d{1,3}) days", day):
        offsets = [int(counted[1])]
    elif bare == "week":
        offsets = [max(monday, 0) + each for each in range(_DAYS_IN_A_WEEK_ANSWER)]
    elif bare == "weekend":
        offsets = [offset for offset in (monday + 5, monday + 6) if offset >= 0]
    elif day in _OFFSETS:
        offsets = [_OFFSETS[day]]
    else:
        offset = monday + WEEKDAYS.index(bare)
        offsets = [offset if offset >= 0 else offset + 7]
    return [today + timedelta(days=offset) for offset in offsets]


def _next_date(month: int, day: int, today: date) -> date:
    coming = (today + timedelta(days=offset) for offset in range(366))
    if found := next((each for each in coming if each.day == day and month in (0, each.month)), None):
        return found
    raise ValueError("no such date")


def _name(day: date, today: date, part: str) -> Phrase:
    offset = (day - today).days
    if offset == 0:
        return phrase(f"day_name.today_{part}" if part else "day_name.today")
    name = phrase("day_name.tomorrow" if offset == 1 else f"day_name.{WEEKDAYS[day.weekday()]}")
    if offset >= 7:
        name = phrase("day_name.dated", weekday=name, month=phrase(f"day_name.month_{day.month}"), day=day.day)
    return phrase(f"day_name.{part}", day=name) if part else name
