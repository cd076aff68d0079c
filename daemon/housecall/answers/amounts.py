"""Exact numbers: large ones, fractions and ordinals, read with `amounts.toml`. And how they are written."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from housecall.languages.lexicon import Tags, lexicon
from housecall.languages.numbers import number_at
from housecall.languages.text import tokens

Amount = tuple[Fraction, int]  # with where it ends
_NUMERAL = re.compile(r"[0-9]{1,40}(\.[0-9]{1,40})?|\.[0-9]{1,40}")
_WRITTEN_FRACTION = re.compile(r"[0-9]{1,12}/0*[1-9][0-9]{0,11}")


def number_tokens(text: str) -> list[str]:
    """Folding would make 13/4 of 1¾."""
    return tokens(re.sub("(?=[¼¾⅓⅔⅛⅜⅝⅞])", " ", text))


def amount_at(words: Sequence[str], start: int, in_pairs: bool = True) -> Amount | None:
    """With no sign. `in_pairs` reads "three fifty" as 350."""
    if not (found := _fraction_at(words, start) or whole_at(words, start, in_pairs)):
        return None
    value, end = found
    after, tags = _phrase_at(words, end)
    if "under" in tags and value and (above := whole_at(words, after)):  # 三分之一
        return above[0] / value, above[1]
    if "tenths" in tags:  # 八成
        return value / (10 if value < 10 else 100), after
    if (digit := whole_at(words, end)) and "tenths" in (then := _phrase_at(words, digit[1]))[1]:  # 八五折
        return value / 10 + digit[0] / 100, then[0]
    is_written = end < len(words) and "/" in words[end]
    part = amount_at(words, after if "link" in tags else end) if "link" in tags or is_written else None
    if part and part[0] < 1 and value.denominator == 1 and not _is_decimal(words[after : part[1]]):  # "two and a half"
        return value + part[0], part[1]
    return found


def whole_at(words: Sequence[str], start: int, in_pairs: bool = False) -> Amount | None:
    """Also with decimals."""
    total, last, at = Fraction(0), math.inf, start
    while True:
        group = _group_at(words, at)
        value, end = group or (Fraction(0), at)
        after, tags = _phrase_at(words, end)
        if (scale := int(tags.get("scale", 0))) in (0, last):
            break
        total = (total + value) * scale if scale > last else total + (value if group else 1) * scale
        last, at = scale, after
        if (short := _short_form(words, at, tags)) is not None:
            return total + short * scale / 10, at + 1
        onward, link = _phrase_at(words, at)
        at = onward if link.keys() & {"link", "gap"} and _group_at(words, onward) else at
    if end == start:
        return None
    if in_pairs and not total and words[start].isalpha() and (rest := _second_of_a_pair(words, end, value)):
        return value * 100 + rest[0], rest[1]
    return total + value, end


def ordinal_at(words: Sequence[str], start: int) -> tuple[int, int] | None:
    """ "Twenty second", "22nd", 第二十二."""
    after, tags = _phrase_at(words, start)
    if "ordinal" in tags:
        return int(tags["ordinal"]), after
    if not (found := whole_at(words, after if "nth_before" in tags else start)) or found[0].denominator != 1:
        return None
    value, (end, then) = int(found[0]), _phrase_at(words, found[1])
    if "nth_before" in tags or "nth_after" in then:
        return value, end if "nth_after" in then else found[1]
    is_joined = "ordinal" in then and value % 10 == 0 and int(then["ordinal"]) < 10 and words[start].isalpha()
    return (value + int(then["ordinal"]), end) if is_joined else None


def written(value: Fraction | float, decimals: int) -> tuple[str, bool]:
    """With at least three figures that count, and whether that is exact."""
    exact = Fraction(value)
    if exact and abs(exact) < 1:
        decimals = min(max(decimals, 2 - math.floor(math.log10(max(float(abs(exact)), 1e-20)))), 15)
    scaled = int(abs(exact) * 10**decimals + Fraction(1, 2))
    text = f"{Decimal(f'{scaled}e-{decimals}'):f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "-" * (exact < 0 and scaled > 0) + text, Fraction(scaled, 10**decimals) == abs(exact)


def as_given(value: Fraction) -> str:
    """A third is 1/3, and a quarter 0.25."""
    text, is_exact = written(value, 10)
    return text if is_exact or value.denominator > 1000 else str(value)


def _phrase_at(words: Sequence[str], start: int) -> tuple[int, Tags]:
    found = lexicon("amounts").matches(words, start)
    return found[-1] if found else (start, {})


def _is_decimal(words: Sequence[str]) -> bool:
    return any("." in word or "point" in _phrase_at([word], 0)[1] for word in words)


def _fraction_at(words: Sequence[str], start: int) -> Amount | None:
    if start < len(words) and _WRITTEN_FRACTION.fullmatch(words[start]):
        return Fraction(words[start]), start + 1
    after, tags = _phrase_at(words, start)
    if "part" in tags:
        return Fraction(1, int(tags["part"])), after
    count, end = (Fraction(1), after) if "one" in tags else _group_at(words, start) or (Fraction(1), start)
    after, tags = _phrase_at(words, end)
    is_one = "part" in tags and "alone" not in tags and (count <= int(tags["part"]) or "parts" in tags)
    return (count / int(tags["part"]), after) if is_one else None


def _group_at(words: Sequence[str], start: int) -> Amount | None:
    """What stands before a scale such as thousand or 万."""
    if start >= len(words) or "sign" in (first := _phrase_at(words, start)[1]) or "/" in words[start]:
        return None
    if "point" in first:
        decimals = number_at(["0", *words[start:]], 0)
        return (Fraction(str(decimals[0])), start + decimals[1] - 1) if decimals and decimals[1] > 1 else None
    limit = next((at for at in range(start, len(words)) if "scale" in _phrase_at(words, at)[1]), len(words))
    if _NUMERAL.fullmatch(words[start]):
        value, end = Fraction(words[start]), start + 1
    elif limit > start and (found := number_at(words[:limit], start)):
        value, end = Fraction(str(found[0])), found[1]
    else:
        return None
    after, tags = _phrase_at(words, end)
    return (value * int(tags["times"]), after) if "times" in tags else (value, end)


def _short_form(words: Sequence[str], start: int, scale: Tags) -> Fraction | None:
    """The 五 of 一万五."""
    digit = _group_at(words, start) if "shortened" in scale else None
    is_last = digit and digit[1] == start + 1 and "scale" not in _phrase_at(words, start + 1)[1]
    return digit[0] if digit and is_last and 0 < digit[0] < 10 else None


def _second_of_a_pair(words: Sequence[str], start: int, first: Fraction) -> Amount | None:
    after, tags = _phrase_at(words, start)
    second = _group_at(words, after if "oh" in tags else start)
    fits = second and (second[0] < 10 if "oh" in tags else 10 <= second[0] < 100) and words[start].isalpha()
    return second if fits and first.denominator == 1 and 0 < first < 100 else None
