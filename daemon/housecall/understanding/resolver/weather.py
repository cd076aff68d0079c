"""Questions about the weather, and conditions on it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from housecall.calls.call import Call
from housecall.languages.language import DEFAULT_LANGUAGE, language_of
from housecall.languages.text import is_han, spelled, tokens
from housecall.lookups.weather.cues import Cue, beside, cues_of, has, values
from housecall.lookups.weather.days import days_said
from housecall.understanding.home.terms import Term
from housecall.understanding.meaning import WeatherTest
from housecall.understanding.parser.parse import Slot
from housecall.understanding.resolver.resolution import ParseContext, Resolved, Unresolved, declined, talk
from housecall.understanding.resolver.targets import candidates
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in, implied
from housecall.understanding.slots.mentions import Mention

GET_WEATHER = "get_weather"
_HOME = ""  # as a place
_MOST_LOOK_UPS = 4
_LONGEST_NAME = 5  # characters
_OUTSIDE = Mention((Term(room="outside"),))


def weather_cues(text: str) -> list[Cue]:
    return [cue for clause in cues_of(language_of(tokens(text), DEFAULT_LANGUAGE)).clauses(text) for cue in clause]


def as_a_sensor_reading(command: Command, where: ParseContext) -> Command | None:
    """How warm a room is, or how warm it is outside now, is for the home's own sensors to say."""
    cues = weather_cues(command.said)
    if has(cues, "weather", "sky", "ahead") or values(cues, "feel") not in (["temperature"], ["humidity"]):
        return None
    is_now = all(day in ("now", "today") for day in days_said(cues))
    thing = Term(thing="thermometer" if values(cues, "feel") == ["temperature"] else "humidity")
    asked = replace(
        command, intent="state", cues=implied(("trait", "temperature")) if thing.thing != "humidity" else implied()
    )
    rooms = [one for one in command.mentions if one.places and one.places[0].room != "outside" and not one.is_unknown]
    if rooms and is_now:
        return replace(asked, mentions=tuple(room.plus(thing) for room in rooms))
    is_elsewhere = command.mentions or has(cues, "outside", "compares", "there", "unknown")
    follows_up = any(call.name == GET_WEATHER for call in where.context.calls)
    if not (is_elsewhere or follows_up or set(days_said(cues)) - {"now"}) and candidates(Mention((thing,)), where):
        return replace(asked, mentions=(Mention((thing,)),))
    is_measured = is_now and has(cues, "outside") and candidates(_OUTSIDE.plus(thing), where)
    return replace(asked, mentions=(_OUTSIDE.plus(thing),)) if is_measured else None


def is_about_outside(command: Command) -> bool:
    cues = weather_cues(command.said)
    return has(cues, "feel") and (has(cues, "outside") or bool(set(days_said(cues)) - {"now"}))


def resolve_weather(command: Command, remarks: Sequence[Command], where: ParseContext) -> Resolved:
    """The sentence's remarks can lend it a place or a day. Raises `Unresolved`."""
    if command.time.repeats and has(weather_cues(command.said), "general"):  # "every morning"
        raise Unresolved(declined("cannot.later", "later"))
    if not _is_of_a_forecast(command):
        raise Unresolved(talk("question"))
    calls = _look_ups(command, remarks, [call for call in where.context.calls if call.name == GET_WEATHER])
    if GET_WEATHER not in where.catalog:
        raise Unresolved(declined("weather.off", "beyond"))
    return Resolved(calls)


def _look_ups(command: Command, remarks: Sequence[Command], before: Sequence[Call]) -> list[Call]:
    cues = _without_places(command)
    places, days = _places(command), days_said(cues)
    other_places = [place for remark in remarks for place in _places(remark) if place]
    other_days = [day for remark in remarks for day in days_said(_without_places(remark))]
    last_places, last_days = (list(dict.fromkeys(c.arguments.get(key, "") for c in before)) for key in ("place", "day"))
    if has(cues, "compares"):
        other_places += [place for remark in remarks for place in _destinations(remark)]
        places, days = list(dict.fromkeys([*other_places, *places])), list(dict.fromkeys([*other_days, *days]))
        if len(places) == 1 and len(days) <= 1:  # the other side is the last place, or home
            places = list(dict.fromkeys([*places, *last_places, _HOME]))[:2]
        elif not places and len(days) == 1:
            days = list(dict.fromkeys(["today", *days]))
    else:
        places, days = places or other_places[-1:], days or other_days[-1:]
    if has(cues, "when") and not days:
        days = ["week"]
    if command.intent == "fragment":
        places, days = places or last_places, days or last_days
    elif not places and not has(cues, "here", "outside"):
        is_of_now = has(cues, "present") and not has(cues, "ahead")
        places, days = last_places, days or ([] if is_of_now else last_days)
    pairs = zip(places, days, strict=True) if len(places) == len(days) > 1 else product(places or [_HOME], days or [""])
    given = ({"place": place, "day": day} for place, day in pairs)
    return [Call(GET_WEATHER, {name: value for name, value in one.items() if value}) for one in given][:_MOST_LOOK_UPS]


def _places(command: Command) -> list[str]:
    """Only these ever leave the house, so none is a word for the home or one of its rooms."""
    cues, said = weather_cues(command.said), command.quoted(Slot.PLACE)
    if len(command.mentions) == 1 and (one := command.mentions[0]).places and not (one.is_unknown or one.descriptions):
        return [_HOME]
    if towns := [spelled(cue.words) for cue in cues if cue.has("town")]:  # 北京市朝阳区 is 北京
        others = (text for text in said if has(cues, "joins") and not has(weather_cues(text), "town", "region"))
        said = [*towns, *(text for text in others if not any(text in town for town in towns))]
    elif not said:
        said = [
            spelled(b.words) for a, b in pairwise(cues) if a.has("place_at") and b.has("unknown") and len(b.words) < 4
        ]
    if len(said) == 1 and has(cues, "compares") and " " in command.said:  # the parser may have marked only one side
        sides = [spelled(cue.words) for cue in cues if cue.has("unknown") and len(cue.words) < 4]
        said = sides if len(sides) == 2 and said[0].casefold() in sides else said
    return list(dict.fromkeys(_HOME if _is_an_occasion(text, cues) else _as_a_place(text, cues) for text in said))


def _is_an_occasion(text: str, cues: Sequence[Cue]) -> bool:
    """ "Will it rain for the wedding", but not "the forecast for the Lakes"."""
    at = next((at for at, cue in enumerate(cues) if cue.words == tokens(text)), 0)
    is_led = beside(cues, at - 2).has("occasion") and beside(cues, at - 1).has("the", "no_place")
    return is_led and text.islower() and not beside(cues, at - 3).has("weather")


def _destinations(remark: Command) -> list[str]:
    """The town of "I am flying to Oslo"."""
    pairs = pairwise(weather_cues(remark.said))
    named = (b for a, b in pairs if a.has("travels") and b.has("unknown") and len(b.words) < 4)
    return [spelled(cue.words).title() for cue in named]


def _as_a_place(text: str, cues: Sequence[Cue]) -> str:
    """A script with no spaces does not show where a name ends, so it takes in the strange characters beside it."""
    words = tokens(text)
    around = next((cue for cue in cues if _holds(cue, words)), None)
    own = [around] if around else weather_cues(text)
    if all(cue.has("here", "outside", "home", "the", "filler", "no_place", "purpose") for cue in own) and not (
        has(own, "town_too") and has(cues, "place_at")
    ):
        return _HOME
    if around and around.has("unknown") and len(around.words) <= _LONGEST_NAME:
        return spelled(around.words)
    longer = next((cue for cue in cues if cue.has("unknown") and len(words) < len(cue.words) < 4), None)
    if longer and " ".join(words) in spelled(longer.words) and not cues_in(longer.words).found:  # "las" of "las vegas"
        return spelled(longer.words).title()
    while len(own) > 1 and own[-1].has("joins") and " " in text:
        text, own = text.rpartition(" ")[0], own[:-1]
    return text.title() if text.islower() else text


def _holds(cue: Cue, words: list[str]) -> bool:
    return spelled(words) in spelled(cue.words) and (is_han(words[0]) or cue.has("here"))


def _without_places(command: Command) -> list[Cue]:
    text = command.said
    for place in filter(None, _places(command)):
        text = re.sub(re.escape(place), " ", text, flags=re.IGNORECASE)
    return weather_cues(text)


def _is_of_a_forecast(command: Command) -> bool:
    """The parser also takes the climate, and the warmth of a meal or a room, for weather."""
    cues = _without_places(command)
    if (
        has(cues, "general")
        or any(cue.has("general") for cue in weather_cues(command.said)[-1:])
        or (has(cues, "month") and not days_said(cues))
    ):
        return False
    is_indoors = has(cues, "home") or any(
        one.head or any(place.room != "outside" for place in one.places)
        for one in command.mentions
        if not one.is_unknown
    )
    # "Will the laundry be dry" asks about the laundry.
    subjects = [subject for verb, subject in pairwise(cues) if verb.has("before_a_subject")]
    return has(cues, "weather", "sky", "outside") or not (is_indoors or has(subjects, "unknown"))


def weather_test(condition: Command, check: Command | None) -> tuple[WeatherTest, bool]:
    """And whether it is denied. `check` is the question that came first, if one did. Raises `Unresolved`."""
    asked = check if check and not has(weather_cues(condition.said), "sky", "feel") else condition
    cues, said = _without_places(asked), cues_in(tokens(asked.said))
    call, *others = _look_ups(asked, [check] if check else [], [])
    day, is_foretold = call.arguments.get("day"), said.has("ahead") or check is not None
    if day not in (None, "now", "today") and not is_foretold:  # it is to be checked then
        raise Unresolved(declined("condition.later", "later"))
    test = WeatherTest(call, is_now=day == "now" or not (day or said.has("ahead")))
    is_denied = cues_in(tokens(condition.said)).has("negation") and not said.has("either")
    falls = [sky for sky in values(cues, "sky", "weather") if sky in ("rain", "snow")]
    numbers = values(cues, "number")
    if numbers and not (falls or call.arguments or check or has(cues, "outside", "weather")):  # it may be the room's
        raise Unresolved(declined("cannot.condition", "condition"))
    if said.has("action", "stop") or others:
        return test, is_denied
    if len(falls) == 1 and not numbers:
        return replace(test, falls=falls[0]), is_denied
    if len(numbers) == 1 and not falls and said.has("below") != said.has("above"):
        return replace(test, below=numbers[0]) if said.has("below") else replace(test, above=numbers[0]), is_denied
    return test, is_denied
