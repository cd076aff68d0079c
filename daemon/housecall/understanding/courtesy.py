"""Takes out of a sentence what only makes it polite."""

from collections.abc import Sequence
from functools import lru_cache

from housecall.languages.lexicon import lexicon
from housecall.languages.text import tokens

COURTESIES = frozenset({"polite", "request", "address", "hesitation", "idle"})


def without_courtesies(words: Sequence[str]) -> list[str]:
    return [words[at] for at in kept_words(words)]


def kept_words(words: Sequence[str]) -> list[int]:
    """The positions of those that are no courtesy."""
    return [*_kept_words(tuple(words))]


@lru_cache(maxsize=2)  # several steps ask this of one sentence
def _kept_words(words: tuple[str, ...]) -> list[int]:
    phrases = list(lexicon("words").cut(words))
    # 吗 makes a question, unless something else has made the sentence a request.
    is_asked = bool(phrases) and "particle" in phrases[-1][1]
    is_request = is_asked and any("request" in tags or "modal" in tags for _, tags in phrases[:2])
    roles = COURTESIES | {"particle", "modal"} if is_request else COURTESIES
    marks = [roles.isdisjoint(tags) for phrase, tags in phrases for _ in phrase]
    return [at for at, is_kept in enumerate(marks) if is_kept]


def phrase_key(text: str) -> str:
    """The same for two sayings of one phrase. A phrase that is all courtesy, such as "thanks", is its own key."""
    words = tokens(text)
    kept = without_courtesies(words) or words
    is_closed = len(kept) > 1 and "closes" in lexicon("words").tags.get(kept[-1], ())  # 我回来了, 我回来啦
    return "".join(kept[:-1] if is_closed else kept)
