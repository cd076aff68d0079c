"""Reads a clause's times with the tables of `schedules.toml`."""

from dataclasses import replace

from housecall.languages.lexicon import lexicon
from housecall.languages.text import tokens
from housecall.schedules.phrasing.expression import ConflictingTimes, TimeExpression
from housecall.schedules.phrasing.times import TimeMention, times_for, together
from housecall.understanding.parser.intents import DEVICE_ORDERS, NEW_SCHEDULES, VOLUME
from housecall.understanding.parser.parse import Clause, Parse, Slot, Span
from housecall.understanding.slots.cues import cues_in

UNREADABLE = TimeExpression(unclear="unreadable")
UNSUPPORTED = TimeExpression(unclear="unsupported")
TWO_TIMES = TimeExpression(unclear="two_times")
_HARMLESS = ("article", "prep", "about", "filler", "now", "polite", "before", "then", "relation", "joiner")
_MAY_HAVE_A_TIME = DEVICE_ORDERS | NEW_SCHEDULES | VOLUME | {"state", "get_weather"}


def time_in(parse: Parse, clause: Clause) -> TimeExpression:
    """The tables also see the words around the spans, which tell "for ten minutes" from "in ten minutes".

    A time that the parser left outside all spans counts too, or the order would run at once.
    """
    spans, may_have_one = clause.spans_of(Slot.TIME), clause.intent in _MAY_HAVE_A_TIME
    times, places = times_for(parse.language), parse.sentence.places
    begin, end = places[clause.start][0], places[clause.end - 1][1]
    outside = [at for run in clause.outside(*Slot) for at in run]
    if not (spans or (may_have_one and times.may_hold_one([parse.sentence.words[at] for at in outside]))):
        return TimeExpression()
    sentence = times.patterns.sentence(parse.sentence.text[begin:end])
    slots = {places[at][0] - begin: span.slot for span in clause.spans for at in range(span.start, span.end)}
    slot_of = [slots.get(start) for start, _ in sentence.places]
    marked = (
        [one for one in times.mentions(sentence, bare=True) if Slot.TIME in slot_of[slice(*one.span)]] if spans else []
    )
    unmarked = [one for one in times.mentions(sentence) if not any(slot_of[slice(*one.span)])] if may_have_one else []
    mentions = marked + unmarked
    read = {at for one in mentions for at in range(*one.span)}
    unread = [word for at, word in enumerate(sentence.words) if slot_of[at] is Slot.TIME and at not in read]
    strange = [
        word for phrase, tags in lexicon("words").cut(unread) if tags.keys().isdisjoint(_HARMLESS) for word in phrase
    ]
    is_the_last = clause.end == len(places)
    if (strange and not times.is_idle(strange)) or (
        is_the_last and any(times.is_cut_short(sentence, one) for one in marked)
    ):
        return UNREADABLE
    early = [one for one in mentions if _has_a_before(sentence.words, one)]
    try:
        said = together([one for one in mentions if one not in early])
    except ConflictingTimes:
        return TWO_TIMES
    if not early:
        return said
    if not (ahead := early[0].said.length):  # "before ten" is no time to act at
        return UNREADABLE if clause.intent in DEVICE_ORDERS else said.amended(early[0].said)
    return replace(said, advance=ahead) if said.clock is not None else replace(said, length=ahead)


def holds_an_hour(text: str, language: str) -> bool:
    return any(one.has_a_time for one in _times_held(text, language))


def holds_an_unsupported_time(text: str, language: str) -> bool:
    return UNSUPPORTED in _times_held(text, language)


def _times_held(text: str, language: str) -> list[TimeExpression]:
    times = times_for(language)
    if not times.may_hold_one(tokens(text)):
        return []
    return [one.said for one in times.mentions(times.patterns.sentence(text))]


def _has_a_before(words: tuple[str, ...], mention: TimeMention) -> bool:
    start, end = mention.span
    after = words[end : end + 2] if mention.said.length else ()
    return cues_in(words[max(start - 2, 0) : start], after).has("before")


def with_whole_times(parse: Parse, clause: Clause) -> Clause:
    """Where the free text has taken the first words of a time, or the end of a repeat, it gives them back."""
    if not (clause.spans_of(Slot.TIME) and clause.spans_of(Slot.TEXT)):
        return clause
    times, places = times_for(parse.language), parse.sentence.places
    begin = places[clause.start][0]
    sentence = times.patterns.sentence(parse.quote(clause))
    marked = {at for span in clause.spans_of(Slot.TIME) for at in range(span.start, span.end)}
    mentions, given_back = times.mentions(sentence), list[Span]()
    for mention in mentions:
        first, last = sentence.places[mention.span[0]][0], sentence.places[mention.span[1] - 1][1]
        own = {at for at in range(clause.start, clause.end) if first <= places[at][0] - begin < last}
        ends_the_text = any(span.end - 1 in own and span.start not in own for span in clause.spans_of(Slot.TEXT))
        if ends_the_text and not own & marked and any(_ends_the_repeat(mention, one.said) for one in mentions):
            given_back.append(Span(Slot.TIME, min(own), max(own) + 1))
        marked |= own if own & marked or given_back else set()
    kept = [
        replace(span, start=left[0], end=left[-1] + 1) if span.slot is Slot.TEXT else span
        for span in clause.spans
        if (left := [at for at in range(span.start, span.end) if at not in marked]) or span.slot is not Slot.TEXT
    ]
    return replace(clause, spans=tuple(sorted([*kept, *given_back], key=lambda span: span.start)))


def _ends_the_repeat(length: TimeMention, repeat: TimeExpression) -> bool:
    """ "Every day to take the pills for a week" does, but not "every Monday to cook for three days"."""
    days_apart = 31 if repeat.monthly else 7 / len(repeat.weekdays or [0])
    return repeat.repeats and (length.kind == "months" or (length.said.lasting or 0) > days_apart * 86400)


def with_its_length(parse: Parse, clause: Clause) -> str:
    """The free text with a length of time that comes straight after it, or else nothing."""
    if not (texts := clause.spans_of(Slot.TEXT)) or not clause.spans_of(Slot.TIME) or texts[-1].end == clause.end:
        return ""
    times = times_for(parse.language)
    rest = times.patterns.sentence(parse.sentence.quote(texts[-1].end, clause.end))
    first = next(iter(times.mentions(rest)), None)
    if not (first and first.span[0] == 0 and first.said.lasting):
        return ""
    return f"{parse.sentence.verbatim(texts[0].start, texts[-1].end)} {rest.quote(*first.span)}"
