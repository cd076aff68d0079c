"""Ways to divide a sentence into a request and remarks: at its pauses, or where they would have been."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from housecall.languages.text import is_han
from housecall.understanding.rules.sentences.remarks import is_a_question, is_a_remark, is_inflected, states_something
from housecall.understanding.rules.words.parts import (
    DECISIVE,
    EFFECTS,
    HEADS,
    PLACES,
    POINTING,
    Part,
    at,
    has,
    implicit,
    is_idle,
)

Settle = Callable[[list[Part]], list[Part]]
_MOST_STRETCHES = 8
_MOST_CUTS = 3  # tried at each end
_LONGEST_GUESSED = 40  # parts
_DECIDING = DECISIVE | {"level", "number"}  # amounts are not put together yet
_AND = implicit(joiner=True)
_BINDS = ("binds", "subject", "negation", "copula", "article", "told", "prep", "modal", "past", "verb", "wish")


@dataclass(frozen=True, slots=True)
class Division:
    request: list[Part]  # as tagged; the remarks have had their senses settled
    before: list[Part] = field(default_factory=list)
    after: list[Part] = field(default_factory=list)


def at_pauses(stretches: list[list[Part]], settle: Settle) -> Division | None:
    """With the stretches set aside that are remarks, if some are and some are not."""
    if not 1 < len(stretches) <= _MOST_STRETCHES:
        return None
    division, has_begun = Division([]), False
    clears_throat = all("clears_throat" in part for part in stretches[0]) and not has(stretches[1][:1], "number")
    for stretch in stretches[clears_throat:]:
        if is_a_remark(said := settle(stretch), leads=not has_begun):
            (division.after if has_begun else division.before).extend(said)
        elif not all(map(is_idle, said)):
            division.request.extend(stretch)
            has_begun = True
        else:
            division.request.extend(part for part in stretch if "polite" in part)
    is_divided = has_begun and (clears_throat or division.before or division.after)
    return division if is_divided and not _narrates(division) and not _goes_on_asking(division) else None


def guesses(stretches: list[list[Part]], whole: Division, settle: Settle) -> Iterator[Division]:
    """For a sentence that made no sense as it stood. Recognisers often write no punctuation."""
    if 1 < len(stretches) <= _MOST_STRETCHES and all(has(stretch, *_DECIDING) for stretch in stretches):
        yield Division([*chain.from_iterable([_AND, *stretch] for stretch in stretches)][1:])
    parts = whole.request
    inner = range(1, len(parts) if len(parts) <= _LONGEST_GUESSED else 0)
    for cut in islice((n for n in inner if _parts_two_commands(parts, n)), _MOST_CUTS):
        yield replace(whole, request=[*parts[:cut], _AND, *parts[cut:]])
    starts = [0, *islice((n for n in inner if _may_begin(parts, n)), _MOST_CUTS)]
    ends = [len(parts), *islice((n for n in inner if _may_end(parts, n)), _MOST_CUTS)]
    leads = {n: said for n in starts if not (said := settle(parts[:n])) or _leads(said)}
    tails = {n: said for n in ends if not (said := settle(parts[n:])) or _trails(said)}
    for start, before in leads.items():
        for end, after in tails.items():
            division = Division(parts[start:end], whole.before + before, after + whole.after)
            if (before or after) and _is_whole(division.request) and not _narrates(division):
                yield division


def _leads(said: list[Part]) -> bool:
    return (
        is_a_remark(said, leads=True)
        and states_something(said)
        and not (has(said, "ponders", "hearsay") or is_a_question(said))
        and all("elapsed" in part for part in said if "later" in part)
    )


def _trails(said: list[Part]) -> bool:
    return is_a_remark(said, leads=False) and states_something(said)


def _is_whole(parts: list[Part]) -> bool:
    return has(parts, *_DECIDING) and has(parts, *POINTING, "implied", "trait", "verb")


def _goes_on_asking(division: Division) -> bool:
    """After a question only a whole order is one: "is the fan on? turn it off", but not "what is it on, twenty"."""
    is_an_order = has(division.request, "verb") and not has(division.request[:1], "joiner", "or")
    return is_a_question(division.before) and not is_an_order


def _narrates(division: Division) -> bool:
    """ "She came in, put the kettle on" and 他进了屋，打开了灯 tell a story."""
    before, request = division.before, [part for part in division.request if "polite" in part or not is_idle(part)]
    if not request or has(request, "polite", "request", "urges") or has(division.request, "urges"):
        return False
    if is_han(request[0].text):
        is_done = any(part.text.endswith("了") and part.any(("action", "closes")) for part in division.request)
        return is_done and has(before, "bygone", "third_person")
    return "timeless" in request[0] and has(before, "subject") and has(before, "past", "bygone")


def _parts_two_commands(parts: list[Part], cut: int) -> bool:
    """关台灯吊灯调暗: each noun has an effect of its own."""
    is_between_nouns = parts[cut - 1].any(HEADS) and parts[cut].any(HEADS | PLACES | {"modifier"})
    return is_between_nouns and has(parts[: cut - 1], "action") and has(parts[cut + 1 :], *_DECIDING)


def _may_begin(parts: list[Part], cut: int) -> bool:
    part, before = parts[cut], parts[cut - 1]
    if is_han(part.text):
        gives_a_reason = has(parts[:cut], "wish", "reason", "complaint", "hint") and not has(parts[:cut], "negation")
        is_marked = part.any(("fronts", "request", "urges")) and gives_a_reason and not before.any(_BINDS)
        is_urged = "verb" in part and has(parts[cut:], "urges") and has(parts[:cut], "predicate", "denies", "hint")
        is_over = "closes" in before or (
            before.any(("reason", "predicate"))
            and len(before.words) > 1
            and "step" not in part
            and "binds" not in before
        )
        waits = "awaits" in part and not has(parts[:cut], "feel")  # 睡着了再关灯
        is_bound = before.any(_BINDS) and "action" not in before
        return not waits and (is_marked or (is_urged and not is_bound) or (is_over and "closes" not in part))
    if before.any(("predicate", "reason", "therefore", "feel", "hint")):
        if has(parts[:cut], "third_person") and "therefore" not in before and not part.any(("verb", "request")):
            return False  # "he nodded off, lights on and all" describes him
        return part.any(POINTING | EFFECTS | {"verb", "request", "wish", "polite", "article"}) and "prep" not in part
    if part.any(("request", "polite")) or (part.get("trait") and "step" in part and has(parts[cut:], "polite")):
        return not before.any(_BINDS) or "pronoun" in before
    is_followed = at(parts, cut + 1).any(("article", "pronoun", "all")) or at(parts, cut + 1).get("action") in (
        "on",
        "off",
    )
    return (
        "verb" in part
        and (is_followed or "implied" in part)
        and not ("thing" in part and "modifier" in before)  # "the big light" is one noun
        and (not before.any(_BINDS) or before.get("action") in ("on", "off"))
    )


def _may_end(parts: list[Part], cut: int) -> bool:
    part, before, ahead = parts[cut], parts[cut - 1], parts[cut + 1 : cut + 5]
    if not has(parts[:cut], *POINTING - {"modifier"}, "implied"):
        return False
    is_placed = before.any(PLACES | {"here"}) and has(parts[:cut], *HEADS, "implied")
    if not (is_placed or before.any(HEADS | EFFECTS | {"pronoun", "polite", "number", "unit", "level", "urges"})):
        return False
    if is_han(part.text):  # a bare 开空调 may be the subject of what follows: 开空调太费电
        if "excess" in part and "is_set" in before:
            return False
        is_one_word = len(before.words) == 1 and before.any(("action", "number"))
        if "unknown" in part and is_one_word and "relation" not in at(parts, cut - 2):  # 开久了, 一直
            return False
        is_bidden = has(parts[:cut], "fronts", "request", "urges") or has(parts[:cut][:1], *HEADS, *PLACES)
        return is_bidden and (part.any(("subject", "unknown", "topic", "hint", "here", "feel", "room", "reason")))
    if part.any(("subject", "reason", "predicate", "hint")):
        return True
    is_stated = has(ahead, "copula", "past", "predicate", "modal") or any(map(is_inflected, ahead))
    return part.any(("article", "unknown")) and is_stated
