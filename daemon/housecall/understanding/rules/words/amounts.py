"""Joins a number with its unit and its "to" or "by", and tells amounts from times of day."""

from housecall.languages.numbers import tidy
from housecall.understanding.rules.words.parts import NOMINAL, Amount, Part, at, beside, has, is_idle

_AMOUNTS = ("number", "level", "count", "fraction", "unit", "as_to")  # every amount holds one of these
_TEMPERATURES = ("degree", "celsius", "fahrenheit")


def with_amounts(parts: list[Part]) -> list[Part]:
    if not has(parts, *_AMOUNTS):
        return parts
    turning = has(parts, "side")
    result: list[Part] = []
    start = 0
    while start < len(parts):
        if "as_to" in parts[start] and _is_misheard_to(parts, start, turning):
            result.append(parts[start].retagged(relation="to"))
            start += 1
        elif found := _amount(parts, start, turning):
            amount, end = found
            words = tuple(word for part in parts[start:end] for word in part.words)
            if _is_time(parts, start, end, amount):
                result.append(Part(words, {"later": True}))
            else:
                relation = beside(result, len(result), -1, ("filler", "article", "trait")).get("relation")
                kept = parts[start].only(("option", "all", "adjective", "halves")).tags
                result.append(Part(words, {**kept, "amount": Amount(tidy(amount.value), amount.unit, relation)}))
            start = end
        else:
            result.append(parts[start])
            start += 1
    return result


def _is_misheard_to(parts: list[Part], start: int, turning: bool) -> bool:
    after = at(parts, start + 1)
    return not turning and after.any(("number", "color", "level")) and "relation" not in at(parts, start - 1)


def _amount(parts: list[Part], start: int, turning: bool) -> tuple[Amount, int] | None:
    part, after = parts[start], at(parts, start + 1)
    if "percent_of" in part and "number" in after:
        return Amount(after.get("number"), "percent"), start + 2
    if "count" in part and "unit" in after:
        return Amount(int(part.get("count")), after.get("unit")), start + 2
    if level := part.get("level"):
        if level == "50" and (unit := beside(parts, start, 1, ("article",))).get("unit") in _TEMPERATURES:
            return Amount(0.5, unit.get("unit")), parts.index(unit, start) + 1
        return (Amount(100, "full") if level == "full" else Amount(float(level), "level")), start + 1
    if "article" in at(parts, start - 1) and not after.any({"one"} | NOMINAL) and "number" not in part:
        if part.get("fraction") in ("3", "4"):
            return Amount(round(100 / int(part.get("fraction"))), "percent"), start + 1
        if part.get("unit") == "degree":
            return Amount(1, "degree"), start + 1
    return _numbered(parts, start, turning) if "number" in part else None


def _numbered(parts: list[Part], start: int, turning: bool) -> tuple[Amount, int]:
    value, end = parts[start].get("number"), start + 1
    after = at(parts, end)
    if turning and value in (1, 2, 3) and 10 <= (after.get("number") or 0) < 100:  # "one eighty"
        value, end = value * 100 + after.get("number"), end + 1
    elif fraction := after.get("fraction"):
        return Amount(round(100 * value / int(fraction)), "percent"), end + 1
    elif "over" in after and value and "number" in at(parts, end + 1):
        return Amount(round(100 * parts[end + 1].get("number") / value), "percent"), end + 2
    unit = None
    for _ in range(2):  # the half may stand before the unit or after it
        after = at(parts, end)
        if "and_a_half" in after:
            value, end = value + 0.5, end + 1
        elif unit is None and "unit" in after:
            unit, end = after.get("unit"), end + 1
        elif unit == "degree" and after.get("number") == 5:  # 二十六度五
            value, end = value + 0.5, end + 1
    return Amount(value, unit), end


def _is_time(parts: list[Part], start: int, end: int, amount: Amount) -> bool:
    """ "At seven", "in five", 八点: a bare number that could be a time is taken for one."""
    if amount.unit is not None:
        return False
    before = at(parts, start - 1)
    if "oclock" in at(parts, end):
        return True
    if before.get("relation") == "at":
        setting = any(
            part.any(("keeps", "sets", "trait")) and not is_idle(part) for part in parts[max(start - 6, 0) : start]
        )
        return amount.value <= (12 if setting else 24)
    return "lasting" in before
