"""Finds an order that follows a weather question in one breath, so that it is neither lost nor taken for a place."""

from collections.abc import Callable

from housecall.languages.lexicon import Tags, grammar
from housecall.languages.text import spelled
from housecall.lookups.weather.cues import SUBJECTS, Clause, cues_of, has


def without_orders(clauses: list[Clause], code: str, is_an_order: Callable[[str], bool]) -> tuple[list[Clause], str]:
    """Also returns the first order's words, or nothing."""
    kept, orders = [], []
    for clause in clauses:
        if parts := _divided(clause, code, is_an_order):
            kept += cues_of(code).clauses(parts[0])
            orders.append(parts[1])
        else:
            kept.append(clause)
    return kept, next(iter(orders), "")


def _divided(clause: Clause, code: str, is_an_order: Callable[[str], bool]) -> tuple[str, str] | None:
    words, cues = [word for cue in clause for word in cue.words], [cue for cue in clause for _ in cue.words]
    for at in range(1, len(words)):
        if not has(cues[:at], *SUBJECTS):
            continue
        end, tags = _phrase_at(words, at, code)
        start = end if "joiner" in tags else at
        has_a_verb = not _phrase_at(words, start, code)[1].keys().isdisjoint(("action", "verb"))
        rest = cues[start:]
        if not has(rest, "unknown"):
            continue
        if start > at:  # with a verb it is an order, even if the home has no such device
            is_found = (has_a_verb and rest[0].has("unknown") and not has(rest, *SUBJECTS)) or is_an_order(
                spelled(words[start:])
            )
        else:
            is_found = has_a_verb and cues[at - 1].has("unknown", "weather") and is_an_order(spelled(words[start:]))
        if is_found:
            return spelled(words[:at]), spelled(words[start:])
    return None


def _phrase_at(words: list[str], at: int, code: str) -> tuple[int, Tags]:
    *_, longest = (at, {}), *grammar(code).matches(words, at)
    return longest
