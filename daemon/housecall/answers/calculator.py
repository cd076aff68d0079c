"""The functions for sums, units and chance. A reply repeats what was asked, so that a mishearing shows."""

import secrets
from collections.abc import Awaitable, Callable
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from housecall.answers.amounts import as_given, written
from housecall.answers.arithmetic import LARGEST, Operation, Sum, value_of
from housecall.answers.conversions import named
from housecall.answers.sums import sum_in
from housecall.answers.units import UNITS, as_meant, converted
from housecall.calls.refusal import Refusal
from housecall.calls.tool import Result
from housecall.languages.language import Language, Phrase, phrase

_MOST_OPERATIONS_REPEATED = 4
Bound = Annotated[int, Field(ge=-(10**9), le=10**9)]


class Calculator:
    def __init__(self, language: Language, country: Callable[[], Awaitable[str]]) -> None:
        self._language, self._country = language, country

    async def calculate(self, expression: str) -> Result:
        """Work out a sum: arithmetic, percentages, powers and roots.

        Args:
            expression: In signs or words, such as (12 + 3) * 14, 15% of 80 or the square root of 2.
        """
        if (sum_ := sum_in(expression)) is None:
            raise Refusal("no_sum")
        value = value_of(sum_)
        text, is_exact = written(value, 4)
        result: object = text if is_exact and isinstance(value, Fraction) else phrase("sum.about", number=text)
        if isinstance(sum_, Operation) and sum_.name == "divisible":
            one, other = map(_spoken, sum_.operands)
            return Result(phrase("sum.not_divisible" if value else "sum.is_divisible", a=one, b=other, left=text))
        if isinstance(sum_, Operation) and sum_.name == "share":
            return Result(
                phrase("sum.share_is", a=_spoken(sum_.operands[0]), b=_spoken(sum_.operands[1]), result=result)
            )
        is_short = 0 < _size(sum_) <= _MOST_OPERATIONS_REPEATED
        return Result(phrase("sum.is" if is_short else "sum.comes_to", sum=_spoken(sum_), result=result))

    async def convert_units(
        self, amount: float, unit: str, to: str | None = None, ingredient: str | None = None
    ) -> Result:
        """Convert a weight, volume, length, area, temperature, speed or length of time.

        Args:
            amount: How many of the unit.
            unit: Such as cups, kg or fahrenheit.
            to: The unit that is wanted.
            ingredient: Such as flour, to go between a volume and a weight.
        """
        given = named(unit, "unit") or ""
        wanted = named(to, "unit") if to else UNITS[given].usual if given in UNITS else None
        if given not in UNITS or wanted not in UNITS:
            raise Refusal("no_unit")
        food = named(ingredient, "ingredient") if ingredient else None
        country = await self._country()
        given, wanted = (
            one if food and one == "ounce" and food not in ("water", "milk") else as_meant(one, other, country)
            for one, other in ((given, wanted), (wanted, given))
        )
        exact = Fraction(amount).limit_denominator(10**9)
        if (value := converted(exact, given, wanted, food)) is None:
            raise Refusal("units_differ", unit=self._name(given), to=self._name(wanted))
        if max(abs(value), abs(exact)) >= LARGEST:
            raise Refusal("too_large")
        is_by_weight = UNITS[given].dimension != UNITS[wanted].dimension
        is_rough = abs(value) >= 100 or UNITS[wanted].dimension == "temperature"
        text, is_exact = written(value, 0 if is_by_weight and is_rough else 1 if is_rough else 2)
        asked, result = self._measure(as_given(exact), given), self._measure(text, wanted)
        asked = phrase("sum.of_food", measure=asked, food=phrase(f"food.{food}")) if is_by_weight and food else asked
        is_sure = is_exact and not is_by_weight
        return Result(phrase("sum.is", sum=asked, result=result if is_sure else phrase("sum.about", number=result)))

    async def get_random(
        self,
        kind: Literal["coin", "die", "number"],
        count: Annotated[int, Field(ge=1, le=20)] = 1,
        lowest: Bound = 1,
        highest: Bound | None = None,
    ) -> Result:
        """Toss a coin, roll a die or pick a number.

        Args:
            kind: Which of those.
            count: How many.
            lowest: The lowest number that may come.
            highest: The highest, or the sides of a die.
        """
        if kind == "coin":
            sides = [phrase(secrets.choice(("chance.heads", "chance.tails"))) for _ in range(count)]
            return Result(phrase("chance.plain", results=sides))
        low, high = sorted((lowest, (6 if kind == "die" else 100) if highest is None else highest))
        numbers = [low + secrets.randbelow(high - low + 1) for _ in range(count)]
        key = "plain" if kind == "number" else "die" if count == 1 else "dice"
        return Result(phrase(f"chance.{key}", results=numbers, total=sum(numbers)))

    def _name(self, unit: str, is_one: bool = False) -> str:
        return self._language.say(phrase(f"unit.{unit}")).split("|")[0 if is_one else -1]

    def _measure(self, number: str, unit: str) -> Phrase:
        key = "sum.on_a_scale" if unit == "gas_mark" else "sum.measure"
        return phrase(key, number=number, unit=self._name(unit, number == "1" or "/" in number))


def _size(sum_: Sum) -> int:
    return 1 + sum(map(_size, sum_.operands)) if isinstance(sum_, Operation) else 0


def _spoken(sum_: Sum, is_a_factor: bool = False) -> object:
    if isinstance(sum_, Fraction):
        return as_given(sum_)
    is_loose = sum_.name in ("plus", "minus", "with_percent", "less_percent")
    parts = [
        _spoken(one, is_a_factor=not is_loose or (at > 0 and sum_.name == "minus"))
        for at, one in enumerate(sum_.operands)
    ]
    spoken = phrase(f"sum.{sum_.name}", all=parts, **dict(zip("ab", parts, strict=False)))
    return phrase("sum.bracketed", sum=spoken) if is_a_factor and is_loose else spoken
