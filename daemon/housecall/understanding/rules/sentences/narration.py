"""Sentences that hold the words of a command, but only tell what happened or what ought to."""

from itertools import pairwise

from housecall.understanding.rules.sentences.clauses import Clause, Mood
from housecall.understanding.rules.words.parts import HEADS, Part, at, has, values

_BIDDING = ("request", "polite", "urges")


def tells_what_happened(found: list[Clause]) -> bool:
    """A final 了 closes an order or a story alike: 她到家了把灯开了 and 门就关了 are stories."""
    parts = [part for clause in found for part in clause.parts if part.words]
    if not at(parts, len(parts) - 1).text.endswith("了") or not has(parts, "action") or has(parts, *_BIDDING):
        return False
    verb = max(position for position, part in enumerate(parts) if "action" in part)
    if "thereupon" in at(parts, verb - 1) and at(parts, verb - 2).any(HEADS):
        return True
    before = parts[:verb]
    return has(before, "temper", "third_person") and not has(before, "speaker", "complaint", "binds")


def tells_what_came_of_it(found: list[Clause]) -> bool:
    """灯调暗了看不清 complains of what the order would bring about, so it is none."""
    parts = [part for clause in found for part in clause.parts if part.words]
    if not has(parts, "complaint", "hint"):
        return False
    last = max((position for position, part in enumerate(parts) if part.any(("action", "step"))), default=-1)
    effect, after = at(parts, last), parts[last + 1 :]
    is_done = effect.text.endswith("了") or at(after, 0).text == "了"
    if not (is_done or ("switching" in effect and "light" in values(after, "thing"))) or has(parts, *_BIDDING):
        return False
    if sum(part.any(("action", "step")) for part in parts) > 1:
        return False
    if effect.get("step") == "down" or effect.get("action") in ("off", "close"):
        return any(part.get("complaint") == "dark" or {"hint", "explains"} <= part.tags.keys() for part in after)
    return "bright" in values(after, "complaint")


def tells_what_ought_to_be(found: list[Clause]) -> bool:
    """A pause does not free a verb from the "should" before it."""
    return any(
        after.mood is Mood.COMMAND and before.mood is not Mood.COMMAND and _lacks_its_verb(before.parts)
        for before, after in pairwise(found)
    )


def _lacks_its_verb(parts: list[Part]) -> bool:
    said = [part for part in parts if not part.any(("filler", "quotes", "negation", "hearsay"))]
    return has(said[-1:], "obliges") or (has(parts, "nobody") and has(parts, "obliges"))
