"""Sentences as tokens with their numbers in digits, and the patterns of `schedules.toml` that match them.

In a pattern, `(a|b)` is a choice, `[a|b]` one that may be left out, and `*` or `+` after either repeats it a few
times. `<name>` stands for another entry, and `{name}` also keeps what it matched. Between backticks is a regular
expression, for which each token ends in a space. A table of keys can stand as an entry too, and tells which was said.
"""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count
from typing import Any

from housecall.languages.language import Language
from housecall.languages.numbers import numbers_of, tidy
from housecall.languages.text import Sentence, sentence_of, split

_NOTATION = re.compile(r"(`[^`]*`|<\w+>|\{\w+\}|[()\[\]|*+,\n])")
_AS_REGEX = {"(": "(?:", "[": "(?:", "]": "|)", ",": "|", "\n": "|", ")": ")", "|": "|", "*": "{0,8}", "+": "{1,8}"}
TokenRange = tuple[int, int]  # of tokens


@dataclass(frozen=True)
class SentenceInDigits(Sentence):
    """With its numbers in digits."""

    @cached_property
    def folded(self) -> str:
        return "".join(f"{word} " for word in self.words)

    @cached_property
    def offsets(self) -> list[int]:
        return [0, *accumulate(len(word) + 1 for word in self.words)]


@dataclass(frozen=True, slots=True)
class PatternMatch:
    sentence: SentenceInDigits
    span: TokenRange
    groups: dict[str, TokenRange]

    def __getitem__(self, name: str) -> str:
        """The tokens that `{name}` matched, or nothing."""
        start, end = self.groups.get(name, (0, 0))
        return " ".join(self.sentence.words[start:end])

    def quote(self, name: str) -> str:
        return self.sentence.quote(*self.groups.get(name, (0, 0)))


class Patterns:
    """The file is read, and each pattern compiled, on first use."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._compiled: dict[tuple[str, str | None], re.Pattern[str]] = {}

    @property
    def options(self) -> dict[str, Any]:
        return self._data["options"]

    @cached_property
    def _data(self) -> dict[str, dict[str, Any]]:
        return self._language.data("schedules")

    @cached_property
    def _entries(self) -> dict[str, str]:
        tables = (table for name, table in self._data.items() if name not in ("options", "hints", "keyed"))
        keyed = {name: "\n".join(table.values()) for name, table in self._data["keyed"].items()}
        return {name: text for table in tables for name, text in table.items()} | keyed

    async def warm_up(self) -> None:
        """One at a time, so that a turn never waits for long."""
        for name in self._data["times"]:
            self._regex(name)
            await asyncio.sleep(0.02)

    def hints(self, name: str, text: str) -> bool:
        """A quick look, before anything is compiled or divided into words."""
        hint = self._data["hints"].get(name)
        return bool(hint and re.search(hint, text.lower()))

    def sentence(self, text: str) -> SentenceInDigits:
        plain = sentence_of(text)
        counted = list(self._with_digits(list(plain.words)))
        places = tuple((plain.places[start][0], plain.places[end - 1][1]) for _, start, end in counted)
        return SentenceInDigits(text, tuple(word for word, _, _ in counted), places)

    def at(self, name: str, sentence: SentenceInDigits, start: int) -> PatternMatch | None:
        return _found(sentence, self._regex(name).match(sentence.folded, sentence.offsets[start]))

    def whole(self, name: str, sentence: SentenceInDigits) -> PatternMatch | None:
        return _found(sentence, self._regex(name).fullmatch(sentence.folded))

    def within(self, name: str, sentence: SentenceInDigits) -> list[PatternMatch]:
        found = (_found(sentence, match) for match in self._regex(name).finditer(sentence.folded) if match[0])
        return [one for one in found if one]

    def key(self, table: str, found: PatternMatch) -> str | None:
        """Which key of the table `{table}` matched."""
        said = f"{found[table]} "
        return next((key for key in self._data["keyed"][table] if self._regex(table, key).fullmatch(said)), None)

    def _regex(self, name: str, key: str | None = None) -> re.Pattern[str]:
        if (name, key) not in self._compiled:
            pattern = self._data["keyed"][name][key] if key else self._entries[name]
            self._compiled[name, key] = re.compile(f"(?<![^ ])(?:{self._translated(pattern, count())})")
        return self._compiled[name, key]

    def _translated(self, pattern: str, serials: Iterator[int] | None) -> str:
        """With no `serials`, nothing is kept."""
        parts = []
        for part in _NOTATION.split(pattern.strip()):
            if part.startswith("`"):
                parts.append(f"(?:{part[1:-1]})")
            elif part.startswith("{") and serials:  # a name may be used twice, which `re` does not allow
                parts.append(f"(?P<{part[1:-1]}__{next(serials)}>{self._translated(self._entries[part[1:-1]], None)})")
            elif part.startswith(("<", "{")):
                parts.append(f"(?:{self._translated(self._entries[part[1:-1]], serials)})")
            else:
                words = self._with_digits(split(part.replace("'", "")))
                parts.append(_AS_REGEX.get(part) or "".join(f"{word} " for word, _, _ in words))
        return "".join(parts)

    def _with_digits(self, words: list[str]) -> Iterator[tuple[str, int, int]]:
        numbers, at = numbers_of(self._language.code), 0
        while at < len(words):
            # A point may be a decimal one or mean o'clock, and 周三十点 is Wednesday at ten.
            reach = 1 if at and words[at - 1] in self.options["one_digit_after"] else 8
            ahead = words[at : at + reach]
            ahead = ahead[: next((n for n, word in enumerate(ahead) if word in self.options["points"]), reach)]
            number = numbers.read(ahead, 0) if ahead and not ahead[0][0].isdigit() else None
            word, length = (str(tidy(number[0])), number[1]) if number and number[0] >= 0 else (words[at], 1)
            yield word, at, at + length
            at += length


def _found(sentence: SentenceInDigits, match: re.Match[str] | None) -> PatternMatch | None:
    if match is None:
        return None

    def span(group: str | int) -> TokenRange:
        return sentence.offsets.index(match.start(group)), sentence.offsets.index(match.end(group))

    groups = {name.rpartition("__")[0]: span(name) for name, text in match.groupdict().items() if text}
    return PatternMatch(sentence, span(0), groups)
