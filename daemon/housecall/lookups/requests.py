"""The sentences that ask for the web or the documents, by the patterns in a language's `lookups.toml`."""

import re
from functools import cache, lru_cache

from housecall.languages.language import load_language
from housecall.languages.text import is_han, tokens

_RUN_OF_MARKS = re.compile(r"(?<=\W{3})\W+(\W)")


class Requests:
    def __init__(self, code: str) -> None:
        self._data = load_language(code).data("lookups")
        self._compiled: dict[str, list[re.Pattern[str]]] = {}

    def query(self, kind: str, text: str) -> str | None:
        """What a sentence of this kind wants looked for, as it was written. None if it is not of this kind."""
        if kind not in self._compiled:
            self._compiled[kind] = [self._compile(pattern) for pattern in self._data["sentences"][kind]]
        plain = _plain(text)
        for pattern in self._compiled[kind]:
            if found := pattern.search(plain):
                return found.groupdict().get("query", plain).strip(" .,!?。，！？") or None
        return None

    def _compile(self, pattern: str) -> re.Pattern[str]:
        words = self._data["words"]
        return re.compile(re.sub(r"(?<!\?P)<(\w+)>", lambda name: f"(?:{words[name[1]]})", pattern), re.IGNORECASE)


@cache
def requests_of(code: str) -> Requests:
    return Requests(code)


@lru_cache(maxsize=1)
def _plain(text: str) -> str:
    """A run of marks is cut short, since the patterns would try every way to share it out."""
    text = _RUN_OF_MARKS.sub(r"\1", " ".join(text.replace("’", "'").split()))
    if text.isascii():
        return text
    text = re.sub(r"(?<=[^\x00-\x7f]) (?=[\u3400-\u9fff])", "", text)
    return "".join(tokens(character)[0] if is_han(character) else character for character in text)
