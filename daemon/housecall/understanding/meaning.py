"""What a sentence can turn out to mean."""

from dataclasses import dataclass
from typing import Literal

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.languages.language import Phrase
from housecall.understanding.parser.parse import Parse
from housecall.understanding.slots.command import Command

LONGEST_TEXT = 500  # characters


@dataclass(frozen=True, slots=True)
class Act:
    calls: tuple[Call, ...]
    corrects: bool = False  # "no, I meant the hallway": the last action is to be reversed as well
    remark: Phrase | None = None  # to be said afterwards: the rest of the sentence cannot be done
    reply: str | None = None  # a routine's own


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
class Hesitation:
    """Neither a yes nor a no: an open question is put again."""

    asks_again: bool = False  # "what did you say?", and not "hold on"


@dataclass(frozen=True, slots=True)
class Undo: ...


@dataclass(frozen=True, slots=True)
class Cancel: ...


@dataclass(frozen=True, slots=True)
class Talk:
    """What no function can serve."""


@dataclass(frozen=True, slots=True)
class Unsure:
    """It may be a request, but the parser cannot tell which. `miss` is said if no model can either."""

    miss: Phrase


@dataclass(frozen=True, slots=True)
class StateTest:
    """Whether one device is in the state that these calls of `get_state` ask about."""

    calls: tuple[Call, ...]
    device_ids: frozenset[str]
    is_of_locking: bool


@dataclass(frozen=True, slots=True)
class WeatherTest:
    """With none of `falls`, `below` and `above`, it is for a model to judge."""

    call: Call
    is_now: bool
    falls: str | None = None  # rain or snow
    below: float | None = None
    above: float | None = None


@dataclass(frozen=True, slots=True)
class Conditional:
    """An order that runs if something is so. With no `test`, that is for a model to look up."""

    order: "Reading"
    test: StateTest | WeatherTest | None
    is_denied: bool
    condition: str  # as it was said
    check: str = ""  # "check the parcel", if that came first


Meaning = Act | Ask | Decline | Answer | Hesitation | Undo | Cancel | Talk | Unsure | Conditional
Wanted = Literal["target", "value", "time", "schedule", "automation", "yes", "text"]


@dataclass(frozen=True, slots=True)
class Pending:
    """A sentence that waits for the answer to a question about one of its commands."""

    commands: tuple[Command, ...]
    position: int
    wants: Wanted
    question: Phrase
    choices: tuple[str, ...] = ()  # ids of devices or schedules, in the order in which they were read out
    mention: int = 0  # which of the command's mentions the choices are for
    revision: int = 0  # of the home: commands do not outlive a change in it


@dataclass(frozen=True, slots=True)
class Context:
    """What the resolver needs of the turns before, in one conversation."""

    calls: tuple[Call, ...] = ()  # the latest that were run, asked about or held for a yes
    pending: Pending | None = None
    schedules: tuple[int, ...] = ()  # the ids of those that were just set, changed or told of
    are_new: bool | None = None  # whether those were just made, or just changed; None if only told of
    volume_before: int | None = None
    is_doubtful: bool = False  # `calls` were only a guess, which has had no yes
    language: str | None = None  # of the last sentence, for one that shows none
    asked: str | None = None  # the sentence whose calls wait for a yes, to be answered from their results


@dataclass(frozen=True, slots=True)
class Reading:
    meaning: Meaning
    evidence: Evidence
    context: Context  # for the next turn of this conversation
    explanation: tuple[str, ...] = ()  # the clauses, spans and scores, the candidates, and why
    language: str | None = None  # of the sentence
    why: str = ""  # a key of the table `why`
    parse: Parse | None = None  # none for an exact phrase
    is_whole: bool = True  # no more is plainly to come
