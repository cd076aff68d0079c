"""Conditions on the weather that need no model to judge: rain, snow, and a temperature above or below a number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from housecall.calls.call import Call
from housecall.calls.tool import Result
from housecall.languages.numbers import tidy
from housecall.languages.text import spelled
from housecall.lookups.weather.cues import SUBJECTS, Cue, beside, cues_of, has, values
from housecall.lookups.weather.days import days_said
from housecall.lookups.weather.places import mark_places
from housecall.lookups.weather.reader import GET_WEATHER
from housecall.lookups.weather.report import Outlook, will_fall
from housecall.understanding.compound.patterns import pattern


@dataclass(frozen=True, slots=True)
class WeatherCondition:
    call: Call
    holds: Callable[[Result], bool] | None  # None is for a model to judge
    is_for_later: bool  # "if it's raining tomorrow" is to be checked then, and is no question about the forecast


def weather_condition(condition: str, check: str, code: str) -> WeatherCondition | None:
    """None unless it is about the weather of one place and day. `check` may lend it those."""
    said = spelled([word for cue in _cues(condition, code) for word in cue.words])
    cues, lent = _cues(pattern(code, "weather_lead").sub("", said), code), _cues(check, code)
    is_outdoors = has(cues + lent, "weather", "sky", "outside") or any(cue.tags.get("sure") for cue in cues)
    if (
        not is_outdoors
        or has(cues, "home")
        or not (has(cues, *SUBJECTS) or has(lent, "weather") or has(cues, "number"))
    ):
        return None
    if check and not (has(lent, "weather", *SUBJECTS) or pattern(code, "bare_check").search(check)):
        return None
    places, days = values(cues, "place") or values(lent, "place"), days_said(cues) or days_said(lent)
    if len(places) > 1 or len(days) > 1:
        return None
    call = Call(GET_WEATHER, dict(zip(("place",), places, strict=False)) | dict(zip(("day",), days, strict=False)))
    rest = spelled([word for at, cue in enumerate(cues) if not _is_where_or_when(cues, at) for word in _words(cue)])
    is_now = days == ["now"] or not (days or pattern(code, "is_ahead").search(rest))
    is_for_later = days not in ([], ["now"], ["today"]) and not (check or pattern(code, "foretells").search(said))
    if holds := _test(rest, code, is_now):
        return WeatherCondition(call, lambda result: isinstance(result, Outlook) and holds(result), is_for_later)
    return None if has(cues, "unknown") or not has(cues, *SUBJECTS) else WeatherCondition(call, None, is_for_later)


def _test(words: str, code: str, is_now: bool) -> Callable[[Outlook], bool] | None:
    if falls := pattern(code, "falls").fullmatch(words):
        fall, is_wanted = "rain" if falls["rain"] else "snow", not falls["not"]
        return lambda outlook: will_fall(fall, [outlook.current] if is_now else outlook.hours) == is_wanted
    if bound := pattern(code, "temperature").fullmatch(words):

        def holds(outlook: Outlook) -> bool:
            limit = outlook.celsius(float(bound["degrees"]) * (-1 if bound["minus"] else 1)) if bound["degrees"] else 0
            found = [hour.temperature for hour in ([outlook.current] if is_now else outlook.hours)]
            return min(found) < limit if bound["below"] else max(found) > limit

        return holds
    return None


def _cues(text: str, code: str) -> list[Cue]:
    clauses = cues_of(code).clauses(text)
    mark_places(clauses, lambda _: False)
    return [cue for clause in clauses for cue in clause]


def _is_where_or_when(cues: Sequence[Cue], at: int) -> bool:
    leads_there = cues[at].has("place_at", "purpose", "place_maybe") and beside(cues, at + 1).has(
        "place", "day", "part"
    )
    return leads_there or cues[at].has("place", "day", "part", "outside", "here")


def _words(cue: Cue) -> list[str]:
    return [str(tidy(cue.tags["number"]))] if cue.has("number") else cue.words
