"""Numbers in digits or words, read from a language's `numbers.toml`."""

import math
import re
from collections.abc import Sequence
from functools import cache

from housecall.languages.language import LANGUAGES, Language, load_language
from housecall.languages.text import split

_NUMERAL = re.compile(r"\d{1,12}(\.\d{1,12})?|\.\d{1,12}")
_FRACTION = re.compile(r"(\d{1,3})/([1-9]\d{0,2})")


class Numbers:
    def __init__(self, language: Language) -> None:
        data = language.data("numbers")
        self._small: dict[str, int] = data["small"]
        self._scales: dict[str, int] = data["scales"]
        self._digits = {word: value for word, value in self._small.items() if value < 10} | data["decimal_digits"]
        self._point, self._link, self._minus = (
            data["point"],
            data["link"],
            [split(word) or [word] for word in data["minus"]],
        )
        self._last_digit_takes_next_scale: bool = data["last_digit_takes_next_scale"]
        self._first_words = {*self._small, *self._scales, *(minus[0] for minus in self._minus)}

    def read(self, words: Sequence[str], start: int) -> tuple[float, int] | None:
        """The longest number that begins at `start`, and where it ends."""
        if words[start].isalpha() and words[start] not in self._first_words:
            return None
        for minus in self._minus:
            if words[start] == minus[0] and list(words[start : start + len(minus)]) == minus:
                found = self._unsigned(words, start + len(minus))
                return found and (-found[0], found[1])
        return self._unsigned(words, start)

    def _unsigned(self, words: Sequence[str], start: int) -> tuple[float, int] | None:
        if start >= len(words):
            return None
        if fraction := _FRACTION.fullmatch(words[start]):
            return int(fraction[1]) / int(fraction[2]), start + 1
        whole, end = (float(words[start]), start + 1) if _NUMERAL.fullmatch(words[start]) else self._whole(words, start)
        if end == start:
            return None
        decimals = ""
        if end < len(words) and words[end] in self._point:
            for word in words[end + 1 : end + 7]:
                if word not in self._digits and not (word.isdecimal() and len(word) == 1):
                    break
                decimals += str(self._digits.get(word, word))
        return (float(f"{int(whole)}.{decimals}"), end + 1 + len(decimals)) if decimals else (whole, end)

    def _whole(self, words: Sequence[str], start: int) -> tuple[float, int]:
        total, scale, end = 0, math.inf, start
        group: int | None = None
        skipped_a_place = False
        for at in range(start, min(len(words), start + 16)):
            word = words[at]
            if (value := self._small.get(word)) is not None:
                if group == 0 and total:
                    skipped_a_place = True
                elif group is not None and not (group >= 20 and group % 10 == 0 and 0 < value < 10):
                    break
                group = (group or 0) + value
            elif (times := self._scales.get(word)) and times != scale:
                total = (total + (group or 0)) * times if times > scale else total + (group or 1) * times
                scale, group = times, None
            elif word in self._link and total and group is None:
                continue
            else:
                break
            end = at + 1
        if self._last_digit_takes_next_scale and group and total and not skipped_a_place:
            group *= int(scale) // 10  # 两千七 is 2700
        return total + (group or 0), end


@cache
def numbers_of(code: str) -> Numbers:
    return Numbers(load_language(code))


def number_at(words: Sequence[str], start: int) -> tuple[float, int] | None:
    """In any language."""
    for code in LANGUAGES:
        if found := numbers_of(code).read(words, start):
            return found
    return None


def tidy(number: float) -> float:
    """A whole number as an int, so that it is written without a point."""
    return int(number) if float(number).is_integer() else round(number, 3)


def with_values(words: Sequence[str]) -> list[str | float]:
    """Each number as its value, however it was written."""
    found: list[str | float] = []
    at = 0
    while at < len(words):
        word, at = number_at(words, at) or (words[at], at + 1)
        found.append(word)
    return found


def numbers_in(words: Sequence[str]) -> list[float]:
    return [float(one) for one in with_values(words) if not isinstance(one, str)]
