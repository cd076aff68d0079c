from fractions import Fraction

import pint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall.answers.conversions import Conversion, conversion_in, named
from housecall.answers.units import CUPFULS, UNITS, converted
from housecall.languages.language import LANGUAGES, load_language
from housecall.languages.lexicon import lexicon

IN_PINT = {
    "jin": "500 g", "liang": "jin / 10", "qian": "jin / 100", "li": "500 m", "zhang": "li / 150", "chi": "li / 1500",
    "cun": "li / 15000", "mu": "hectare / 15", "stick": "4 oz", "year": "common_year", "month": "common_year / 12",
    "decade": "10 common_year", "century": "100 common_year", "acre": "43560 ft**2",
}  # fmt: skip


def test_every_size_is_pints():
    registry = pint.UnitRegistry()
    for name, text in IN_PINT.items():
        registry.define(f"our_{name} = {text.replace('jin', 'our_jin').replace('li /', 'our_li /')}")

    def unit(name):
        if name in IN_PINT:
            return f"our_{name}"
        power = {"square": "**2", "cubic": "**3"}.get(name.partition("_")[0])
        return name.partition("_")[2] + power if power else name.replace("_per_", "/")

    for name in UNITS.keys() - {"gas_mark"}:
        first = next(one for one, own in UNITS.items() if own.dimension == UNITS[name].dimension)
        expected = registry.Quantity(7, unit(name)).to(unit(first)).magnitude
        assert float(converted(Fraction(7), name, first)) == pytest.approx(expected, rel=1e-9), name


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_unit_can_be_said_and_told(code):
    replies = load_language(code).replies
    assert all(f"unit.{name}" in replies and named(name, "unit") == name for name in UNITS)
    assert all(f"food.{name}" in replies and named(name, "ingredient") == name for name in CUPFULS)
    assert all(UNITS[one.usual].dimension == one.dimension for one in UNITS.values())


CONVERSIONS = """
how many tablespoons in half a cup = 1/2 cup tablespoon; three fifty fahrenheit in celsius = 350 fahrenheit celsius
70 degrees in celsius = 70 fahrenheit celsius; minus ten °C to F = -10 celsius fahrenheit
-40 C in F = -40 celsius fahrenheit; convert inches to cm = 1 inch centimetre
how many ounces per pound = 1 pound ounce; a cup and a half in ml = 3/2 cup millilitre
five foot ten in cm = 70 inch centimetre; 2 pounds 4 ounces in grams = 36 ounce gram
one metre eighty in feet = 1.8 metre foot; three quarters of a cup in tablespoons = 3/4 cup tablespoon
60 miles per hour in km/h = 60 mile_per_hour kilometre_per_hour; gas mark four in celsius = 4 gas_mark celsius
two and a half hours is how many minutes = 5/2 hour minute; how many grams in a cup of flour = 1 cup gram flour
how many ml in two cups of quinoa = 2 cup millilitre; 三斤是多少克 = 3 jin gram; 二两是多少克 = 2 liang gram
两斤是几两 = 2 jin liang; 两两等于多少克 = 2 liang gram; 十两是几斤 = 10 liang jin; 一斤半是多少克 = 3/2 jin gram
三斤二两是多少克 = 32 liang gram; 半斤是多少克 = 1/2 jin gram; 五千克是多少斤 = 5 kilogram jin
一万两千米是多少公里 = 12000 metre kilometre; 十二斤是多少公斤 = 12 jin kilogram; 一米七五是多少英尺 = 1.75 metre foot
华氏七十度是多少度 = 70 fahrenheit celsius; 三十摄氏度是华氏多少度 = 30 celsius fahrenheit
一杯面粉有多少克 = 1 cup gram flour; 零下十度是多少华氏度 = -10 celsius fahrenheit
一万秒等于几个小时 = 10000 second hour; 五百克换成两 = 500 gram liang
"""


@pytest.mark.parametrize("case", CONVERSIONS.strip().replace("\n", "; ").split("; "))
def test_reading(case):
    text, expected = case.split(" = ")
    amount, *names = expected.split()
    assert conversion_in(text) == Conversion(Fraction(amount), *names)


@pytest.mark.parametrize("text", ["troy ounces in a kilo", "70 degrees", "5 dollars in pounds", "2 feet 3 cups in cm"])
def test_what_is_not_read_is_not_guessed(text):
    assert conversion_in(text) is None


@pytest.mark.parametrize(
    ("arguments", "reply"),
    [
        ((0.5, "cups", "tbsp"), "0.5 cups is 8 tablespoons."),
        ((350, "F", "C"), "350 degrees Fahrenheit is about 176.7 degrees Celsius."),
        ((1, "inch"), "1 inch is 2.54 centimetres."),
        ((1, "cup", "oz"), "1 cup is 8 US fluid ounces."),
        ((1, "pint", "ml"), "1 imperial pint is about 568.3 millilitres."),
        ((2, "cups", "grams", "flour"), "2 cups of flour is about 250 grams."),
        ((4, "gas mark", "fahrenheit"), "Gas mark 4 is 350 degrees Fahrenheit."),
        ((3, "斤", "克"), "3斤等于1500克。"),
        ((1, "cup", "grams"), "That depends on the ingredient, so name a common one, as in a cup of flour."),
        ((1, "mile", "kg"), "I can't convert miles to kilograms, as they measure different things."),
        ((-300, "celsius"), "That is colder than absolute zero."),
        ((1e300, "miles"), "That number is too large for me."),
        ((1, "smoot"), "I don't know that unit."),
    ],
)
async def test_replies(call, arguments, reply):
    assert (
        await call("convert_units", **dict(zip(("amount", "unit", "to", "ingredient"), arguments, strict=False)))
        == reply
    )


async def test_a_pint_is_the_homes_own(call):
    assert "473.2" in await call("convert_units", home_zone="America/Chicago", amount=1, unit="pint")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([*lexicon("units").tags] + ["7", "half", "a", "degrees", "两", "半", "0"] * 30), max_size=7
    )
)
def test_any_words_give_known_units_or_nothing(words):
    found = conversion_in(" ".join(words))
    assert found is None or {found.unit, found.to or found.unit} <= UNITS.keys()


async def test_chance_gives_every_outcome_and_no_other(call):
    assert {await call("get_random", kind="coin") for _ in range(40)} == {"Heads.", "Tails."}
    assert {await call("get_random", kind="die", highest=3) for _ in range(60)} == {f"I rolled {n}." for n in (1, 2, 3)}
    assert await call("get_random", kind="die", count=2, highest=1) == "I rolled 1 and 1, which makes 2."
