"""Words as data. A table names a role, a key a value for it, and the text lists the phrases that carry that value.

Keys of the table `word` are roles of their own. A phrase that is listed in several places carries all those tags.
In a phrase, `(a|b)` is a choice and `[a|b]` a choice that may be left out.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from housecall.languages.language import load_language
from housecall.languages.text import singular, split

Tags = Mapping[str, Any]
LANGUAGES = ("en", "zh")
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")


def expand(pattern: str) -> Iterator[str]:
    if (choice := _CHOICE.search(pattern)) is None:
        yield pattern
        return
    for option in choice[1].split("|") if choice[1] is not None else ["", *choice[2].split("|")]:
        yield from expand(pattern[: choice.start()] + option + pattern[choice.end() :])


def entries(code: str, file: str) -> Iterator[tuple[list[str], str, Any]]:
    """Every phrase of a word file as tokens, with its role and value."""
    for table, values in load_language(code).data(file).items():
        for key, listed in values.items():
            role, value = (key, True) if table == "word" else (table, key)
            for pattern in re.split(r"[,\n]", listed.replace("'", "")):
                yield from ((words, role, value) for phrase in expand(pattern) if (words := split(phrase)))


class Lexicon:
    """Tags by phrase. `glue` joins a phrase's tokens: with none, "bed room" and "bedroom" are one."""

    def __init__(self, glue: str, items: Iterable[tuple[list[str], str, Any]] = ()) -> None:
        self.glue = glue
        self.tags: dict[str, dict[str, Any]] = {}
        self.beginnings: set[str] = set()
        for words, role, value in items:
            self.add(words, role, value)

    def add(self, words: list[str], role: str, value: Any) -> None:
        key = self.glue.join(words)
        if key not in self.tags:
            self.tags[key] = {}
            if self.glue:
                self.beginnings.update(self.glue.join(words[:end]) for end in range(1, len(words)))
            else:
                self.beginnings.update(key[:end] for end in range(1, len(key)))
        self.tags[key][role] = value

    def matches(self, words: Sequence[str], start: int, plurals: bool = False) -> list[tuple[int, Tags]]:
        """The phrases that begin at `start`, the shortest first: where each ends, and its tags."""
        found: list[tuple[int, Tags]] = []
        before, end = "", start
        while end < len(words):
            key, end = before + words[end], end + 1
            if key in self.tags:
                found.append((end, self.tags[key]))
            elif plurals and key[-1] == "s" and (tags := self.tags.get(before + singular(words[end - 1]))):
                found.append((end, tags | {"plural": True}))
            if key not in self.beginnings:
                break
            before = key + self.glue
        return found

    def cut(self, words: Sequence[str]) -> Iterator[tuple[list[str], Tags]]:
        """The longest phrases from left to right. A token that is in none has no tags."""
        start = 0
        while start < len(words):
            found = self.matches(words, start)
            end, tags = found[-1] if found else (start + 1, {})
            yield list(words[start:end]), tags
            start = end


@cache
def grammar(code: str) -> Lexicon:
    return Lexicon(" ", entries(code, "words"))


@cache
def nouns() -> Lexicon:
    """The words for devices and rooms in every language, since users mix them in their names."""
    return Lexicon("", (entry for code in LANGUAGES for entry in entries(code, "nouns")))
