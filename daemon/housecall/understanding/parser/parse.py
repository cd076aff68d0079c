"""What the parser makes of a sentence. A slot is a span of the text, so it can never hold what was not said."""

from dataclasses import dataclass
from enum import StrEnum

from housecall.languages.text import Sentence

NO_INTENT = "none"


class SpeechAct(StrEnum):
    ORDER = "order"
    QUESTION = "question"
    NEGATED = "negated"
    REPORTED = "reported"
    REMARK = "remark"
    DOUBTFUL = "doubtful"  # it may be an order
    CORRECTION = "correction"
    CONDITION = "condition"


class Slot(StrEnum):
    TARGET = "target"
    PLACE = "place"
    EXCEPT = "except"
    VALUE = "value"
    TIME = "time"
    TEXT = "text"


@dataclass(frozen=True, slots=True)
class Span:
    slot: Slot
    start: int  # in tokens
    end: int


@dataclass(frozen=True, slots=True)
class Clause:
    start: int
    end: int
    spans: tuple[Span, ...]
    acts: tuple[tuple[SpeechAct, float], ...]  # with their probabilities, the likeliest first
    intents: tuple[tuple[str, float], ...]  # likewise
    span_score: float = 1  # of the word whose slot is least sure
    strange: tuple[int, ...] = ()  # words outside every span that no request in training had there

    @property
    def act(self) -> SpeechAct:
        return self.acts[0][0]

    @property
    def intent(self) -> str:
        return self.intents[0][0]

    def chance_of(self, *acts: SpeechAct) -> float:
        return sum(probability for act, probability in self.acts if act in acts)

    def spans_of(self, *slots: Slot) -> list[Span]:
        return [span for span in self.spans if span.slot in slots]

    def outside(self, *slots: Slot) -> list[range]:
        """The runs of tokens that are in no span of these slots."""
        edges = [self.start, *(edge for span in self.spans_of(*slots) for edge in (span.start, span.end)), self.end]
        return [range(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


@dataclass(frozen=True, slots=True)
class Parse:
    sentence: Sentence
    clauses: tuple[Clause, ...]
    language: str

    def words(self, part: Span | Clause) -> tuple[str, ...]:
        return self.sentence.words[part.start : part.end]

    def quote(self, part: Span | Clause) -> str:
        return self.sentence.quote(part.start, part.end)
