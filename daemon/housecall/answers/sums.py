"""Reads a sum from words or signs, with `sums.toml`. A word that is not listed there makes it unreadable."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from housecall.answers.amounts import amount_at, number_tokens, ordinal_at
from housecall.answers.arithmetic import Operation, Sum
from housecall.languages.lexicon import lexicon
from housecall.languages.text import spelled

_MOST_SYMBOLS = 100
_SIGNS = {
    **dict.fromkeys("+＋", ("infix", "plus")),
    **dict.fromkeys("-−－", ("infix", "minus")),
    **dict.fromkeys("*×＊", ("infix", "times")),
    **dict.fromkeys("/÷／", ("infix", "over")),
    **dict.fromkeys("(（", ("open", "")),
    **dict.fromkeys(")）", ("close", "")),
    "^": ("infix", "power"),
    "√": ("prefix", "square_root"),
    "²": ("postfix", "squared"),
    "³": ("postfix", "cubed"),
    "=": ("equals", ""),
}
# A hyphen after a letter is no minus, and the stroke of "1 1/2" stays in its fraction.
_SIGN = r"([+＋−－*×＊÷／(（)）^√²³=]|(?<![a-zA-Z])-|-(?![a-zA-Z])|/(?!\d)|(?<!\d)/)"
_ROLES = ("infix", "prefix", "postfix", "verb", "between", "constant", "of", "power", "then", "equals", "that")
_OPENING = ("number", "constant", "prefix", "open")


@dataclass(frozen=True, slots=True)
class _Symbol:
    role: str
    name: str = ""
    value: Sum = Fraction(0)


class _Unreadable(Exception):
    pass


def sum_in(text: str) -> Sum | None:
    try:
        symbols = _symbols(text)
        total: list[_Symbol] = []
        for is_then, stage in groupby(symbols, key=lambda one: one.role == "then"):
            total = total if is_then else [_Symbol("number", value=_Reader([*total, *stage]).whole())]
    except _Unreadable:
        return None
    return total[0].value if total else None


def is_plainly_a_sum(text: str) -> bool:
    """ "Twenty percent", "7/11" and "two and two" may be something else."""
    if not isinstance(sum_in(text), Operation):
        return False
    symbols = _symbols(text)
    roles = [one.role for one in symbols if one.name not in ("percent", "negative")]
    is_joined = roles.count("number") > 1 and not {"infix", "verb", "of"}.isdisjoint(roles)
    return is_joined or any(one.name.endswith(("_root", "squared", "cubed")) for one in symbols)


def names_an_operation(text: str) -> bool:
    """In words, and not by a sign."""
    roles = ("infix", "prefix", "postfix", "verb", "power")
    return any(role in tags for _, tags in lexicon("sums").cut(_tokens(text)) for role in roles)


def has_a_number(text: str) -> bool:
    words = number_tokens(text)
    return any(word[0].isdigit() or amount_at(words, at) for at, word in enumerate(words))


def going_on_from(result: str, text: str) -> str | None:
    """The whole of "times two" or "half of that", after a sum that came to `result`."""
    cut = list(lexicon("sums").cut(_tokens(text)))
    if any("that" in tags for _, tags in cut):
        return spelled([word for words, tags in cut for word in ([f"({result})"] if "that" in tags else words)])
    telling = ((words, tags) for words, tags in cut if "idle" not in tags and "between" not in tags)
    words, tags = next(telling, ([""], {}))
    goes_on = "infix" in tags or "then" in tags or _SIGNS.get(words[0], ("",))[0] == "infix"
    return f"({result}) {text}" if goes_on else None


def _tokens(text: str) -> list[str]:
    pieces = re.split(_SIGN, text.replace("**", "^"))
    return [word for at, piece in enumerate(pieces) for word in ([piece] if at % 2 else number_tokens(piece))]


def _symbols(text: str) -> list[_Symbol]:
    words, table, found, at = _tokens(text), lexicon("sums"), list[_Symbol](), 0
    is_a_row = any(tags.get("verb") in ("plus", "average") for _, tags in table.cut(words))  # "five ten and twenty"
    while at < len(words):
        end, tags = (table.matches(words, at) or [(at, {})])[-1]
        is_an_exponent = bool(found) and found[-1].name == "power"
        number = (is_an_exponent and ordinal_at(words, at)) or amount_at(words, at, in_pairs=not is_a_row)
        if words[at] in _SIGNS:
            end, symbol = at + 1, _Symbol(*_SIGNS[words[at]])
        elif "/" in words[at]:
            end, symbol = at + 1, _written_division(words[at])
        elif number and number[1] >= end:
            end, symbol = number[1], _Symbol("number", value=Fraction(number[0]))
        elif not tags:
            raise _Unreadable
        else:
            symbol = next((_Symbol(role, str(tags[role])) for role in _ROLES if role in tags), _Symbol("idle"))
        if symbol.role == "equals" and found:  # what it is said to equal is left for the listener to compare
            break
        if symbol.role == "infix" and found and found[-1].name == "and":  # "… and divide by two"
            found[-1] = _Symbol("then")
        found += [symbol] * (symbol.role not in ("idle", "equals"))
        at = end
    if len(found) > _MOST_SYMBOLS:
        raise _Unreadable
    return found


def _written_division(token: str) -> _Symbol:
    above, _, below = token.partition("/")
    if not (token.isascii() and below.isdecimal()) or len(token) > 50:
        raise _Unreadable
    top, bottom = Fraction(above), Fraction(below)
    return _Symbol("number", value=top / bottom if 0 < top < bottom <= 16 else Operation("over", (top, bottom)))


class _Reader:
    """Powers bind first, then times and divided by, then plus and minus. A verb joins whole operands."""

    def __init__(self, symbols: Sequence[_Symbol]) -> None:
        self._symbols, self._at = [*symbols, _Symbol("end"), _Symbol("end")], 0
        self._verb = next((one.name for one in symbols if one.role == "verb"), "")

    def whole(self) -> Sum:
        """ "Add 3, 4 and 5", "subtract 9 from 40", 十三和十四之和."""
        verb, between, steps = self._verb, "", list[tuple[str, str, Sum]]()
        while (symbol := self._next).role != "end":
            if symbol.role in ("verb", "between", "of"):
                verb = symbol.name if symbol.role == "verb" else verb
                between = symbol.name if symbol.role == "between" else between
                self._at += 1
            else:
                steps.append((verb, between, self._terms()))
                between = ""
        if not steps:
            raise _Unreadable
        return self._joined(steps)

    def _joined(self, steps: list[tuple[str, str, Sum]]) -> Sum:
        operands = tuple(operand for *_, operand in steps)
        if self._verb == "average":
            return Operation("average", operands)
        if self._verb.startswith("share"):
            if len(operands) == 1:  # "20 out of 80 as a percentage"
                only = operands[0]
                operands = only.operands if isinstance(only, Operation) and only.name == "over" else (only, Fraction(1))
            if len(operands) != 2:
                raise _Unreadable
            leads = self._verb == "share_of" and self._symbols[0].role == "verb"  # "what percent of 80 is 20"
            return Operation("share", operands[::-1] if leads else operands)
        total = operands[0]
        for verb, between, operand in steps[1:]:
            if not (name := verb or {"and": "plus", "by": "times"}.get(between, "")):
                raise _Unreadable
            total = (
                _infix(name, operand, total) if (name, between) == ("minus", "from") else _infix(name, total, operand)
            )
        return total

    @property
    def _next(self) -> _Symbol:
        return self._symbols[self._at]

    def _take(self, role: str, *names: str) -> str | None:
        symbol = self._next
        if symbol.role != role or (names and symbol.name not in names):
            return None
        self._at += 1
        return symbol.name or role

    def _terms(self) -> Sum:
        total = self._factors()
        while name := self._take("infix", "plus", "minus", "off", "on_top", "divisible"):
            total = _infix(name, total, self._factors())
        return total

    def _factors(self) -> Sum:
        total = self._power()
        while name := self._take("infix", "times", "over", "remainder", "into") or self._of(total):
            is_a_remainder = name == "over" and self._verb == "remainder"
            total = _infix("remainder" if is_a_remainder else name, total, self._power())
        return total

    def _of(self, left: Sum) -> str | None:
        """Also the one that is left out of "half a million"."""
        if self._verb.startswith("share"):
            return None
        if self._next.role == "of" and self._symbols[self._at + 1].role in _OPENING:
            self._at += 1
            return "of"
        is_a_part = isinstance(left, Fraction) and left < 1 and self._next.role == "number" and not self._verb
        return "of" if is_a_part or self._next.role == "open" else None

    def _power(self) -> Sum:
        if self._take("infix", "minus") or self._take("prefix", "negative"):
            operand = self._power()
            return -operand if isinstance(operand, Fraction) else Operation("negative", (operand,))
        if name := self._take("prefix"):
            self._take("of")
            return Operation(name, (self._power(),))
        base = self._atom()
        while name := self._take("postfix"):
            base = Operation(name, (base,))
        ahead = [one.role for one in self._symbols[self._at : self._at + 4] if one.name != "negative"]
        if self._take("infix", "power") or (ahead[:3] == ["of", "number", "power"] and self._take("of")):  # 的三次方
            base = Operation("power", (base, self._power()))
            self._take("power")
        return base

    def _atom(self) -> Sum:
        symbol = self._next
        if self._take("number"):
            return symbol.value
        if self._take("constant"):
            return Operation(symbol.name)
        if not self._take("open"):
            raise _Unreadable
        inner = self._terms()
        if not self._take("close"):
            raise _Unreadable
        return inner


def _infix(name: str, left: Sum, right: Sum) -> Sum:
    def is_a_share(operand: Sum) -> bool:
        return isinstance(operand, Operation) and operand.name == "percent"

    if name in ("off", "on_top"):  # "20% off 75"
        name, left, right = "minus" if name == "off" else "plus", right, left
    if name in ("plus", "minus") and is_a_share(right) and not is_a_share(left):  # as on a calculator
        return Operation("with_percent" if name == "plus" else "less_percent", (left, right))
    if name == "into":
        return Operation("over", (right, left))
    is_a_part = is_a_share(left) or (isinstance(left, Fraction) and 0 < left < 1)
    return Operation("times" if name == "of" and not is_a_part else name, (left, right))
