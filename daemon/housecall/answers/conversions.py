"""Reads what is to be converted, with `units.toml`. A strange word beside a unit makes it unreadable."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from housecall.answers.amounts import amount_at, number_tokens
from housecall.answers.units import NEXT_SMALLER, UNITS
from housecall.languages.lexicon import Tags, lexicon

_DEGREE = "degree"  # of whichever scale is not named


@dataclass(frozen=True, slots=True)
class Conversion:
    amount: Fraction
    unit: str
    to: str | None
    ingredient: str | None = None


@dataclass(frozen=True, slots=True)
class _Measure:
    unit: str
    amount: Fraction | None = None
    is_asked: bool = False  # "how many" stands before it


def named(text: str, role: str) -> str | None:
    """The unit or the ingredient that these words are."""
    return lexicon("units").tags.get(" ".join(number_tokens(text)), {}).get(role)


def conversion_in(text: str, before: Conversion | None = None) -> Conversion | None:
    """With `before`, "and in ounces" will do."""
    if not (symbols := _symbols(number_tokens(text))) or not (measures := _measures(symbols)):
        return None
    ingredient = next((str(tags["ingredient"]) for tags in symbols if "ingredient" in tags), None)
    given = [one for one in measures if one.amount is not None]
    wanted = [one for one in measures if one.amount is None]
    if not given and len(wanted) == 1:
        return replace(before, to=_scale(wanted[0].unit, before.unit)) if before else None
    if not given:  # "inches to centimetres"
        first, *wanted = sorted(wanted, key=lambda one: one.is_asked)
        given = [replace(first, amount=Fraction(1))]
    to = wanted[0].unit if wanted else None
    if given[0].unit == _DEGREE and to in (None, _DEGREE):
        return None
    units = [_scale(one.unit, to or "") for one in given]
    sizes = [UNITS[unit].size for unit in units]
    if len({UNITS[unit].dimension for unit in units}) > 1 or sizes != sorted(set(sizes), reverse=True):
        return None
    amount = sum((one.amount or 0) * size for one, size in zip(given, sizes, strict=True)) / sizes[-1]
    return Conversion(amount, units[-1], to and _scale(to, units[-1]), ingredient)


def units_named_in(text: str) -> int:
    return sum("unit" in tags for _, tags in lexicon("units").cut(number_tokens(text)))


def is_of_two_alike_units(text: str) -> bool:
    """Not those of time, which all sorts of talk has."""
    units = {tags["unit"] for _, tags in lexicon("units").cut(number_tokens(text)) if "unit" in tags}
    dimensions = [UNITS[unit].dimension for unit in units - {_DEGREE}]
    return any(dimensions.count(one) > 1 for one in dimensions if one != "time")


def _scale(unit: str, other: str) -> str:
    return unit if unit != _DEGREE else "fahrenheit" if other == "celsius" else "celsius"


def _symbols(words: Sequence[str]) -> list[Tags] | None:
    table, found, at = lexicon("units"), list[Tags](), 0
    while at < len(words):
        end, tags = (table.matches(words, at) or [(at, {})])[-1]
        number = amount_at(words[: _end_of_a_number(words, at)], at)
        follows_a_number = bool(found) and not found[-1].keys().isdisjoint(("amount", "asks"))
        if number and (number[1] > end or (number[1] == end and not follows_a_number and _leads_a_unit(words, end))):
            is_negative = bool(found) and "sign" in found[-1]
            end, tags = number[1], {"amount": -number[0] if is_negative else number[0]}
            if len(found) > 1 and "unit" in found[-2] and max(found[-1].get("amount", 10), number[0]) < 10:  # 一米七五
                tags = {"amount": found.pop()["amount"] * 10 + number[0]}
        found.append(tags)
        at = max(end, at + 1)
    return None if any(map(_may_change_a_unit, [{"idle": True}, *found], found, [*found[1:], {}])) else found


def _may_change_a_unit(before: Tags, word: Tags, after: Tags) -> bool:
    """A strange word may: "troy ounces", "dollars". The "quinoa" of "a cup of quinoa" does not."""
    return not word and ("unit" in after or "unit" in before or "amount" in before)


def _end_of_a_number(words: Sequence[str], start: int) -> int:
    """Some units begin with a numeral: 五千克, 十两. But 两斤 and 一万两千米 have none there."""
    for at in range(start + 1, len(words)):
        if (found := lexicon("units").matches(words, at)) and "unit" in found[-1][1]:
            is_a_digit = found[-1][0] == at + 1 and amount_at(words[at : at + 1], 0) and _leads_a_unit(words, at + 1)
            is_after_a_scale = at > 1 and "scale" in lexicon("amounts").tags.get(words[at - 2], {})
            if not (is_a_digit or (is_after_a_scale and found[-1][0] > at + 1 and amount_at(words[at : at + 1], 0))):
                return at
    return len(words)


def _leads_a_unit(words: Sequence[str], start: int) -> bool:
    return any("unit" in tags for _, tags in lexicon("units").matches(words, start))


def _measures(symbols: Sequence[Tags]) -> list[_Measure] | None:
    """Each unit with its number, which may also stand after it: "gas mark four", 华氏七十度, 一斤半."""
    found: list[_Measure] = []
    number: Tags | None = None
    is_asked = is_one = False
    padded: list[Tags] = [{}, {}, *symbols, {}]
    for earlier, before, tags, after in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        last = found[-1] if found and "unit" in before else None
        if "amount" in tags and last and "leads" in before and last.amount is None:
            found[-1] = replace(last, amount=tags["amount"])
        elif "amount" in tags and last and last.amount and "unit" not in after:
            found[-1:] = _with_the_rest(last, tags)
        elif "amount" in tags:
            if number:
                return None
            number = tags
        elif "half_more" in tags and found and found[-1].amount:
            found[-1] = replace(found[-1], amount=found[-1].amount + Fraction(1, 2))
        elif tags.get("unit") == _DEGREE and "leads" in earlier and not number:
            found[-1] = replace(found[-1], is_asked=is_asked and found[-1].amount is None)  # 华氏多少度
        elif "unit" in tags:
            found.append(
                _Measure(tags["unit"], number["amount"] if number else Fraction(1) if is_one else None, is_asked)
            )
            number, is_asked = None, False
        is_asked |= "asks" in tags
        is_one = "one" in tags
    return None if number else found


def _with_the_rest(measure: _Measure, rest: Tags) -> list[_Measure]:
    assert measure.amount
    if rest["amount"] < 1:
        return [replace(measure, amount=measure.amount + rest["amount"])]
    if measure.unit in NEXT_SMALLER:
        return [measure, _Measure(NEXT_SMALLER[measure.unit], rest["amount"])]
    decimals = Fraction(rest["amount"], 10 ** len(str(int(rest["amount"]))))  # "one metre eighty"
    return [replace(measure, amount=measure.amount + decimals)]
