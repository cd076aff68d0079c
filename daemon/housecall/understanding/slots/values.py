"""Reads a span as numbers with their units, levels, colours, modes or an option."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from housecall.languages.lexicon import Lexicon, Tags, lexicon
from housecall.languages.numbers import number_at, tidy

TEMPERATURES = ("degree", "celsius", "fahrenheit")
_MEANINGS = frozenset({"level", "color", "white", "mode", "fraction", "count", "unit", "percent_of"})
_BESIDE_A_VALUE = frozenset({"about", "article", "size", "trait", "step", "relation", "filler", "prep", "polite"})


@dataclass(frozen=True, slots=True)
class Value:
    """Some words have several of these senses. With none, it can only be the name of a scene or a site."""

    key: str = ""  # its tokens, joined
    number: float | None = None
    unit: str | None = None  # as in the table `unit`; or "level" for a word such as "half", or "full"
    relation: str | None = None  # "to" or "by"
    color: str | None = None
    kelvin: int | None = None
    mode: str | None = None
    is_an_option: bool = False  # of some select or fan


def values_in(words: Sequence[str], before: Sequence[str], options: Lexicon) -> list[Value]:
    """`before` are the words ahead of it, which may say "to", "by" or "from"."""
    leading = [tags for _, tags in lexicon("words").cut(before[-4:]) if not _only_qualifies(tags)][-1:]
    if leading and "origin" in leading[0]:
        return []
    relation = leading[0].get("relation") if leading else None
    found = list(_values(words, "to" if relation == "at" else relation))
    if "option" in options.tags.get(key := "".join(words), ()):
        return [replace(found[0] if len(found) == 1 else Value(), key=key, is_an_option=True)]
    return [Value(key)] if any(value == Value(value.key) for value in found) else found


def _only_qualifies(tags: Tags) -> bool:
    return "relation" not in tags and not tags.keys().isdisjoint(("about", "article"))


def _values(words: Sequence[str], relation: str | None) -> Iterator[Value]:
    start = 0
    while start < len(words):
        end, tags = _longest(words, start)
        if "number" in tags or "percent_of" in tags or "count" in tags:
            number, unit, end = _amount(words, start)
            yield Value("".join(words[start:end]), number, unit, relation)
        elif not _MEANINGS.isdisjoint(tags):
            if value := _named(words, end, tags):
                yield replace(value, key="".join(words[start:end]), relation=relation if value.unit else None)
                end = len(words) if value.unit in TEMPERATURES else end
        elif "relation" in tags:
            relation = "by" if tags["relation"] == "by" else "to"
        elif _BESIDE_A_VALUE.isdisjoint(tags):
            yield Value("".join(words[start:end]))
        start = end


def _longest(words: Sequence[str], start: int) -> tuple[int, Tags]:
    known: list[tuple[int, Tags]] = [(start + 1, {}), *lexicon("words").matches(words, start)]
    number = number_at(words, start) if start < len(words) else None
    return (number[1], {"number": number[0]}) if number and number[1] >= known[-1][0] else known[-1]


def _named(words: Sequence[str], end: int, tags: Tags) -> Value | None:
    """A value with no number in it."""
    units = [more["unit"] for _, more in lexicon("words").cut(words[end:]) if "unit" in more]
    if tags.get("level") == "50" and units and units[0] in TEMPERATURES:
        return Value(number=0.5, unit=units[0])
    if "level" in tags:
        level = (
            Value(number=100, unit="full")
            if tags["level"] == "full"
            else Value(number=int(tags["level"]), unit="level")
        )
        return replace(level, mode=tags.get("mode"))
    if "fraction" in tags:
        return Value(number=round(100 / int(tags["fraction"])), unit="percent")
    if tags.get("unit") in ("degree", "step"):  # "a degree"
        return Value(number=1, unit=tags["unit"])
    if tags.keys().isdisjoint(("color", "white", "mode")):
        return None
    return Value(color=tags.get("color"), kelvin=int(tags.get("white", 0)) or None, mode=tags.get("mode"))


def _amount(words: Sequence[str], start: int) -> tuple[float | None, str | None, int]:
    end, tags = _longest(words, start)
    unit = "percent" if "percent_of" in tags else None
    if unit:
        end, tags = _longest(words, end)
    if (number := tags.get("number", tags.get("count"))) is None:
        return None, None, end
    value = float(number)
    while end < len(words):
        further, after = _longest(words, end)
        if "and_a_half" in after or (unit == "degree" and after.get("number") == 5):
            value += 0.5
        elif unit in (None, "degree") and "unit" in after:
            unit = after["unit"]
        elif unit is None and "fraction" in after:
            value, unit = round(100 * value / int(after["fraction"])), "percent"
        elif unit is None and "over" in after and value and (part := _longest(words, further))[1].get("number"):
            value, unit, further = round(100 * part[1]["number"] / value), "percent", part[0]
        elif unit is None and value in (1, 2, 3) and 10 <= after.get("number", 0) < 100 and words[start].isalpha():
            if any("unit" in more and more["unit"] == "percent" for _, more in lexicon("words").cut(words[further:])):
                return *_amount(words, end)[:2], len(words)  # "two forty percent" was "to"
            value = value * 100 + after["number"]  # "one eighty"
        else:
            break
        end = further
    return tidy(value), unit, end
