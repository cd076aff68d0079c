"""What Vosk makes of a list of sentences: a bigram model, which favours the words that the list has most of."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

_BACKOFF = 0.5  # the share that each word leaves for any word to follow it
_WEIGHT = 0.9  # of the grammar, in the score of an alternative
_EDGE = ""  # before the first word and after the last


class VoskGrammar:
    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self._pairs = Counter(pair for words in sentences for pair in pairwise([_EDGE, *words, _EDGE]))
        self._words = Counter(word for _, word in self._pairs.elements())

    def cost(self, words: Sequence[str]) -> float:
        """In nats: what the grammar takes off the score of one of its sentences, whatever the sound."""
        return -_WEIGHT * sum(math.log(self._chance(*pair)) for pair in pairwise([_EDGE, *words, _EDGE]))

    def _chance(self, before: str, word: str) -> float:
        anywhere = (1 - _BACKOFF) * self._words[word] / self._words.total()
        if before == _EDGE:
            return anywhere
        return max((1 - _BACKOFF) * self._pairs[before, word] / self._words[before], _BACKOFF * anywhere)
