"""Splits a sentence into clauses, and finds the mood of each: only a command may do anything."""

from dataclasses import dataclass, field
from enum import StrEnum

from housecall.languages.text import is_han
from housecall.understanding.rules.words.parts import (
    DECISIVE,
    EFFECTS,
    HEADS,
    NOMINAL,
    NOTHING,
    PLACES,
    POINTING,
    Part,
    at,
    beside,
    has,
    is_idle,
    roles_of,
    values,
)

_BINDING = ("binds", "subject", "negation", "copula", "article", "told", "prep", "modal", "past")

# A clause with none of these is a command.
_SIGNS_OF_A_MOOD = frozenset({
    "asks", "inverted", "particle", "mark", "modal", "wish", "subject", "hint", "copula", "complaint", "reason",
    "negation", "keeps", "told", "past",
})  # fmt: skip
_SIGNS_OF_A_CLAUSE = _SIGNS_OF_A_MOOD | {"ponders", "purpose"}


class Mood(StrEnum):
    COMMAND = "command"
    NEGATED = "negated"
    REMARK = "remark"
    QUESTION = "question"
    MUSING = "musing"  # a question that no device can answer


@dataclass(slots=True)
class Clause:
    parts: list[Part] = field(default_factory=list)
    roles: set[str] = field(default_factory=set)
    opener: Part = NOTHING
    aside: bool = False  # it gives the purpose of a command
    set_aside: bool = False  # it is known to be a remark
    _tells: bool = False
    _offered: bool = False
    _mood: Mood | None = None

    def add(self, part: Part) -> None:
        if self.opener is NOTHING and not is_idle(part) and not part.any(("joiner", "corrects")):
            self.opener = part
        self._tells |= "told" in part and self.roles.isdisjoint(("verb", "request", "also"))
        self._offered |= (
            "request" in part
            or ("modal" in part and not self.roles & HEADS)
            or ("modal" in self.roles and part.any(("size", "urges")))
        )
        self.parts.append(part)
        self.roles |= part
        self._mood = None

    @property
    def is_complete(self) -> bool:
        roles = self.roles
        is_wanted = "product" in roles and not roles.isdisjoint(("provide", "wish"))
        return is_wanted or bool(roles & DECISIVE) or ("flips" in roles and bool(roles & HEADS))

    @property
    def mood(self) -> Mood:
        self._mood = self._mood or self._found_mood()
        return self._mood

    def _found_mood(self) -> Mood:
        roles = self.roles
        if self.aside or self.set_aside:
            return Mood.REMARK
        if "ponders" in roles:
            return Mood.MUSING
        if roles.isdisjoint(_SIGNS_OF_A_MOOD):
            return Mood.COMMAND
        if self._asks():
            return Mood.QUESTION
        wished = "wish" in roles and (self.is_complete or roles.isdisjoint(("unknown", "predicate")))
        has_a_subject = "subject" in roles and not (wished and "wish" in self.opener and "somebody" not in roles)
        hints = ("hint" in self.opener and "implied" not in self.opener) or {
            "excess",
            "copula",
        } <= self.opener.tags.keys()
        if has_a_subject or hints or roles & {"complaint", "reason"}:
            return Mood.REMARK
        if "negation" in roles or ("keeps" in roles and not roles & {"amount", "color"}):
            return Mood.NEGATED
        tells = self._tells or bool(roles & {"copula", "wish"})
        return Mood.REMARK if "past" in roles or (tells and not wished) else Mood.COMMAND

    def _asks(self) -> bool:
        if "asks" in self.roles or "inverted" in self.opener:
            return True
        if "particle" in self.roles:
            return not self._offered
        if "mark" in self.roles and self.roles.isdisjoint(("verb", "wish", "request", "polite")):
            return True
        return "modal" in self.opener and not is_han(self.opener.text)


def as_a_remark(parts: list[Part]) -> list[Clause]:
    return [_whole(parts, Clause(set_aside=True))] if parts else []


def _whole(parts: list[Part], clause: Clause) -> Clause:
    for part in parts:
        clause.add(part)
    return clause


def clauses(parts: list[Part]) -> list[Clause]:
    if _SIGNS_OF_A_CLAUSE.isdisjoint(roles_of(parts)):
        return [_whole(parts, Clause())]
    found = [Clause()]
    for position, part in enumerate(parts):
        current = found[-1]
        if current.opener is not NOTHING:
            if "purpose" in part and _gives_a_purpose(current, parts, position):
                found.append(Clause(aside=True))
            elif _begins_a_clause(current, parts, position):
                found.append(Clause())
                for taken in _fronted(current, part):
                    found[-1].add(taken)
        found[-1].add(part)
    return found


def _gives_a_purpose(current: Clause, parts: list[Part], position: int) -> bool:
    """ "Dim the lights for the film"."""
    if current.mood is not Mood.COMMAND or not current.is_complete:
        return False
    if current.roles.isdisjoint(POINTING) or current.roles.isdisjoint(("verb", "wish")):
        return False
    if "screen" in values(current.parts[-4:], "thing"):  # "open the browser to ..." names a site
        return False
    after = beside(parts, position, 1, ("article", "filler"))
    if after.any(HEADS | PLACES | EFFECTS) or not after.any(
        ("unknown", "modifier", "word", "enquiring", "asks", "subject", "topic", "predicate")
    ):
        return False
    return not (after.any(NOMINAL) and at(parts, parts.index(after, position) + 1).any(HEADS | PLACES))


def _begins_a_clause(current: Clause, parts: list[Part], position: int) -> bool:
    part, before = parts[position], at(parts, position - 1)
    match current.mood:
        case Mood.COMMAND:
            if "reason" in part and _is_a_subject(current, parts, position):
                return False
            asks = "asks" in part or "ponders" in part or ("inverted" in part and "joiner" in before)
            asks |= "modal" in part and "joiner" in before and has(parts[position + 1 : position + 4], "topic")
            if part.any(("subject", "reason", "wish", "negation", "keeps")) or (asks and not is_han(part.text)):
                return current.is_complete
            if "hint" in part and "explains" in part:
                return current.is_complete
            if "article" in part and _opens_a_statement(current, parts, position):
                return True
            return "complaint" in part and current.is_complete and "excess" in (current.roles | part.tags.keys())
        case Mood.NEGATED:
            if not current.is_complete:
                return False
            return part.any(("subject", "reason")) or ("verb" in part and _goes_on_to_command(current, parts, position))
        case Mood.REMARK:
            return _ends_a_remark(current, parts, position)
        case _:
            return "verb" in part and "joiner" in before and "copula" in current.opener


def _is_a_subject(current: Clause, parts: list[Part], position: int) -> bool:
    """开灯睡觉 gives a reason, but 开灯睡觉伤眼 says something about doing so."""
    is_bare = is_han(parts[position].text) and len(parts[position].words) == 2 and "explains" not in parts[position]
    goes_on = not all(map(is_idle, parts[position + 1 : position + 4]))
    return is_bare and goes_on and current.roles.isdisjoint(("urges", "fronts", "request"))


def _opens_a_statement(current: Clause, parts: list[Part], position: int) -> bool:
    """ "Close the shades, the sun is low", heard with no comma."""
    is_finished = current.is_complete and not current.roles.isdisjoint(NOMINAL)
    goes_on = at(parts, position - 1).any(("prep", "joiner", "except"))
    return is_finished and not goes_on and has(parts[position + 1 : position + 4], "copula")


def _goes_on_to_command(current: Clause, parts: list[Part], position: int) -> bool:
    """A negation reaches over "and", but not over "but", nor into a whole new command: "don't dim it, turn it off"."""
    before, ahead = at(parts, position - 1), parts[position + 1 : position + 4]
    if "contrast" in before or ("keeps" in current.roles and "negation" not in current.roles):
        return True
    is_over = "closes" in before or before.text.endswith("了")
    if is_over and "action" in parts[position] and has(ahead, "urges"):  # 不用开着了关了吧
        return True
    if before.any(("joiner", "or", "binds")) or current.roles.isdisjoint(POINTING):
        return False
    return has(ahead, *HEADS, *PLACES, "pronoun") and not ("verb" in before and not before.any(EFFECTS))


def _ends_a_remark(current: Clause, parts: list[Part], position: int) -> bool:
    part, before = parts[position], at(parts, position - 1)
    if part.any(("request", "wish")) or ("modal" in part and is_han(part.text)):
        return not before.any(("negation", "subject", "relation")) and "told" not in current.roles
    if "hint" in part and "complaint" in current.roles and is_han(part.text):
        return True
    if "subject" in part:
        return "complaint" in current.roles or "complaint" in beside(parts, position, 1, ("filler", "article"))
    verbless = part.any(HEADS | PLACES | {"all"}) and (
        before.any(("reason", "complaint")) or ("closes" in before and current.roles & {"reason", "complaint"})
    )
    if verbless:
        return any(other.any(EFFECTS) for other in parts[position + 1 : position + 5])
    if "verb" not in part or (before.any(_BINDING) and "closes" not in before):
        return False
    if is_han(part.text):
        return before.any(("closes", "reason", "complaint")) or ("fronts" in part and "excess" in current.opener)
    after = beside(parts, position, 1, ("article", "filler"))
    if "topic" in before and not has(parts[position + 1 : position + 4], *POINTING):
        return False  # "I want to order take out"
    if before.any(NOMINAL) and not after.any(POINTING | EFFECTS):
        return False  # "someone left the gate open"
    return "unknown" not in after and not ("unknown" in before and before.text.endswith(("s", "ly")))


def _fronted(current: Clause, part: Part) -> list[Part]:
    """Takes from a finished command what belongs to the next clause: the 台灯 of 灯都关了台灯别关."""
    if not is_han(part.text) or not part.any(("negation", "keeps")):
        return []
    last_effect = max((n for n, other in enumerate(current.parts) if other.any(EFFECTS)), default=0)
    if not any(other.any(HEADS) for other in current.parts[:last_effect]):
        return []
    taken = current.parts[last_effect + 1 :]
    del current.parts[last_effect + 1 :]
    return taken
