"""Tools of which nothing is known but how they describe themselves, and what they return."""

import json
import re
import textwrap
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from housecall.calls.tool import Result, Tool
from housecall.languages.language import LANGUAGES, load_language, phrase
from housecall.languages.text import is_han, singular, tokens

_LONGEST_SPOKEN = 300
_LONGEST_KEPT = 20_000  # far more than a model is shown


class DescribedTool(Tool):
    cues: tuple[str, ...] = ()  # the user's own words for it, perhaps in another language than its description

    def could_serve(self, text: str) -> bool:
        return not self._terms.isdisjoint(_terms(text))

    def is_named_in(self, text: str) -> bool:
        verb = self.spoken_name.partition(" ")[0]
        return not _terms(" , ".join((verb, *self.cues))).isdisjoint(_terms(text))

    @cached_property
    def _terms(self) -> frozenset[str]:
        return _terms(" , ".join((self.spoken_name, self.description, *self.phrases, *self.cues)))


def result_of(found: object) -> Result:
    """Data for a model, and for when there is none, its start in a form that can be read aloud."""
    data = (found if isinstance(found, str) else json.dumps(found, ensure_ascii=False, default=str))[:_LONGEST_KEPT]
    words = data
    if data.lstrip().startswith(("{", "[")):
        spaced = re.sub(r'(?<=["\]}])[:,]|,(?=")', r"\g<0> ", data)
        words = re.sub(r'[{}\[\]"]', "", spaced).replace("_", " ")
    start = "".join(textwrap.wrap(" ".join(words.split()), _LONGEST_SPOKEN)[:1])
    return Result(start or phrase("tools.nothing"), data if start else None)


@lru_cache(maxsize=8)  # every tool asks about the same sentence
def _terms(text: str) -> frozenset[str]:
    """The stems of the telling words, and for Chinese each pair of characters."""
    terms: set[str] = set()
    for words in (tokens(piece) for piece in re.split(r"[,.;，。；]", text)):
        terms.update(_stem(word) for word in words if word.isalpha() and word not in _common() and not is_han(word))
        terms |= {one + two for one, two in pairwise(words) if is_han(one) and is_han(two)} - _common()
    return frozenset(terms)


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(ing|ed|e)$", "", singular(word))


@cache
def _common() -> frozenset[str]:
    return frozenset(
        word for code in LANGUAGES for word in load_language(code).data("models")["tools"]["common"].split()
    )
