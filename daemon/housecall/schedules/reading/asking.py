"""Readings that act, refuse, or ask one question and know what to do with the answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.languages.language import Phrase
from housecall.schedules.phrasing.said import Said, Unclear
from housecall.schedules.phrasing.times import Times
from housecall.understanding.meaning import Act, Ask, Context, Decline, Reading

FOR_LATER = Evidence(veto="it is for later")


@dataclass(frozen=True, slots=True)
class Question:
    """As a context's note. Nothing else is left there, so the rules cannot take the answer and act on it at once."""

    answered: Callable[[str], Reading | None]


@dataclass(frozen=True, slots=True)
class Focus:
    """As a context's note: the entries that were just told of."""

    ids: tuple[int, ...]


def acting(calls: Sequence[Call], why: str, note: object = None) -> Reading:
    names = frozenset(call.name for call in calls)
    evidence = FOR_LATER
    if not any(call.start or call.end for call in calls):
        values = frozenset(value for call in calls for value in call.arguments.values())
        evidence = Evidence(stated=names, plausible=names, values=values, calls=tuple(calls))
    return Reading(Act(tuple(calls)), evidence, Context(tuple(calls), note=note), (f"schedules: {why}",))


def declining(reason: Phrase) -> Reading:
    return Reading(Decline(reason), FOR_LATER, Context(), (f"schedules: {reason.key}",))


def asking(question: Phrase, answered: Callable[[str], Reading | None]) -> Reading:
    return Reading(Ask(question), FOR_LATER, Context(note=Question(answered)), (f"schedules: {question.key}",))


def asking_the_time(times: Times, unclear: Unclear, said: Said, again: Callable[[Said], Reading]) -> Reading:
    def answered(text: str) -> Reading | None:
        if unclear.key == "daily_or_once" and times.is_once(text):
            return again(replace(said, lasting=None, length=None))
        more = times.only(text, unit=60 if unclear.key == "how_long" else None)
        if (more := times.day_of_a_month(text) if unclear.key == "which_date" else more) is None:
            return None
        if unclear.key == "until_when":
            more = Said(until=(said.until or Said()).amended(more.until or more))
        elif unclear.key != "how_long":
            more = more.as_a_start()
        return again(replace(said, unclear=None).amended(more))

    return asking(unclear.question, answered)
