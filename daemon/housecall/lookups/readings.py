"""What the readers of look-ups have in common."""

from collections.abc import Sequence

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.understanding.meaning import Act, Context, Decline, Reading


def looking_up(calls: Sequence[Call], context: Context, why: str) -> Reading:
    """Its evidence supports these calls and no other, for a model that works with the rules off."""
    names = frozenset(call.name for call in calls)
    said = frozenset(value for call in calls for value in call.arguments.values())
    evidence = Evidence(stated=names, plausible=names, values=said, calls=tuple(calls))
    return Reading(Act(tuple(calls)), evidence, context, (why,))


def beyond_the_rules(reading: Reading) -> str | None:
    """The topic for which the rules declined a sentence, such as "news"."""
    match reading.meaning:
        case Decline(reason) if reason.key.startswith("cannot."):
            return reason.key.removeprefix("cannot.")
        case _:
            return None
