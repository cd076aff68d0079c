"""Words as data. A table names a role, a key a value for it, and the text lists the phrases that carry that value.

Keys of the table `word` are roles of their own. A phrase that is listed in several places carries all those tags.
In a phrase, `(a|b)` is a choice and `[a|b]` a choice that may be left out.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from housecall.languages.language import LANGUAGES, load_language
from housecall.languages.text import singular, split

Tags = Mapping[str, Any]
LexiconEntry = tuple[list[str], str, Any]  # a phrase as tokens, with its role and value
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")


def expand(pattern: str) -> list[str]:
    if (choice := _CHOICE.search(pattern)) is None:
        return [pattern]
    before, after = pattern[: choice.start()], pattern[choice.end() :]
    options = choice[1].split("|") if choice[1] is not None else ["", *choice[2].split("|")]
    if _CHOICE.search(before + after) is None:
        return [before + option + after for option in options]
    return [phrase for option in options for phrase in expand(before + option + after)]


def entries(code: str, file: str) -> list[LexiconEntry]:
    """Every phrase of a word file."""
    found: list[LexiconEntry] = []
    for table, values in load_language(code).data(file).items():
        for key, listed in values.items():
            role, value = (key, True) if table == "word" else (table, key)
            patterns = listed.replace("'", "").replace("\n", ",").split(",")
            found += [(words, role, value) for one in patterns for phrase in expand(one) if (words := split(phrase))]
    return found


class Lexicon:
    """Tags by phrase. `glue` joins a phrase's tokens: with none, "bed room" and "bedroom" are one."""

    def __init__(self, glue: str, items: Iterable[LexiconEntry] = ()) -> None:
        self.glue = glue
        self.tags: dict[str, dict[str, Any]] = {}
        self.beginnings: set[str] = set()
        for words, role, value in items:
            self.add(words, role, value)

    def add(self, words: list[str], role: str, value: Any) -> None:
        key = self.glue.join(words)
        if key in self.tags:
            self.tags[key][role] = value
            return
        self.tags[key] = {role: value}
        while key := key.rpartition(self.glue)[0] if self.glue else key[:-1]:
            if key in self.beginnings:  # and so are the shorter ones
                break
            self.beginnings.add(key)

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
            may_begin_one = words[start] in self.tags or words[start] in self.beginnings
            found = self.matches(words, start) if may_begin_one else None
            end, tags = found[-1] if found else (start + 1, {})
            yield list(words[start:end]), tags
            start = end


@cache
def lexicon(file: str) -> Lexicon:
    """One word file of every language together, since either may be spoken at any time."""
    return Lexicon(" ", (entry for code in LANGUAGES for entry in entries(code, file)))


@cache
def noun_entries() -> list[LexiconEntry]:
    """The words for devices and rooms in every language, since users mix them in their names."""
    return [entry for code in LANGUAGES for entry in entries(code, "nouns")]


@cache
def nouns() -> Lexicon:
    return Lexicon("", noun_entries())
