"""What a sentence can turn out to mean."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.languages.language import Phrase

if TYPE_CHECKING:  # the rules import this module
    from housecall.understanding.rules.frames.frame import Frame


@dataclass(frozen=True, slots=True)
class Act:
    calls: tuple[Call, ...]
    corrects: bool = False  # "no, I meant the hallway": the last action is to be reversed as well
    remark: Phrase | None = None  # to be said afterwards: the rest of the sentence cannot be done


@dataclass(frozen=True, slots=True)
class Ask:
    """One short question. The reading's context holds what is needed to understand the answer."""

    question: Phrase


@dataclass(frozen=True, slots=True)
class Decline:
    """Certainly nothing is to be done, and no model is to be asked."""

    reason: Phrase


@dataclass(frozen=True, slots=True)
class Answer:
    yes: bool


@dataclass(frozen=True, slots=True)
class Undo: ...


@dataclass(frozen=True, slots=True)
class Cancel: ...


@dataclass(frozen=True, slots=True)
class Chat:
    """Talk that no function can serve."""


@dataclass(frozen=True, slots=True)
class Unsure:
    """It may be a request, but the rules cannot tell which. `miss` is said if no model can either."""

    miss: Phrase


Meaning = Act | Ask | Decline | Answer | Undo | Cancel | Chat | Unsure


@dataclass(frozen=True, slots=True)
class Pending:
    """A sentence that waits for the answer to one question about one of its frames."""

    frames: tuple["Frame", ...]
    position: int
    wants: Literal["target", "effect", "yes"]
    choices: tuple[str, ...] = ()  # ids, in the order in which they were read out
    mention: int = 0  # which of the frame's mentions the choices are for
    revision: int = 0  # of the home: frames do not outlive a change in it


@dataclass(frozen=True, slots=True)
class Context:
    """What the rules need of the turns before, in one conversation."""

    calls: tuple[Call, ...] = ()  # the latest that were run, asked about or held for a yes
    pending: Pending | None = None
    note: object = None  # a `Reader`'s own, for the very next turn
    asked: str | None = None  # the sentence whose calls wait for a yes, to be answered from their results


@dataclass(frozen=True, slots=True)
class Reading:
    meaning: Meaning
    evidence: Evidence
    context: Context  # for the next turn of this conversation
    explanation: tuple[str, ...] = ()  # the parts found, the candidates, and why


class Reader(Protocol):
    """Reads one kind of sentence, such as those about timers, ahead of the rules."""

    def read(self, text: str, area: str | None, context: Context) -> Reading | None:
        """None leaves it to the next. It changes nothing, since it is also asked about half-said sentences."""
