"""Divides "if it's going to rain, close the window" into what is to be looked up, the condition and the order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from housecall.understanding.compound.patterns import pattern

_MOST_DIVISIONS = 4


@dataclass(frozen=True, slots=True)
class Proviso:
    code: str  # of the language
    check: str  # "check the parcel", if that came first
    condition: str
    order: str
    refers_back: bool = False  # "if so"
    is_denied: bool = False  # "if not"


def provisos_in(text: str, code: str) -> Iterator[Proviso]:
    """Each way to divide it. Whether the order is one is for the rules to say."""
    if not (ifs := list(pattern(code, "if").finditer(text))):
        return

    def has(name: str, words: str) -> bool:
        return bool(pattern(code, name).search(words))

    before, after = (
        pattern(code, "loose_ends").sub("", piece) for piece in (text[: ifs[-1].start()], text[ifs[-1].end() :])
    )
    # In "how do I make it so if it's raining, ..." the "if" belongs to the question.
    stands_apart = has("ends_apart", text[: ifs[-1].start()]) and not has("governs", before)
    is_checked = has("bare_check", before) or (stands_apart and has("checks", before))
    if before and not is_checked:
        if has("holds_now", after):
            yield Proviso(code, "", after, before)
        return
    for start in list(pattern(code, "order_starts").finditer(after))[:_MOST_DIVISIONS]:
        condition, order = after[: start.start()], after[start.end() :]
        refers_back = is_checked and (has("so", condition) or has("not_so", condition))
        is_marked = bool(re.sub(r"\s", "", start[0]))
        if refers_back or (
            (is_checked or has("holds_now", condition)) and (is_marked or not has("before_no_order", condition))
        ):
            yield Proviso(code, before, condition, order, refers_back, refers_back and has("not_so", condition))
