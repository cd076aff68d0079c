"""Questions about the time, the date and the sun."""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from housecall.answers.day_words import DayWords, day_words
from housecall.answers.time_and_date import HERE
from housecall.calls.call import Call
from housecall.languages.lexicon import Tags, lexicon
from housecall.languages.numbers import number_at
from housecall.languages.text import Sentence, sentence_of, tokens, without_gaps
from housecall.schedules.clock import Clock
from housecall.schedules.phrasing.times import times_for
from housecall.understanding.parser.intents import CLOCK
from housecall.understanding.parser.parse import Slot
from housecall.understanding.resolver.resolution import ParseContext, Resolved, Unresolved, talk
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import implied

_TIME, _DATE, _SUN = "get_time", "get_date", "get_sun_times"
_MOST_WORDS_MISSED = 2  # at either end of a place's name


@dataclass(frozen=True, slots=True)
class _NamedPlace:
    name: str
    positions: list[int]  # of its words in the clause


def resolve_time_or_date(command: Command, where: ParseContext, clock: Clock) -> Resolved:
    """The three intents are near each other, so the words decide among them. Raises `Unresolved`."""
    cut = _cut(command.said)
    roles, events = {role for tags in cut for role in tags}, _events(cut) or command.cues.of("event")
    places = _places(command, where)
    said = day_words(sentence_of(command.said).without((one.positions[0], one.positions[-1] + 1) for one in places))
    place = next((one.name for one in reversed(places) if one.name != HERE), None)
    place = place if places else min(command.cues.of("place"), default=None)  # of the turn before
    if command.intent == _SUN and not (events or "daylight" in roles):
        raise Unresolved(talk("question"))  # "when will it be ready"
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


def as_a_time_question(command: Command, where: ParseContext) -> Command | None:
    """ "And in Tokyo", "what about Easter". And "when does it get dark", which needs no forecast."""
    last = where.context.calls[-1] if where.context.calls else None
    if command.intent == "get_weather":
        cut = _cut(command.said)
        return replace(command, intent=_SUN) if _events(cut) and any("what_time" in tags for tags in cut) else None
    if command.intent != "fragment" or not last or last.name not in CLOCK:
        return None
    if any(mention.head or (mention.places and not mention.is_unknown) for mention in command.mentions):
        return None
    names_a_day, events = day_words(command.said).names_a_day, _events(_cut(command.said))
    if not (names_a_day or events or command.quoted(Slot.PLACE)):
        return None
    cues = command.cues | implied(*((key, last.arguments[key]) for key in ("event", "place") if key in last.arguments))
    return replace(command, intent=_DATE if names_a_day and last.name == _TIME else last.name, cues=cues)


def _cut(text: str) -> list[Tags]:
    return [tags for _, tags in lexicon("answers").cut(tokens(text))]


def _events(cut: list[Tags]) -> set[str]:
    return {tags["sun"] for tags in cut if "sun" in tags}


def _call(name: str, **arguments: Any) -> Call:
    return Call(name, {key: value for key, value in arguments.items() if value})


def _places(command: Command, where: ParseContext) -> list[_NamedPlace]:
    """In the order in which they were said. Neighbours are one place: "Lagos, Nigeria"."""
    sentence, table = sentence_of(command.said), lexicon("places")
    cut = [(tags, len(words)) for words, tags in table.cut(sentence.words)]
    roles = [tags for tags, size in cut for _ in range(size)]
    marked = {at for quote in command.quoted(Slot.PLACE) for at in _positions(sentence, quote)}
    # The parser may miss a listed name, or cut a strange one short.
    marked |= {at for at, tags in enumerate(roles) if not tags.keys().isdisjoint(("zone", "state"))}
    is_listed = [bool(tags.keys() - {"around", "here"}) for tags in roles]
    is_strange = _strangeness(sentence, command)
    if command.intent == _TIME and not marked:  # or the time here would be told as if it were the answer
        after = (at + 1 for at, word in enumerate(sentence.words[:-1]) if _leads_a_place(word))
        marked = {at for at in after if (is_strange[at] or is_listed[at]) and not number_at(sentence.words, at)}
    for _ in range(_MOST_WORDS_MISSED):
        beside = (near for at in marked for near in (at - 1, at + 1) if 0 <= near < len(roles))
        marked |= {at for at in beside if is_strange[at] or is_listed[at]}
    found = []
    for is_marked, run in groupby(range(len(roles)), key=marked.__contains__):
        if is_marked and (own := list(run)):
            words = sentence.words[own[0] : own[-1] + 1]
            is_a_room = any("place" in tags and end == len(words) for end, tags in where.index.names_at(words, 0))
            is_here = is_a_room or all(roles[at].keys() & {"here", "around"} for at in own)
            found.append(_NamedPlace(HERE if is_here else without_gaps(sentence.quote(own[0], own[-1] + 1)), own))
    return found


def _leads_a_place(word: str) -> bool:
    return "before_a_place" in lexicon("answers").tags.get(word, {})


def _positions(sentence: Sentence, quote: str) -> list[int]:
    start = sentence.text.find(quote)
    return [at for at, (first, _) in enumerate(sentence.places) if start <= first < start + len(quote)]


def _strangeness(sentence: Sentence, command: Command) -> list[bool]:
    """For each word, whether no table knows it."""
    known = {at for quote in command.quoted(Slot.TIME) for at in _positions(sentence, quote)}
    for file in ("dates", "answers"):
        tagged = (tags for words, tags in lexicon(file).cut(sentence.words) for _ in words)
        known |= {at for at, tags in enumerate(tagged) if tags}
    return [at not in known for at in range(len(sentence.words))]


def _time_call(command: Command, places: list[_NamedPlace], roles: set[str], clock: Clock) -> Call:
    said, elsewhere = command.time.until or command.time, [one.name for one in places if one.name != HERE]
    if said.clock is not None and not (elsewhere and "asks_if" in roles):  # "is it noon in Paris" wants the time there
        now = clock.local()
        minutes = min(said.minutes(), key=lambda one: (one - now.hour * 60 - now.minute) % 1440)
        at = f"{minutes // 60 % 24}:{minutes % 60:02}"
        if not elsewhere:
            return _call(_TIME, at=at)
        source = _where_it_is_so(command, places, roles)
        return _call(_TIME, place=next((one for one in elsewhere if one != source), HERE), from_place=source, at=at)
    if elsewhere and ("difference" in roles or len(elsewhere) > 1):
        return _call(_TIME, place=elsewhere[0], from_place=[*elsewhere, HERE][1])
    return _call(_TIME, place=next(iter(elsewhere), None), minutes_ahead=_minutes_ahead(command), zone="zone" in roles)


def _where_it_is_so(command: Command, places: list[_NamedPlace], roles: set[str]) -> str:
    """Of two places, the one that stands nearer to the hour. A single one is as a rule what is asked about."""
    hour = _positions(sentence_of(command.said), [*command.quoted(Slot.TIME), ""][0]) or [0]
    if len(places) == 1:
        return places[0].name if 0 < hour[0] - places[0].positions[-1] <= 3 or "asks_here" in roles else HERE
    return min(places, key=lambda one: max(one.positions[0] - hour[-1], hour[0] - one.positions[-1])).name


def _minutes_ahead(command: Command) -> int:
    words = [word for quote in command.quoted(Slot.TIME) for word in lexicon("dates").cut(tokens(quote))]
    if not any("ago" in tags for _, tags in words):
        return command.seconds // 60
    rest = " ".join(word for phrase, tags in words if "ago" not in tags for word in phrase)
    said = times_for(command.language).only(rest)
    return -(said.length or 0) // 60 if said else 0


def _date_call(command: Command, said: DayWords, roles: set[str], place: str | None) -> Call:
    spans = command.quoted(Slot.TIME)
    if "between" in roles and (days := _two_days(command.said)):
        return _call(_DATE, day=days[0], until=days[1])
    unknown = [span for span in spans if (own := day_words(span)).strange and not own.names_a_day]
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


def _two_days(said: str) -> tuple[str, str] | None:
    sentence = sentence_of(said)
    for at, word in enumerate(sentence.words):
        if "joins" in lexicon("answers").tags.get(word, {}):
            first, second = day_words(sentence.quote(0, at)), day_words(sentence.quote(at + 1, len(sentence.words)))
            if (first.monthday or first.feast) and (second.monthday or second.feast):
                return _only_known(first.stretch), _only_known(second.stretch)
    return None


def _only_known(stretch: str) -> str:
    """The function takes a strange word for the name of a holiday."""
    sentence, strange = sentence_of(stretch), day_words(stretch).strange
    return sentence.without(
        (at, at + 1) for at, word in enumerate(sentence.words) if word in strange and word.isascii()
    )
