"""Reads what a clause waits for, with the tables of `events.toml`: the event, its number and its times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from housecall.calls.when import When
from housecall.languages.lexicon import Lexicon, lexicon
from housecall.languages.text import spelled, tokens
from housecall.schedules.phrasing.expression import DAY, HALF_DAY
from housecall.schedules.phrasing.times import times_for
from housecall.understanding.parser.parse import Slot
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import Cues, event_cues
from housecall.understanding.slots.values import values_in

_UNITS = {"celsius": "°C", "fahrenheit": "°F"}
_EVENING, _MORNING = "19:00", "07:00"


@dataclass(frozen=True, slots=True)
class EventTimes:
    seconds: int = 0
    after: str | None = None  # each a `When`
    before: str | None = None
    until: str | None = None


@dataclass(frozen=True, slots=True)
class Amount:
    number: float
    unit: str | None  # °C, °F, W, kW, degree or percent


def words_outside(command: Command) -> list[list[str]]:
    """The runs of words that are in no span."""
    words, runs, at = tokens(command.said), [], 0
    for _, quote in command.quotes:
        span = tokens(quote)
        start = next((n for n in range(at, len(words)) if words[n : n + len(span)] == span), at)
        runs.append(words[at:start])
        at = start + len(span)
    return [*runs, words[at:]]


def strange_words(command: Command) -> list[str]:
    """Those outside the spans that no table knows, and which may change what is waited for."""
    rest = (_untagged(run, lexicon("events")) for run in words_outside(command))
    return [word for run in rest for word in _untagged(run, lexicon("words"))]


def _untagged(words: Sequence[str], table: Lexicon) -> list[str]:
    return [word for phrase, tags in table.cut(words) if not tags for word in phrase]


def amount_in(command: Command) -> Amount | None:
    said = [tokens(quote) for quote in command.quoted(Slot.VALUE)] or words_outside(command)
    cues = event_cues(*said, *words_outside(command))
    numbers = [
        value
        for run in said
        for piece in _between_known_phrases(run)
        for value in values_in(piece, (), Lexicon(""))
        if value.number is not None and value.unit != "level"
    ]
    if len(numbers) != 1 or (number := numbers[0].number) is None:
        return None
    unit = min(cues.of("unit") - {"other"}, default=_UNITS.get(numbers[0].unit or "", numbers[0].unit))
    return Amount(-abs(number) if cues.has("minus") else number, unit)


def _between_known_phrases(words: Sequence[str]) -> list[list[str]]:
    pieces: list[list[str]] = [[]]
    for phrase, tags in lexicon("events").cut(words):
        if tags and tags.keys() != {"plain"}:
            pieces.append([])
        else:
            pieces[-1] += phrase
    return [piece for piece in pieces if piece]


def times_in(command: Command, knows_the_sun: bool) -> EventTimes | None:
    """None if a time was said that a rule cannot keep to."""
    times, found = times_for(command.language), EventTimes()
    runs = map(_without_its_conjunctions, words_outside(command))
    unmarked = [spelled(run) for run in runs if event_cues(run).has("hours") or times.may_hold_one(run)]
    marked = [
        one
        for one in command.quoted(Slot.TIME)
        if not all("after" in tags for _, tags in lexicon("events").cut(tokens(one)))
    ]
    for text, is_marked in (*((one, True) for one in marked), *((one, False) for one in unmarked)):
        mentions = times.mentions(times.patterns.sentence(text), bare=is_marked)
        said = [one for mention in mentions for one in (mention.said, mention.said.until) if one]
        cues = event_cues(tokens(text))
        clocks = [minutes for one in said if (minutes := one.minutes())]
        lengths = [seconds for one in said if (seconds := one.length or one.lasting or one.delay)]
        is_dated = any(
            one.weekdays or one.days or one.date or one.interval or one.offset or one.unclear for one in said
        )
        hours = _by_the_clock(clocks, cues) if clocks else _by_name(cues.of("hours"), knows_the_sun)
        if is_dated or (clocks and not hours) or ((is_marked or said) and not (lengths or hours)) or lengths[1:]:
            return None
        if hours:
            found = replace(hours, seconds=found.seconds)
        found = replace(found, seconds=lengths[0]) if lengths else found
    return found


def _without_its_conjunctions(words: Sequence[str]) -> list[str]:
    """ "As soon as" and "every time" are no times."""
    kept = (
        phrase for phrase, tags in lexicon("events").cut(words) if tags.keys().isdisjoint(("awaits", "once", "always"))
    )
    return [word for phrase in kept for word in phrase]


def _by_name(said: set[str], knows_the_sun: bool) -> EventTimes | None:
    dusk, dawn = ("sunset", "sunrise") if knows_the_sun else (_EVENING, _MORNING)
    if "tonight" in said:
        return EventTimes(after=dusk, before=dawn, until=_MORNING)
    if "today" in said:
        return EventTimes(until="00:00")
    if "day" in said:
        return EventTimes(after=dawn, before=dusk)
    return EventTimes(after=dusk, before=dawn) if said else None


def _by_the_clock(clocks: list[list[int]], cues: Cues) -> EventTimes | None:
    """Each clock has the minutes that it can mean. "After ten" is in the evening, and runs through the night."""
    first, *rest = ([minute % DAY for minute in minutes] for minutes in clocks)
    until = _MORNING if cues.has("hours", "tonight") else "00:00" if cues.has("hours", "today") else None
    if len(rest) == len(first) == 1:
        end = min(rest[0], key=lambda minute: (minute - first[0] - 1) % DAY)
        return EventTimes(after=_written(first[0]), before=_written(end), until=until)
    if rest or cues.has("after") == cues.has("before"):
        return None
    if cues.has("before"):
        return EventTimes(after="00:00", before=_written(min(first)), until=until)
    is_at_night = not 7 * 60 <= max(first) < HALF_DAY + 6 * 60
    return EventTimes(after=_written(max(first)), before=_MORNING if is_at_night else "00:00", until=until)


def _written(minute: int) -> str:
    return str(When(minute=minute))
