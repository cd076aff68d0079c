"""The one test that every division of a sentence must pass.

The rules read an order whole, but readers of look-ups let unknown words by, and a condition is not read by the rules
at all. So what is parted from an order is shown to the rules too, and their own vetoes decide.
"""

from housecall.understanding.compound.patterns import pattern
from housecall.understanding.meaning import Context
from housecall.understanding.rules import Rules

_OF_THE_WHOLE = ("taken_back", "hearsay", "musing", "condition", "later", "negation", "past", "no_order")


def may_be_parted(rest: str, order: str, rules: Rules, code: str) -> bool:
    """Whether `order` means the same without `rest`, which is a look-up or a condition."""
    rest = pattern(code, "only_asks").sub(" ", rest)
    if rules.has_a_reservation(rest):
        return False
    first, *others = [one for one in pattern(code, "pause").split(rest) if one.strip()] or [""]
    trials = {first: f"{first}, {order}", **{one: f"{order}, {one}" for one in others}} if others else {}
    return not any(
        rules.read(trial, None, Context()).evidence.veto in _OF_THE_WHOLE
        for stretch, trial in trials.items()
        if not pattern(code, "glance").search(stretch)
    )
