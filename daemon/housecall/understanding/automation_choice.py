"""Which automations words such as "the garage one", "the second" or "all" stand for."""

import re
from collections.abc import Iterable, Sequence

from housecall.languages.language import AnyOf, Phrase, phrase
from housecall.languages.lexicon import lexicon
from housecall.languages.numbers import number_at
from housecall.languages.text import tokens
from housecall.schedules.choosing import stems
from housecall.schedules.operations import MOST_CHOICES
from housecall.store.automations import Automation

_SMALL = frozenset({"article", "prep", "filler", "one", "pronoun", "polite", "idle", "relation"})


def by_ids(automations: Iterable[Automation]) -> str:
    return " ".join(f"#{one.id}" for one in automations)


def chosen_by(which: str, among: Iterable[Automation]) -> tuple[list[Automation], bool]:
    """Those that fit, and whether all of them are meant. `which` is words, or ids as `by_ids` writes them."""
    found = list(among)
    if re.fullmatch(r"(#\d{1,18} ?)+", which):
        ids = set(map(int, re.findall(r"\d+", which)))
        return [one for one in found if one.id in ids], True
    said = [word for words, tags in lexicon("events").cut(tokens(which)) if "noun" not in tags for word in words]
    phrases = list(lexicon("words").cut(said))
    is_plural = any("all" in tags or "both" in tags or "every" in tags for _, tags in phrases)
    place = next((int(tags["ordinal"]) for _, tags in phrases if "ordinal" in tags), None)
    small = _SMALL | {"all", "both", "every", "ordinal"}
    words = [word for words, tags in phrases if small.isdisjoint(tags) for word in words]
    if words and (number := number_at(words, 0)) and number[1] == len(words):
        return [one for one in found if one.id == number[0]], False
    wanted = stems(" ".join(words))
    found = [one for one in found if wanted <= stems(" ".join((one.title, *one.devices.values())))]
    return (found if place is None else found[-1:] if place < 0 else found[place - 1 : place]), is_plural


def question_among(automations: Sequence[Automation]) -> Phrase:
    if len(automations) > MOST_CHOICES:
        return phrase("schedule_ask.which_of_many", count=len(automations))
    return phrase(
        "schedule_ask.which", choices=AnyOf(phrase("automation.quoted", title=one.title) for one in automations)
    )
