import pytest

from housecall.languages.language import load_language
from housecall.languages.numbers import Numbers
from housecall.languages.text import tokens

NUMBERS = {code: Numbers(load_language(code)) for code in ("en", "zh")}
ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
ONES = [*ONES.split(), "seventeen", "eighteen", "nineteen"]
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
DIGITS = "零一二三四五六七八九"


def in_english(number):
    for scale, word in ((1000, "thousand"), (100, "hundred")):
        if number >= scale:
            rest = number % scale
            return f"{ONES[number // scale]} {word}" + (f"{' and' * (rest < 100)} {in_english(rest)}" if rest else "")
    return ONES[number] if number < 20 else TENS[number // 10] + (f"-{ONES[number % 10]}" if number % 10 else "")


def in_chinese(number):
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    text = "".join(DIGITS[int(digit)] + place if digit != "0" else "零" for digit, place in places)
    text = text.strip("零").replace("零零", "零") or "零"
    return text.removeprefix("一") if 10 <= number < 20 else text


def read(code, text):
    words = tokens(text)
    value, end = NUMBERS[code].read(words, 0)
    assert end == len(words), text
    return value


def test_every_number_reads_back():
    for number in range(10_000):
        assert read("en", in_english(number)) == read("zh", in_chinese(number)) == read("en", f"{number:,}") == number


def test_every_tenth_reads_back():
    for whole in range(200):
        for tenth in range(10):
            number = float(f"{whole}.{tenth}")
            assert read("en", f"{in_english(whole)} point {ONES[tenth]}") == number
            assert read("zh", f"{in_chinese(whole)}点{DIGITS[tenth]}") == number


@pytest.mark.parametrize(
    ("code", "text", "number"),
    [
        ("en", "twenty seven hundred", 2700),
        ("en", "minus five", -5),
        ("en", "-5", -5),
        ("en", "21½", 21.5),
        ("zh", "两千七", 2700),
        ("zh", "一百五", 150),
        ("zh", "零下三", -3),
        ("zh", "２２.５", 22.5),
    ],
)
def test_other_ways_to_say_a_number(code, text, number):
    assert read(code, text) == number


def test_two_numbers_stay_two():
    assert NUMBERS["en"].read(tokens("forty sixty"), 0) == (40, 1)
    assert NUMBERS["en"].read(tokens("one hundred and red"), 0) == (100, 2)
