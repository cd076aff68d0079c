"""The words of a clause that `words.toml` knows, by their roles."""

from collections.abc import Sequence
from dataclasses import dataclass

from housecall.languages.lexicon import lexicon


@dataclass(frozen=True, slots=True)
class Cues:
    found: frozenset[tuple[str, object]] = frozenset()  # roles, each with its value

    def has(self, role: str, *among: object) -> bool:
        return any(own == role and (not among or value in among) for own, value in self.found)

    def of(self, role: str) -> set[str]:
        return {str(value) for own, value in self.found if own == role}

    def only(self, role: str) -> "Cues":
        return Cues(frozenset(cue for cue in self.found if cue[0] == role))

    def without(self, *roles: str) -> "Cues":
        return Cues(frozenset(cue for cue in self.found if cue[0] not in roles))

    def __or__(self, other: "Cues") -> "Cues":
        return Cues(self.found | other.found)


def cues_in(*runs: Sequence[str]) -> Cues:
    """Of the longest phrases in each run of tokens."""
    return Cues(frozenset(cue for run in runs for _, tags in lexicon("words").cut(run) for cue in tags.items()))


def implied(*cues: tuple[str, object]) -> Cues:
    return Cues(frozenset(cues))
