"""A sum as a tree, and its value. It is exact unless a root or an angle forbids that."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from housecall.calls.refusal import Refusal

LARGEST = 10**24
_MOST_BITS = 4000  # of an exact power
Number = Fraction | float


@dataclass(frozen=True, slots=True)
class Operation:
    name: str  # a key of `_OPERATIONS`, and of the table `sum` in the replies
    operands: tuple["Sum", ...] = ()


Sum = Fraction | Operation


def value_of(sum_: Sum) -> Number:
    """Raises `Refusal`."""
    try:
        value = sum_ if isinstance(sum_, Fraction) else _OPERATIONS[sum_.name](*map(value_of, sum_.operands))
    except ZeroDivisionError:
        raise Refusal("by_zero") from None
    except OverflowError:
        raise Refusal("too_large") from None
    except ValueError:
        raise Refusal("no_value") from None
    if abs(value) >= LARGEST:
        raise Refusal("too_large")
    return value


def _power(base: Number, exponent: Number) -> Number:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        size = max(base.numerator.bit_length(), base.denominator.bit_length())
        if size * abs(exponent) <= _MOST_BITS:
            return base ** int(exponent)
    if not base and exponent < 0:
        raise ZeroDivisionError
    return math.pow(base, exponent)


def _root(degree: int, plain: Callable[[Number], float]) -> Callable[[Number], Number]:
    def root(value: Number) -> Number:
        nearest = Fraction(rough := plain(value)).limit_denominator(10**6)
        return nearest if nearest**degree == value else rough

    return root


def _factorial(value: Number) -> Number:
    if value != int(value):
        raise ValueError
    return Fraction(math.factorial(min(int(value), 30)))  # which is too large already


def _tangent(degrees: Number) -> float:
    if degrees % 180 == 90:
        raise ValueError
    return math.tan(math.radians(degrees))


def _tidied(plain: Callable[[Number], float]) -> Callable[[Number], Number]:
    """The sine of 30 degrees is a half, and not 0.49999999999999994."""

    def tidied(value: Number) -> Number:
        short = Fraction(f"{(rough := plain(value)):.3f}")
        return short if abs(short - rough) < 1e-12 else rough

    return tidied


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "times": operator.mul,
    "of": operator.mul,
    "over": operator.truediv,
    "remainder": operator.mod,
    "power": _power,
    "negative": operator.neg,
    "percent": lambda value: value / 100,
    "with_percent": lambda value, share: value * (1 + share),
    "less_percent": lambda value, share: value * (1 - share),
    "share": lambda part, whole: part / whole * 100,
    "divisible": operator.mod,
    "difference": lambda one, other: abs(one - other),
    "average": lambda *values: sum(values) / len(values),
    "squared": lambda value: value * value,
    "cubed": lambda value: value * value * value,
    "double": lambda value: value * 2,
    "triple": lambda value: value * 3,
    "halve": lambda value: value / 2,
    "reciprocal": lambda value: 1 / value,
    "square_root": _root(2, math.sqrt),
    "cube_root": _root(3, math.cbrt),
    "factorial": _factorial,
    "sine": _tidied(lambda degrees: math.sin(math.radians(degrees))),
    "cosine": _tidied(lambda degrees: math.cos(math.radians(degrees))),
    "tangent": _tidied(_tangent),
    "log": _tidied(math.log10),
    "natural_log": _tidied(math.log),
    "pi": lambda: math.pi,
}
