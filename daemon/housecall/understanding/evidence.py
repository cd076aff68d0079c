"""Gathers the evidence that a sentence gives, for narrowing and grounding a model."""

from collections.abc import Sequence

from housecall.calls.evidence import Evidence
from housecall.languages.lexicon import lexicon
from housecall.languages.numbers import number_at, tidy
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.meaning import Act
from housecall.understanding.parser.parse import Parse, Slot
from housecall.understanding.resolver.resolution import Resolution


def evidence_for(resolution: Resolution, parse: Parse | None, index: HomeIndex) -> Evidence:
    calls = resolution.meaning.calls if isinstance(resolution.meaning, Act) else ()
    named = resolution.stated.union(call.name for call in calls)
    steps = [call for call in calls if call.name.startswith("adjust_") and "by" in call.arguments]
    values: set[float | str] = {
        v
        for call in calls
        for name, v in call.arguments.items()
        if name not in ("device", "room") and isinstance(v, str | int | float)
    }
    if parse and not any(clause.spans_of(Slot.VALUE) for clause in parse.clauses):
        values -= {call.arguments["by"] for call in steps}  # the size of "a bit" is ours, and was not said
    if parse and not calls:
        values |= _values_among(parse.sentence.words, index)
    return Evidence(
        veto=resolution.veto,
        calls=calls,
        stated=frozenset() if resolution.is_doubtful else named,
        plausible=named | resolution.plausible,
        devices=frozenset(device.id for device in index.listed(resolution.devices)),
        values=frozenset(values),
        directions=frozenset((call.name, 1 if call.arguments["by"] > 0 else -1) for call in steps),
        is_doubtful=resolution.is_doubtful,
    )


def _values_among(words: Sequence[str], index: HomeIndex) -> set[float | str]:
    """Less the numbers in names."""
    found: set[float | str] = set()
    start = 0
    while start < len(words):
        names, number = index.names_at(words, start), number_at(words, start)
        found |= {tags["site"] for _, tags in names if "site" in tags}
        found |= {tidy(number[0])} if number and not names else set()
        start = max((end for end, _ in names), default=number[1] if number else start + 1)
    for _, tags in lexicon("words").cut(words):
        found |= {tags[role] for role in ("color", "mode") if role in tags and "step" not in tags}
    return found
