"""Whether a sentence asks about the weather, and of which places and days.

A question is an unbroken chain of cues within one clause, with a subject and something that asks. So a remark about
the cold asks nothing, whatever is asked after it. The other clauses can only lend the question a place or a day.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from housecall.lookups.weather.cues import SUBJECTS, Clause, Cue, has, values
from housecall.lookups.weather.days import days_said

HOME = ""  # as a place
_MOST_LOOK_UPS = 4


@dataclass(frozen=True, slots=True)
class Question:
    look_ups: tuple[tuple[str, str], ...]  # place and day; either may be empty
    is_follow_up: bool = False
    beyond_sensors: bool = False  # it names another place or a later time, or the weather as such


def question_in(clauses: Sequence[Clause], before: Question | None, has_question_mark: bool) -> Question | None:
    everything = [cue for clause in clauses for cue in clause]
    if has(everything[-1:], "place_at", "place_maybe", "joins", "the"):  # more is to come
        return None
    chains = [
        chain
        for clause in clauses
        for chain, is_whole, is_clean in _chains(clause)
        if (_asks(chain, clause) or (is_whole and _is_bare(chain, has_question_mark, everything)))
        and not has(clause, "general")
        and _is_of_the_weather(chain, everything, is_whole, is_clean, before)
    ]
    if chains:
        return _question([cue for chain in chains for cue in chain], everything, before)
    return before and _follow_up(everything, before)


def could_be_a_question(clauses: Sequence[Clause]) -> bool:
    """For a model to judge: one clause asks and has a subject, though unknown words may stand between them."""
    return any(
        (has(clause, "asks") or clause[0].has("asks_first"))
        and (has(clause, "weather", "sky") or (has(clause, "feel") and _is_located(clause) and not has(clause, "home")))
        and not has(clause, "general")
        for clause in clauses
    )


def _chains(clause: Clause) -> Iterator[tuple[list[Cue], bool, bool]]:
    """Each with whether it is the whole clause, and whether the rest is at most a reason for asking."""
    groups = [list(group) for _, group in groupby(clause, key=lambda cue: cue.has("unknown"))]
    for at, chain in enumerate(groups):
        if has(chain, *SUBJECTS):
            ends_well = at == len(groups) - 1 or has(chain[-3:], "purpose")
            begins_well = at == 0 or (at > 1 and has(groups[at - 2][-1:], "no_place"))
            yield chain, len(groups) == 1, ends_well and begins_well and not has(clause, "home")


def _asks(chain: list[Cue], clause: Clause) -> bool:
    # "Suits drying the quilts" may stand between a subject and the particle that asks.
    asks_last = chain[-1].has("purpose") and clause[-1].has("asks")
    return has(chain, "asks") or (chain[0] is clause[0] and chain[0].has("asks_first")) or asks_last


def _is_bare(chain: list[Cue], has_question_mark: bool, everything: list[Cue]) -> bool:
    """ "Oslo weather", or "rain tomorrow?"."""
    if has_question_mark and chain[-1] is everything[-1] and not has(chain, "states"):
        return True
    is_noun = any(cue.tags.get("weather") in ("all", "temperature") for cue in chain) or has(chain, "sure")
    return is_noun and not has(everything, "states", "unknown")


def _is_of_the_weather(
    chain: list[Cue], everything: list[Cue], is_whole: bool, is_clean: bool, before: Question | None
) -> bool:
    is_located = _is_located(chain) or (is_whole and (_is_located(everything) or before is not None))
    if has(chain, "weather"):
        return is_clean or is_located
    if has(chain, "sky"):
        return is_located or (has(chain, "dummy") and is_clean)
    if any(cue.tags.get("sure") is False for cue in chain):
        return False
    return (is_clean and is_located) or (is_whole and values(chain, "feel") == ["wear"])


def _is_located(cues: Sequence[Cue]) -> bool:
    is_later = any(day != "now" for day in days_said(cues))
    return is_later or has(cues, "outside", "ahead") or any(cue.tags.get("sure") for cue in cues)


def _question(asked: list[Cue], everything: list[Cue], before: Question | None) -> Question | None:
    places, days = values(asked, "place"), days_said(asked)
    other_places = values([cue for cue in everything if cue.tags.get("sure")], "place")
    if has(asked, "month") and not days:  # "in July" is about the climate
        return None
    if has(asked, "compares"):
        places, days = _compared(list(dict.fromkeys([*other_places, *places])), days_said(everything), before)
    else:
        places, days = places or other_places[-1:], days or days_said(everything)[-1:]
    if has(asked, "when") and not days:
        days = ["week"]
    is_later = any(day not in ("now", "today") for day in days) or has(asked, "ahead")
    is_elsewhere = any(places) or (before is not None and has(asked, "there"))
    beyond_sensors = is_elsewhere or is_later or has(asked, "weather") or (bool(days) and not has(asked, "outside"))
    if before and not places and not has(asked, "here", "outside"):
        is_of_now = has(asked, "present") and not has(asked, "ahead")
        places, days = _places(before), days or ([] if is_of_now else _days(before))
    return Question(_paired(places, days), beyond_sensors=beyond_sensors)


def _compared(places: list[str], days: list[str], before: Question | None) -> tuple[list[str], list[str]]:
    """A comparison with one side takes the last place, home or today for the other."""
    if len(places) > 1 or len(days) > 1:
        return places, days
    if places:
        return list(dict.fromkeys([*places, *(_places(before) if before else []), HOME]))[:2], days
    return places, list(dict.fromkeys(["today", *days])) if days else []


def _follow_up(cues: list[Cue], before: Question) -> Question | None:
    """ "And tomorrow?", "what about Paris?"."""
    places, days = values(cues, "place") + [HOME] * has(cues, "here"), days_said(cues)
    is_elliptical = has(cues, "again") or not has(cues, "asks", "asks_first", "opens", "filler", "states")
    if has(cues, "unknown", "general") or not is_elliptical or not (places or days):
        return None
    return Question(_paired(places or _places(before), days or _days(before)), is_follow_up=True, beyond_sensors=True)


def _paired(places: list[str], days: list[str]) -> tuple[tuple[str, str], ...]:
    pairs = zip(places, days, strict=True) if len(places) == len(days) > 1 else product(places or [HOME], days or [""])
    return tuple(pairs)[:_MOST_LOOK_UPS]


def _places(question: Question) -> list[str]:
    return list(dict.fromkeys(place for place, _ in question.look_ups))


def _days(question: Question) -> list[str]:
    return list(dict.fromkeys(day for _, day in question.look_ups))
