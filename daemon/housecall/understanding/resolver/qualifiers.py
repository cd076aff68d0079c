"""Words in or beside an order that say when, which or how, and that no slot holds."""

from collections.abc import Sequence
from dataclasses import replace

from housecall.languages.lexicon import lexicon
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.parser.intents import DEVICE_ORDERS, VOLUME
from housecall.understanding.parser.parse import Clause, Parse, Slot
from housecall.understanding.resolver.timing import can_wait
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import limit_cues
from housecall.understanding.slots.limits import phrases_of
from housecall.understanding.slots.times import UNREADABLE, UNSUPPORTED, holds_an_unsupported_time

_NAMING = (Slot.TARGET, Slot.PLACE, Slot.EXCEPT, Slot.VALUE, Slot.TEXT)


def opening_of(words: Sequence[str]) -> set[str]:
    """The roles of the phrases that they begin with."""
    found = lexicon("limits").matches(words, 0) or lexicon("limits").matches(without_courtesies(words), 0)
    roles = {role for _, tags in found for role in tags}
    return set() if roles & {"timeless", "idle"} else roles


def with_unread_times(
    command: Command, clauses: Sequence[Clause], remarks: Sequence[Clause], parse: Parse, stands_alone: bool
) -> Command:
    """With a time that is refused, if it has one that was not read. `stands_alone`: it follows no order or event."""
    if not (can_wait(command) or command.intent in VOLUME) or command.time.unclear == "unsupported":
        return command
    phrases = [one for one in remarks if "subject" not in opening_of(parse.words(one))]
    if any(holds_an_unsupported_time(parse.quote(one), parse.language) for one in phrases):
        return replace(command, time=UNSUPPORTED)
    own = (parse.sentence.words[run.start : run.stop] for one in clauses for run in one.outside(*_NAMING))
    cues = limit_cues(*own, *map(parse.words, phrases))
    is_put_off = cues.has("later") and stands_alone and command.time == TimeExpression()
    return replace(command, time=UNREADABLE) if is_put_off or cues.has("irregular") else command


def is_qualified(command: Command, clauses: Sequence[Clause], remarks: Sequence[Clause], parse: Parse) -> bool:
    """Whether something more was said of it, so that it needs a yes."""
    if command.intent not in DEVICE_ORDERS:
        return False
    if any("qualifies" in opening_of(parse.words(one)) for one in remarks):
        return True
    follows_a_remark = any(one.end == clauses[0].start for one in remarks)
    if follows_a_remark and "consequence" in opening_of(parse.words(clauses[0])):  # 没人就关灯
        return True
    return any(_has_a_qualifier(command, one, parse) for one in clauses)


def _has_a_qualifier(command: Command, clause: Clause, parse: Parse) -> bool:
    cues = limit_cues(parse.words(clause))
    if cues.has("manner") or (cues.has("bounds") and _bounds_a_value(clause, parse)):
        return True
    if not (cues.has("adds") and clause.spans) or command.intent in ("dock", "left", "right"):  # "on the charger"
        return False
    rest = parse.sentence.words[clause.spans[-1].end : clause.end]
    return limit_cues(without_courtesies(rest)).has("adds")


def _bounds_a_value(clause: Clause, parse: Parse) -> bool:
    return any(
        phrase.stop == value.start or phrase.start == value.end
        for phrase in phrases_of("bounds", parse, clause)
        for value in clause.spans_of(Slot.VALUE)
    )
