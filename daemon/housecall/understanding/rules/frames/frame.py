"""One effect, with the mentions that it applies to."""

from dataclasses import dataclass

from housecall.understanding.rules.frames.mentions import Mention
from housecall.understanding.rules.words.parts import DECISIVE, Part, roles_of


@dataclass(frozen=True, slots=True)
class Frame:
    effects: tuple[Part, ...] = ()
    mentions: tuple[Mention, ...] = ()
    exceptions: tuple[Mention, ...] = ()
    unexplained: tuple[Part, ...] = ()
    roles: frozenset[str] = frozenset()
    implied: str | None = None
    verb_first: bool = False  # the effect was said before the target
    noun_before_verb: bool = False  # as a subject stands

    @property
    def is_decisive(self) -> bool:
        return not DECISIVE.isdisjoint(roles_of(self.effects))

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)
