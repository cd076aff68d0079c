import operator
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall.answers.arithmetic import value_of
from housecall.answers.sums import going_on_from, is_plainly_a_sum, sum_in
from housecall.calls.refusal import Refusal
from housecall.languages.lexicon import lexicon

SUMS = """
twelve times fourteen = 168; 2+3*4 = 14; (2+3)×4 = 20; 5-6 = -1; 10 - -3 = 13; -2^2 = -4; 2^3^2 = 512; 12/4 = 3
5² = 25; 0.1 + 0.2 = 0.3; 1,000 x 1.5 = 1500; twenty-five minus five = 20; point five times four = 2; 1¾ + 1 = 2.75
1 1/2 * 2 = 3; two million three hundred thousand and five plus one = 2300006; 1.5 million over three = 500000
three fifty plus ten = 360; fifteen percent of eighty = 12; 20% off $75 = 60; 80 plus 15% = 92
a 15% tip on 62 dollars = 9.3; half a million = 500000; three quarters of one sixth = 1/8
two and a half times four = 10; two dozen plus one = 25; double 21 = 42; what percent of 80 is 20 = 25
20 is what percent of 80 = 25; 20 out of 80 as a percentage = 25; the square root of 144 = 12; cube root of -27 = -3
3 to the 6th power = 729; two to the power of ten = 1024; 5 factorial = 120; add five ten and twenty = 35
subtract 9 from 40 = 31; multiply 6 by 7 and add 3 = 45; add 5 and 3 and divide by 2 = 4; split 120 three ways = 40
the average of 3, 9 and 12 = 8; the difference between 3 and 10 = 7; sine of 30 = 0.5
how many times does 12 go into 600 = 50; the remainder when 521 is divided by 3 = 2; four plus five equals ten = 9
二十五乘以十六等于多少 = 400; 两百的百分之十五 = 30; 三百块打八五折 = 255; 一百五十的两成 = 30; 二的十次方 = 1024
根号十六 = 4; 一万五加一万零五 = 25005; 一亿三千万除以3万 = 13000/3; 九十的三分之一 = 30; 十三和十四之和 = 27
五加三再乘以二 = 16; 六百块四个人分每人多少 = 150; 三十是一百二十的百分之几 = 25; 十二的三倍 = 36; 负五加三点五 = -1.5
八十的一半 = 40; 二的负一次方 = 0.5
"""


@pytest.mark.parametrize("case", SUMS.strip().replace("\n", "; ").split("; "))
def test_values(case):
    text, value = case.split(" = ")
    assert value_of(sum_in(text)) == Fraction(value)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "plus",
        "5 5",
        "(1+2",
        "the cosecant of 30 plus 2",
        "ten plus y",
        "__import__('os')",
        "1e5+1",
        "9" * 60 + "+1",
    ],
)
def test_what_is_not_read_is_not_guessed(text):
    assert sum_in(text) is None


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("12*14", "12 times 14 is 168."),
        ("(1+2)*3", "(1 plus 2) times 3 is 9."),
        ("10/3", "10 divided by 3 is about 3.3333."),
        ("two thirds of 9", "2/3 of 9 is 6."),
        ("2^64", "2 to the power of 64 is 18446744073709551616."),
        ("1 / 30000", "1 divided by 30000 is about 0.0000333."),
        ("is 10 divisible by 3", "No, 10 divided by 3 leaves 1."),
        ("根号二", "2的平方根等于大约1.4142。"),
        ("1/0", "Nothing can be divided by zero."),
        ("0^-1", "Nothing can be divided by zero."),
        ("9^9^9", "That number is too large for me."),
        ("1000000 factorial", "That number is too large for me."),
        ("square root of minus four", "That has no answer in ordinary numbers."),
        ("(" * 200 + "1" + ")" * 200, "I couldn't make a sum of that."),
    ],
)
async def test_replies(call, text, reply):
    assert await call("calculate", expression=text) == reply


@pytest.mark.parametrize(("text", "value"), [("times two", 20), ("half of that", 5), ("再减三", 7), ("minus 4", 6)])
def test_going_on_from_a_result(text, value):
    assert value_of(sum_in(going_on_from("10", text))) == value


@pytest.mark.parametrize("text", ["twenty percent", "7/11", "two and two", "minus five", "add five", "百分之五十"])
def test_what_may_be_something_else(text):
    assert not is_plainly_a_sum(text)


SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
TREES = st.recursive(
    st.integers(0, 999).map(lambda number: (str(number), number)),
    lambda inner: st.tuples(inner, st.sampled_from([*SIGNS]), inner).map(
        lambda one: (f"({one[0][0]}{one[1]}{one[2][0]})", SIGNS[one[1]](one[0][1], one[2][1]))
    ),
    max_leaves=6,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(TREES)
def test_any_formula_has_pythons_value(tree):
    assert value_of(sum_in(tree[0])) == tree[1]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*lexicon("sums").tags, *lexicon("amounts").tags, *"0199()^/-"] + ["7", "0.5"] * 99)))
def test_any_words_give_a_value_or_a_refusal(words):
    if (sum_ := sum_in(" ".join(words))) is not None:
        with suppress(Refusal):
            assert abs(value_of(sum_)) < 10**24
