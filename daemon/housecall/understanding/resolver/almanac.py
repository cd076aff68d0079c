"""Questions about the time, the date and the sun."""

from dataclasses import replace
from typing import Any

from housecall.answers.almanac import HERE
from housecall.answers.day_words import DayWords, day_words
from housecall.calls.call import Call
from housecall.languages.lexicon import lexicon
from housecall.languages.text import sentence_of, tokens, without_gaps
from housecall.schedules.clock import Clock
from housecall.schedules.phrasing.times import times_for
from housecall.understanding.parser.intents import CLOCK
from housecall.understanding.parser.parse import Slot
from housecall.understanding.resolver.resolution import ParseContext, Resolved, Unresolved, talk
from housecall.understanding.slots.command import Command

_TIME, _DATE, _SUN = "get_time", "get_date", "get_sun_times"


def resolve_almanac(command: Command, where: ParseContext, clock: Clock) -> Resolved:
    """The three intents are near each other, so the words decide among them. Raises `Unresolved`."""
    cut = [tags for _, tags in lexicon("answers").cut(tokens(command.said))]
    roles, events = {role for tags in cut for role in tags}, {tags["sun"] for tags in cut if "sun" in tags}
    places = _places(command, where)
    said = day_words(_without(command.said, command.quoted(Slot.PLACE)))
    place = next((one for one in reversed(places) if one != HERE), None)
    if events or command.intent == _SUN:
        day = said.stretch if said.names_a_day or said.anchor == 0 else None
        return Resolved([_call(_SUN, event=events.pop() if len(events) == 1 else None, day=day, place=place)])
    if command.cues.has("date_and_time"):
        return Resolved([_call(_TIME, place=place), _call(_DATE, place=place)])
    time = _time_call(command, places, roles, clock)
    has_an_hour = not time.arguments.keys().isdisjoint(("at", "minutes_ahead", "from_place", "zone"))
    if command.intent == _TIME and not (said.names_a_day and "until" in said.flags and not has_an_hour):
        return Resolved([time])
    return Resolved([time if has_an_hour and not said.names_a_day else _date_call(command, said, roles, place)])


def adopted_by_the_almanac(command: Command, where: ParseContext) -> Command | None:
    """ "And in Tokyo", "what about Easter"."""
    last = where.context.calls[-1] if where.context.calls else None
    if command.intent != "fragment" or not last or last.name not in CLOCK:
        return None
    if any(mention.head or (mention.places and not mention.is_unknown) for mention in command.mentions):
        return None
    names_a_day = day_words(command.said).names_a_day
    if not (names_a_day or command.quoted(Slot.PLACE)):
        return None
    event = next(
        (
            words
            for words, tags in lexicon("answers").tags.items()
            if tags.get("sun") == last.arguments.get("event", "")
        ),
        "",
    )
    intent = _DATE if names_a_day and last.name == _TIME else last.name
    return replace(command, intent=intent, said=f"{event} {command.said}".strip())


def _call(name: str, **arguments: Any) -> Call:
    return Call(name, {key: value for key, value in arguments.items() if value})


def _without(text: str, quotes: list[str]) -> str:
    for quote in quotes:
        text = text.replace(quote, " ", 1)
    return text


def _places(command: Command, where: ParseContext) -> list[str]:
    """In the order in which they were said. Neighbours are one place: "Lagos, Nigeria"."""
    said, stretches, done = command.said, list[tuple[int, int]](), 0
    for quote in command.quoted(Slot.PLACE) or _listed_places(said):
        start = said.find(quote, done)
        done = start + len(quote)
        is_joined = stretches and not said[stretches[-1][1] : start].strip(" ,")
        stretches.append((stretches.pop()[0] if is_joined else start, done))

    def is_here(start: int, end: int) -> bool:
        words, table = tokens(said[start:end]), lexicon("places")
        is_a_room = any("place" in tags and stop == len(words) for stop, tags in where.index.names_at(words, 0))
        if is_a_room or all("here" in tags or "around" in tags for _, tags in table.cut(words)):
            return True
        return "here" in list(table.cut(tokens(said[:end])))[-1][1]  # "ahead of us"

    return [HERE if is_here(start, end) else without_gaps(said[start:end]) for start, end in stretches]


def _listed_places(said: str) -> list[str]:
    """For when the parser marked none: the time here must not be told for "what time is it in Texas"."""
    sentence, found, at = sentence_of(said), list[str](), 0
    for words, tags in lexicon("places").cut(sentence.words):
        found += [sentence.quote(at, at + len(words))] * (not tags.keys().isdisjoint(("zone", "state")))
        at += len(words)
    return found


def _time_call(command: Command, places: list[str], roles: set[str], clock: Clock) -> Call:
    said = command.time.until or command.time
    if said.clock is not None:
        now = clock.local()
        minutes = min(said.minutes(), key=lambda one: (one - now.hour * 60 - now.minute) % 1440)
        at = f"{minutes // 60 % 24}:{minutes % 60:02}"
        if not set(places) - {HERE}:
            return _call(_TIME, at=at)
        source = _where_it_is_so(command, places, roles)
        return _call(_TIME, place=next((one for one in places if one != source), HERE), from_place=source, at=at)
    ahead = _minutes_ahead(command)
    elsewhere = [one for one in places if one != HERE]
    if elsewhere and ("difference" in roles or len(elsewhere) > 1):
        return _call(_TIME, place=elsewhere[0], from_place=[*elsewhere, HERE][1])
    return _call(
        _TIME, place=next(iter(elsewhere), None), minutes_ahead=ahead, zone="zone" in roles and "now" not in roles
    )


def _where_it_is_so(command: Command, places: list[str], roles: set[str]) -> str:
    """Of two places, the one that stands nearer to the hour. A single one is what is asked about, unless "here" is."""
    said, hour = command.said, [*command.quoted(Slot.TIME), ""][0]
    if len(places) == 1:
        is_its_own = said[: said.find(hour)].rstrip().endswith(places[0]) or "asks_here" in roles
        return places[0] if is_its_own else HERE
    start = said.find(hour)

    def gap(quote: str) -> int:
        at = said.find(quote)
        return at - start - len(hour) if at > start else start - at - len(quote)

    quotes = command.quoted(Slot.PLACE)
    nearest = min(quotes, key=gap) if quotes else places[0]
    return next((one for one in places if without_gaps(nearest) in one), HERE)


def _minutes_ahead(command: Command) -> int:
    words = [word for quote in command.quoted(Slot.TIME) for word in lexicon("dates").cut(tokens(quote))]
    if not any("ago" in tags for _, tags in words):
        return command.seconds // 60
    rest = " ".join(word for phrase, tags in words if "ago" not in tags for word in phrase)
    said = times_for(command.language).only(rest)
    return -(said.length or 0) // 60 if said else 0


def _date_call(command: Command, said: DayWords, roles: set[str], place: str | None) -> Call:
    spans = command.quoted(Slot.TIME)
    days = [span for span in spans if day_words(span).names_a_day]
    if len(days) == 2 and "between" in roles:
        return _call(_DATE, day=days[0], until=days[1])
    unknown = [span for span in spans if day_words(span).strange and span not in days]
    is_dated = said.feast or said.monthday or said.weekday is not None or said.anchor is not None or said.days
    if not is_dated and (unknown or said.strange):
        if "own" in roles or (not unknown and roles & {"when", "between"} and not said.names_a_day):
            raise Unresolved(talk("question"))  # "when is my birthday"
        if unknown:
            return _call(_DATE, day=" ".join(spans), place=place)
    if said.anchor in (0, 1) and not (said.days or said.months or said.feast or said.flags - {"asks_if"}):
        return _call(_DATE, days_ahead=said.anchor, place=place)
    is_asked = said.names_a_day or not said.flags.isdisjoint(("lunar", "week_number"))
    return _call(_DATE, day=_only_known(said.stretch) if is_asked else None, place=place)


def _only_known(stretch: str) -> str:
    """The function takes a strange word for the name of a holiday."""
    sentence, strange = sentence_of(stretch), day_words(stretch).strange
    return sentence.without(
        (at, at + 1) for at, word in enumerate(sentence.words) if word in strange and word.isascii()
    )
