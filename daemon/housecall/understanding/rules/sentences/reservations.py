"""Words that bear on a whole sentence, wherever they stand. Whatever divides a sentence has to look for them."""

from housecall.languages.text import is_han
from housecall.understanding.rules.words.parts import Part, has, is_idle, values

_SAY_NO = frozenset({"cancel", "no", "undo"})
_IN_A_TAKE_BACK = ("talk", "retracts", "negation", "waits", "mild", "corrects", "pronoun", "binds")


def takes_back(parts: list[Part]) -> bool:
    """ "Never mind", "just kidding", or a "don't" or a "no" with nothing after it."""
    said = [part for part in parts if part.words and "either" not in part and ("talk" in part or not is_idle(part))]
    ending = [part for part in said if part.any(("talk", "negation")) or not part.any(("pronoun", "binds"))][-1:]
    return (
        has(said, "retracts")
        or "cancel" in values(said, "talk")
        or has(ending, "negation", "waits")
        or not _SAY_NO.isdisjoint(values(ending, "talk"))
    )


def before_a_take_back(parts: list[Part]) -> list[Part]:
    """Nothing, unless they end in one. A Chinese question may end in 不 or 没有."""
    end = len(parts)
    while end and (is_idle(parts[end - 1]) or parts[end - 1].any(_IN_A_TAKE_BACK)):
        end -= 1
    ending = [p for p in parts[end:] if not is_han(p.text) or p.get("talk") == "cancel" or "retracts" in p]
    return parts[:end] if takes_back(ending) else []


def has_a_reservation(parts: list[Part]) -> bool:
    """Whether an order beside these words would be taken back, reported, made to wait or only wondered about."""
    opening = [part for part in parts if not is_idle(part)][:1]
    return takes_back(parts) or has(parts, "hearsay", "condition") or has(opening, "ponders", "past", "negation")
