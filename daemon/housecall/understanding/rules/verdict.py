"""What the rules made of a sentence, and why."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from housecall.languages.language import phrase
from housecall.understanding.meaning import Context, Decline, Meaning, Pending, Unsure
from housecall.understanding.rules.home.index import Devices, HomeIndex

# The keys of the table `why` in the replies.
Why = Literal[
    "whole", "own_phrase", "again", "about_devices", "halts", "volume", "answer", "repeats", "turned_down",
    "hesitates", "undo", "taken_back", "stop", "thanks", "help", "too_long", "unclear_target", "unclear_effect",
    "guess", "unable", "unknown_room", "unknown_target", "unknown_site", "no_target", "nothing_left", "opposites",
    "unexplained", "names_a_device", "hint", "beyond", "later", "condition", "negation", "musing", "question",
    "hearsay", "past", "no_order", "remark", "elsewhere", "no_device", "person",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Scene:
    """Where, and after what, a sentence was said."""

    index: HomeIndex
    area: str | None
    context: Context
    functions: Container[str] = ()

    @property
    def here(self) -> Devices:
        return self.index.within(self.area)


@dataclass(frozen=True, slots=True)
class Verdict:
    meaning: Meaning
    why: Why
    devices: Devices = 0  # those that the words point at
    veto: str | None = None
    plausible: frozenset[str] = frozenset()  # functions that could be meant, where the rules are unsure
    stated: frozenset[str] = frozenset()  # those of the user's own whose names were said as an order
    is_about_devices: bool = False  # the devices are clear, but not what is wanted of them
    pending: Pending | None = None
    topic: str | None = None  # what it is about, where that is beyond Housecall
    is_in_passing: bool = False  # it leaves "it" meaning what it did
    is_open: bool = False  # an order that nothing built in explains, and so perhaps one for the user's own functions
    unfit: Devices = 0  # the nearest to what was named, where none fits
    detail: str = ""  # for the text of `why`


class Halt(Exception):
    """Ends the reading of a sentence early."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.why)
        self.verdict = verdict


def declined(key: str, why: Why, /, **values: object) -> Verdict:
    return Verdict(Decline(phrase(key, **values)), why, veto=why)


def not_understood(why: Why) -> Verdict:
    return Verdict(Unsure(phrase("miss.sentence")), why, is_open=True)
