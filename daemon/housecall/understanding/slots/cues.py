"""The words of a clause that `words.toml` knows, by their roles."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from housecall.languages.lexicon import lexicon


@dataclass(frozen=True, slots=True)
class Cues:
    found: frozenset[tuple[str, object]] = frozenset()  # roles, each with its value
    _roles: set[str] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_roles", {role for role, _ in self.found})

    def has(self, role: str, *among: object) -> bool:
        return role in self._roles and (not among or any((role, value) in self.found for value in among))

    def has_any(self, *roles: str) -> bool:
        return not self._roles.isdisjoint(roles)

    def of(self, role: str) -> set[str]:
        return {str(value) for own, value in self.found if own == role}

    def only(self, *roles: str) -> "Cues":
        return Cues(frozenset(cue for cue in self.found if cue[0] in roles))

    def without(self, *roles: str) -> "Cues":
        return Cues(frozenset(cue for cue in self.found if cue[0] not in roles))

    def __sub__(self, other: "Cues") -> "Cues":
        return Cues(self.found - other.found)

    def __or__(self, other: "Cues") -> "Cues":
        return Cues(self.found | other.found) if other.found else self


def cues_in(*runs: Sequence[str]) -> Cues:
    """Of the longest phrases in each run of tokens."""
    return _cues_in("words", *map(tuple, runs))


def event_cues(*runs: Sequence[str]) -> Cues:
    """Those of `events.toml`."""
    return _cues_in("events", *map(tuple, runs))


def resolver_cues(words: Sequence[str]) -> Cues:
    """Those of `resolver.toml`."""
    return _cues_in("resolver", tuple(words))


def limit_cues(*runs: Sequence[str]) -> Cues:
    """Those of `limits.toml`."""
    return _cues_in("limits", *map(tuple, runs))


@lru_cache(maxsize=16)  # one sentence is asked about the same few runs many times
def _cues_in(file: str, *runs: tuple[str, ...]) -> Cues:
    return Cues(frozenset(cue for run in runs for _, tags in lexicon(file).cut(run) for cue in tags.items()))


def implied(*cues: tuple[str, object]) -> Cues:
    return Cues(frozenset(cues))
