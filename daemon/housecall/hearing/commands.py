"""What hearing needs to know of the sentences that a home can do. It imports nothing of the extra `voice`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from typing import Protocol

from housecall.languages.language import LANGUAGES, load_language
from housecall.languages.text import singular, tokens

UNKNOWN_WORD = "[unk]"  # in a transcript, for one that the recogniser lacks


class Sense(StrEnum):
    CHANGES = auto()  # a sure command
    REDUNDANT = auto()  # a sure command, but the house is so already
    READS = auto()  # a sure question, whose answer changes nothing
    YES = auto()
    HOLDS_BACK = auto()  # a no, a stop, a "don't" or a condition: it is never mended into a command
    OTHER = auto()  # talk, or what was not understood


@dataclass(frozen=True, slots=True)
class Candidate:
    """A sentence that may have been said."""

    text: str
    sense: Sense = Sense.OTHER
    effect: tuple[str, ...] = ()  # one for each device or tool; the same for commands that do the same
    is_narrow: bool = False  # it is about one device at most
    has_a_name: bool = False  # of a device or a room, whether or not the home has it
    has_an_unknown_name: bool = False
    is_odd: bool = False  # the parser has doubts of its own, or left a strange word aside

    @property
    def is_a_command(self) -> bool:
        return self.sense in (Sense.CHANGES, Sense.REDUNDANT, Sense.READS)


class Commands(Protocol):
    """Neither method changes anything."""

    def read(self, text: str) -> Candidate: ...

    def near(self, transcripts: Sequence[str]) -> Mapping[str, bool]:
        """These and the sentences that sound like them, each with whether it is a usual wording; none if too long."""


def gist_of(text: str) -> tuple[str, ...]:
    """Its words, but for plurals, courtesies and the small ones that are the first to be lost."""
    return tuple(singular(word) for word in tokens(text) if word not in _small_words())


@cache
def _small_words() -> frozenset[str]:
    return frozenset(word for code in LANGUAGES for word in tokens(load_language(code).data("commands")["small"]))
