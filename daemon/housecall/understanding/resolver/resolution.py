"""What the resolver made of a sentence, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from housecall.calls.call import Call
from housecall.functions.catalog import Catalog
from housecall.languages.language import Phrase, phrase
from housecall.store.automations import Automation
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.home.terms import Devices
from housecall.understanding.meaning import (
    Act,
    Context,
    Decline,
    Meaning,
    Pending,
    StateTest,
    Talk,
    Unsure,
    Wanted,
    WeatherTest,
)

# The keys of the table `why` in the replies.
Why = Literal[
    "whole", "own_phrase", "routine", "learned", "halts", "ringing", "answer", "repeats", "turned_down",
    "hesitates", "undo", "taken_back", "stop", "thanks", "help", "too_long", "unclear_target", "unclear_value",
    "unclear_time", "guess", "unbacked", "unexplained", "unable", "unknown_room", "unknown_target", "unknown_site",
    "no_target", "nothing_left", "opposites", "low_score", "names_a_device", "beyond", "later", "condition",
    "negation", "question", "hearsay", "remark", "no_device", "emergency", "own_function",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class ParseContext:
    """Where, and after what, a sentence was said."""

    index: HomeIndex
    catalog: Catalog
    area: str | None
    context: Context
    is_sounding: bool = False  # something rings there, or the assistant was speaking there
    automations: Mapping[int, Automation] = field(default_factory=dict)
    speaker_rooms: tuple[str, ...] = ()

    @property
    def here(self) -> Devices:
        return self.index.within(self.area)


@dataclass(frozen=True, slots=True)
class Condition:
    test: StateTest | WeatherTest | None
    is_denied: bool
    said: str
    check: str


@dataclass(frozen=True, slots=True)
class Resolution:
    meaning: Meaning
    why: Why
    devices: Devices = 0  # those that the words point at
    veto: str | None = None
    is_doubtful: bool = False  # its calls need a yes
    plausible: frozenset[str] = frozenset()  # functions that could be meant, where the parser is unsure
    stated: frozenset[str] = frozenset()  # those of the user's own whose names were said as an order
    pending: Pending | None = None
    condition: Condition | None = None
    unfit: Devices = 0  # the nearest to what was named, where none fits
    schedules: tuple[int, ...] = ()  # those that it tells of
    detail: str = ""  # for the text of `why`


@dataclass(slots=True)
class Resolved:
    """What one command comes to."""

    calls: list[Call] = field(default_factory=list)
    devices: Devices = 0
    remarks: list[Phrase] = field(default_factory=list)
    doubt: Why | None = None
    corrects: bool = False
    schedules: tuple[int, ...] = ()


class Unresolved(Exception):
    """Ends the resolving of a sentence early."""

    def __init__(self, resolution: Resolution) -> None:
        super().__init__(resolution.why)
        self.resolution = resolution


class Question(Exception):
    """Something has to be asked before a command can be resolved."""

    def __init__(self, question: Phrase, wants: Wanted, choices: tuple[str, ...] = (), mention: int = 0) -> None:
        super().__init__(question.key)
        self.question, self.wants, self.choices, self.mention = question, wants, choices, mention


def understood(call: Call) -> Resolution:
    return Resolution(Act((call,)), "whole")


def declined(key: str, why: Why, /, **values: object) -> Resolution:
    return Resolution(Decline(phrase(key, **values)), why, veto=why)


def not_understood(why: Why, veto: str | None = None) -> Resolution:
    return Resolution(Unsure(phrase("miss.sentence")), why, veto=veto)


def talk(why: Why) -> Resolution:
    return Resolution(Talk(), why, veto=None if why == "no_device" else why)
