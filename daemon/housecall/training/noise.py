"""What recognisers and hurried people do to a sentence."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from housecall.languages.language import Language
from housecall.languages.lexicon import entries
from housecall.languages.text import spelled
from housecall.training.examples import MarkedText, WrittenClause
from housecall.understanding.parser.parse import NO_INTENT, SpeechAct

_MARKS = re.compile(r"(?<!\d)[,.:]|[,.:](?!\d)|[!?;，。！？；：、…~\"“”]")
_STOPS = ".!?。！？"


class Noise:
    def __init__(self, language: Language, rng: random.Random) -> None:
        self._rng = rng
        data = language.data("training")
        self._heard_as: dict[str, list[str]] = defaultdict(list)
        for words, role, meant in entries(language.code, "sounds"):
            if role == "meant":
                self._heard_as[meant].append(spelled(words))
        self._mishearable = _any_word(self._heard_as)
        self._droppable = _any_word(data["droppable"])
        self._operating = _any_word(data["operating"])
        self._asking = _any_word(data["asking"])

    def applied(self, clauses: Sequence[WrittenClause]) -> list[WrittenClause]:
        roll, last = self._rng.random, clauses[-1]
        noisy = [self._reworded(clause) if clause.label.intent != NO_INTENT else clause for clause in clauses]
        if roll() < 0.05:
            noisy = [_changed(clause, re.compile("['’]"), "") for clause in noisy]
        if roll() < 0.5:
            return [_changed(clause, _MARKS, " ") for clause in noisy]
        if roll() < 0.04:
            noisy = [_changed(clause, re.compile(r"(?<=\w) "), self._rng.choice([", ", ". "])) for clause in noisy]
        if not last.text.rstrip().endswith(tuple(_STOPS)) and roll() < 0.7:
            asks = last.label.act is SpeechAct.QUESTION or self._asking.search(last.text)
            stop = "?" if asks and roll() < 0.8 else self._rng.choice("...!")
            noisy[-1] = replace(noisy[-1], pieces=[*noisy[-1].pieces, MarkedText(stop)])
        return noisy

    def _reworded(self, clause: WrittenClause) -> WrittenClause:
        roll = self._rng.random()
        if roll < 0.08:
            return _changed(clause, self._droppable, "")
        # With no such word left to show that it is an order, "make a copy" would be learned as one for coffee.
        if roll < 0.13 and (heard := self._misheard(clause)) and self._operating.search(heard.text.lower()):
            return heard
        return clause

    def _misheard(self, clause: WrittenClause) -> WrittenClause | None:
        pieces = list(clause.pieces)
        found = [(at, word) for at, piece in enumerate(pieces) for word in self._mishearable.finditer(piece.text)]
        if not found:
            return None
        at, word = self._rng.choice(found)
        heard = self._rng.choice(self._heard_as[word[0]])
        pieces[at] = replace(pieces[at], text=word.string[: word.start()] + heard + word.string[word.end() :])
        return replace(clause, pieces=pieces)


def _any_word(words: Sequence[str] | dict[str, list[str]]) -> re.Pattern[str]:
    listed = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(rf"(?<![A-Za-z'])(?:{listed})(?![A-Za-z'])")


def _changed(clause: WrittenClause, pattern: re.Pattern[str], new: str) -> WrittenClause:
    return replace(clause, pieces=[replace(piece, text=pattern.sub(new, piece.text)) for piece in clause.pieces])
