"""The tagged pieces of a sentence."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, Self

from housecall.languages.lexicon import Tags
from housecall.languages.text import spelled

# Roles by what they do in a command.
PLACES = frozenset({"place", "room"})
HEADS = frozenset({"name", "thing"})
NOMINAL = PLACES | HEADS | {"word", "modifier"}
POINTING = NOMINAL | {"pronoun", "here", "home", "all", "plural", "other", "one", "ordinal"}
EFFECTS = frozenset(
    {
        "action",
        "step",
        "more",
        "trait",
        "amount",
        "size",
        "color",
        "white",
        "mode",
        "side",
        "option",
        "site",
        "complaint",
    }
)
DECISIVE = EFFECTS - {"trait", "size"}  # enough on their own to say what is to happen
IDLE = frozenset({"filler", "polite", "address"})


@dataclass(frozen=True, slots=True)
class Amount:
    value: float
    unit: str | None = None  # as in the word table `unit`; or "level" for a word such as "half", or "full"
    relation: str | None = None  # to, by or at


BY_HALF = Amount(50, "level", "by")


class Part(frozenset[str]):
    """Some words, and the set of their roles. Being a set keeps the hundreds of tests in a reading out of Python."""

    __slots__ = ("get", "tags", "text", "words")
    words: tuple[str, ...]
    text: str
    tags: Tags
    get: Callable[[str], Any]  # a role's value, or None

    def __new__(cls, words: tuple[str, ...], tags: Tags) -> Self:
        part = frozenset.__new__(cls, tags)
        part.words, part.tags, part.get = words, tags, tags.get
        part.text = words[0] if len(words) == 1 else spelled(words)
        return part

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and self.words == other.words and self.tags == other.tags

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = frozenset.__hash__

    def any(self, roles: Iterable[str]) -> bool:
        return not self.isdisjoint(roles)

    def only(self, roles: Collection[str]) -> "Part":
        if self.issubset(roles):
            return self
        return Part(self.words, {role: value for role, value in self.tags.items() if role in roles})

    def without(self, *roles: str) -> "Part":
        if self and self.isdisjoint(roles):
            return self
        tags = {role: value for role, value in self.tags.items() if role not in roles}
        return Part(self.words, tags or {"unknown": True})

    def retagged(self, **tags: Any) -> "Part":
        return Part(self.words, tags)

    def __repr__(self) -> str:
        return f"Part({self.words}, {self.tags})"


NOTHING = Part((), {})  # what stands before the first part and after the last


def implicit(**tags: Any) -> Part:
    """A part that was meant, though not said."""
    return Part((), tags)


def at(parts: list[Part], position: int) -> Part:
    return parts[position] if 0 <= position < len(parts) else NOTHING


def beside(parts: list[Part], position: int, direction: int, skipping: Iterable[str] = ("filler", "polite")) -> Part:
    """The nearest part before (-1) or after (1) a position, passing over a few that do not count."""
    for distance in (1, 2, 3, 4):
        part = at(parts, position + direction * distance)
        if part.isdisjoint(skipping) or part.any(NOMINAL):
            return part
    return NOTHING


def around(parts: list[Part], position: int, reach: int = 8) -> list[Part]:
    """The other parts within reach. Looking no further keeps the work in step with a sentence's length."""
    return [*parts[max(position - reach, 0) : position], *parts[position + 1 : position + reach + 1]]


def has(parts: Iterable[Part], *roles: str) -> bool:
    return not roles_of(parts).isdisjoint(roles)


def roles_of(parts: Iterable[Part]) -> frozenset[str]:
    return NOTHING.union(*parts)


def values(parts: Iterable[Part], role: str) -> list[Any]:
    return [part.get(role) for part in parts if role in part]


def text_of(parts: Iterable[Part]) -> str:
    return spelled([word for part in parts for word in part.words])


def is_idle(part: Part) -> bool:
    """Whether a sentence would mean the same without it."""
    return not part.isdisjoint(IDLE) and part.isdisjoint(EFFECTS) and part.isdisjoint(POINTING)
