"""Words beside a span that change what it stands for, by the tables of `limits.toml`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from housecall.languages.lexicon import Tags, lexicon
from housecall.understanding.parser.intents import DEVICE_ORDERS
from housecall.understanding.parser.parse import Clause, Parse, Slot, Span, SpeechAct
from housecall.understanding.slots.cues import cues_in

_TURNING = ("left", "right")


def phrases_of(role: str, parse: Parse, clause: Clause) -> Iterator[range]:
    """Where the clause has one with this role."""
    for start, end, tags in _phrases(parse.words(clause)):
        if role in tags:
            yield range(clause.start + start, clause.start + end)


@lru_cache(maxsize=4)  # each span of a clause asks
def _phrases(words: tuple[str, ...]) -> list[tuple[int, int, Tags]]:
    """The longest at each word. They may overlap, as in "on a single lamp"."""
    return [(start, *found[-1]) for start in range(len(words)) if (found := lexicon("limits").matches(words, start))]


def is_rejected(parse: Parse, clause: Clause, span: Span) -> bool:
    """The "lamp" of "the fan rather than the lamp"."""
    words, pause_after = parse.sentence.words, parse.sentence.mark_after
    for phrase in phrases_of("rejects", parse, clause):
        between = lexicon("words").cut(words[phrase.stop : span.start])
        is_before = phrase.stop <= span.start and not pause_after(phrase.stop - 1)
        if is_before and all("article" in tags or "prep" in tags for _, tags in between):
            return True
    starts = {one.start for one in clause.spans}  # 留着卧室的 is said of what follows
    return any(one.start == span.end and one.stop not in starts for one in phrases_of("rejected", parse, clause))


def picks_some(parse: Parse, clause: Clause) -> range | None:
    """The "one of" of "one of the lamps"."""
    if clause.intent not in DEVICE_ORDERS:
        return None
    for phrase in phrases_of("some", parse, clause):
        for span in clause.spans_of(Slot.TARGET, Slot.PLACE):
            between = lexicon("words").cut(parse.sentence.words[phrase.stop : span.start])
            if span.end > phrase.stop and span.start >= phrase.start and all("article" in tags for _, tags in between):
                return phrase
    return None


def with_its_limits(parse: Parse, clause: Clause) -> Clause:
    """An order's spans, set right where the parser passed over such a word."""
    if clause.intent not in DEVICE_ORDERS or clause.act is SpeechAct.NEGATED:
        return clause
    clause = _with_its_apposition(parse, clause)
    if not _phrases(parse.words(clause)):
        return clause
    some, spans = picks_some(parse, clause), list(_sides(parse, clause))
    for span in clause.spans:
        if some and span.start in some:  # its "two" names no lamp, and its "half" is no level
            spans += [replace(span, start=some.stop)] if span.end > some.stop else []
        elif span.slot in (Slot.TIME, Slot.TEXT, Slot.EXCEPT) or not is_rejected(parse, clause, span):
            spans.append(span)
        elif span.slot is not Slot.VALUE:
            spans.append(replace(span, slot=Slot.EXCEPT))
    return replace(clause, spans=tuple(sorted(spans, key=lambda span: span.start)))


def _sides(parse: Parse, clause: Clause) -> Iterator[Span]:
    """ "The blind on the right"."""
    ends, outside = {span.end for span in clause.spans_of(Slot.TARGET)}, clause.outside(*Slot)
    for phrase in phrases_of("side", parse, clause) if clause.intent not in _TURNING else ():
        if phrase.start in ends and any(phrase.start in run and phrase.stop <= run.stop for run in outside):
            yield Span(Slot.PLACE, phrase.start, phrase.stop)


def _with_its_apposition(parse: Parse, clause: Clause) -> Clause:
    """ "The lights, the kitchen ones" is one mention."""
    match clause.spans_of(Slot.TARGET):
        case [noun, which] if noun.end - noun.start == 1 and cues_in(parse.words(which)[-1:]).has("one"):
            if not cues_in(parse.sentence.words[noun.end : which.start]).has_any("joiner", "or", "negation"):
                spans = (replace(one, slot=Slot.PLACE) if one is which else one for one in clause.spans)
                return replace(clause, spans=tuple(spans))
    return clause
