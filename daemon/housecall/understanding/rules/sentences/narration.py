"""Sentences that hold the words of a command, but only tell what happened or what ought to."""

from itertools import pairwise

from housecall.understanding.rules.sentences.clauses import Clause, Mood
from housecall.understanding.rules.words.parts import HEADS, Part, at, has


def tells_what_happened(found: list[Clause]) -> bool:
    """A final 了 closes an order or a story alike: 她到家了把灯开了 and 门就关了 are stories."""
    parts = [part for clause in found for part in clause.parts if part.words]
    verb = max((position for position, part in enumerate(parts) if "action" in part), default=-1)
    if verb < 0 or not parts[-1].text.endswith("了") or has(parts, "request", "polite", "urges"):
        return False
    if "thereupon" in at(parts, verb - 1) and at(parts, verb - 2).any(HEADS):
        return True
    before = parts[:verb]
    return has(before, "temper", "third_person") and not has(before, "speaker", "complaint", "binds")


def tells_what_ought_to_be(found: list[Clause]) -> bool:
    """A pause does not free a verb from the "should" before it."""
    return any(
        after.mood is Mood.COMMAND and before.mood is not Mood.COMMAND and _lacks_its_verb(before.parts)
        for before, after in pairwise(found)
    )


def _lacks_its_verb(parts: list[Part]) -> bool:
    said = [part for part in parts if not part.any(("filler", "quotes", "negation", "hearsay"))]
    return has(said[-1:], "obliges") or (has(parts, "nobody") and has(parts, "obliges"))
