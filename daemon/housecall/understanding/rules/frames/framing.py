"""Cuts a clause into frames, at its ands and at each new verb or target."""

from dataclasses import dataclass, field, replace
from itertools import takewhile

from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.frames.mentions import mentions
from housecall.understanding.rules.frames.sharing import completed, corrected, shared
from housecall.understanding.rules.home.index import HomeIndex
from housecall.understanding.rules.words.parts import (
    DECISIVE,
    EFFECTS,
    HEADS,
    NOMINAL,
    PLACES,
    POINTING,
    Part,
    at,
    beside,
    has,
    roles_of,
    values,
)

# Roles that may stand in a command without adding to it.
_EXPLAINED = EFFECTS | POINTING | {
    "verb", "told", "wish", "request", "polite", "address", "filler", "article", "prep", "joiner", "relation", "also",
    "again", "corrects", "except", "excepted", "implied", "today", "contrast", "particle", "modal", "mark", "copula",
    "subject", "negation", "keeps",
}  # fmt: skip
_MEANINGFUL = ("corrects", "again", "implied")


@dataclass(slots=True)
class _Piece:
    parts: list[Part] = field(default_factory=list)
    roles: set[str] = field(default_factory=set)
    noun_before_effect: bool = False

    def add(self, part: Part) -> None:
        if part.any(DECISIVE) and self.roles.isdisjoint(DECISIVE):
            self.noun_before_effect = not self.roles.isdisjoint(HEADS)
        self.parts.append(part)
        self.roles |= part


def frames(parts: list[Part], index: HomeIndex) -> list[Frame]:
    listed = has(parts, "joiner")
    found = (_frame(piece, index, listed) for piece in _pieces(parts))
    meaningful = [f for f in found if f.effects or f.mentions or f.exceptions or f.unexplained or f.has(*_MEANINGFUL)]
    whole, place = shared(corrected(meaningful, index)) if len(meaningful) > 1 else meaningful, _opening_place(parts)
    return [
        replace(frame, mentions=completed(frame.mentions, index, place)) if place or frame.mentions[1:] else frame
        for frame in whole
    ]


def _opening_place(parts: list[Part]) -> Part | None:
    """The place of "in the den, turn off the light and start the fan" holds for all of it."""
    if not has(parts, *PLACES):
        return None
    first_verb = next((position for position, part in enumerate(parts) if "verb" in part), 0)
    return at(parts, first_verb - 1) if at(parts, first_verb - 1).any(PLACES) else None


def _pieces(parts: list[Part]) -> list[_Piece]:
    pieces = [_Piece()]
    excepting = False
    for position, part in enumerate(parts):
        piece = pieces[-1]
        continues_exceptions = (
            excepting and "joiner" in part and beside(parts, position, 1, ("article", "prep", "filler")).any(NOMINAL)
        )
        if not continues_exceptions and _begins_a_piece(piece, parts, position):
            pieces.append(_Piece())
        excepting = "except" in part or (excepting and not part.any(EFFECTS | {"verb", "excepted"}))
        pieces[-1].add(part)
    return pieces


def _begins_a_piece(piece: _Piece, parts: list[Part], position: int) -> bool:
    part, skipped = parts[position], ("filler", "polite", "request")
    if part.any(("joiner", "corrects")):
        return not beside(parts, position, -1, skipped).any(("joiner", "corrects"))
    if piece.roles.isdisjoint(DECISIVE):
        return False
    if "verb" in part:
        before = beside(parts, position, -1, skipped)
        same_phrase = before.any(("verb", "relation")) or "wish" in before
        same_phrase &= not ("action" in before and "again" in at(parts, position - 1))  # 电视关了再关灯
        same_phrase |= "step" in before and not part.any(EFFECTS) and "amount" in at(parts, position + 1)  # 往上调两度
        same_phrase |= "side" in before and part.get("implied") == "mount"  # 向左转
        return (
            not same_phrase
            and bool(piece.roles & (POINTING | {"implied"}))
            and ("fronts" in part or _has_more(parts, position))
        )
    if not (piece.noun_before_effect and part.any(NOMINAL)):
        return False
    is_new = not beside(parts, position, -1, ("filler", "article")).any(NOMINAL | {"prep", "relation", "except"})
    return is_new and has(parts[position + 1 : position + 6], *DECISIVE)


def _has_more(parts: list[Part], position: int) -> bool:
    return any(part.any(EFFECTS | NOMINAL) for part in parts[position : position + 5])


def _frame(piece: _Piece, index: HomeIndex, listed: bool) -> Frame:
    kept, left_out = _set_apart(piece.parts) if piece.roles & {"except", "excepted"} else (piece.parts, [])
    found = mentions(kept, index, listed)
    if len(found) > 1 and "relation" in piece.roles and (scene := found[-1]).is_a_scene(index):
        found = [replace(scene, near=next(iter(found[0].places), None))]  # "set the lights to Relax"
    exceptions = [mention for group in left_out for mention in mentions(group, index, listed)]
    effects = tuple(part for part in piece.parts if part.any(EFFECTS))
    first_effect = next((n for n, part in enumerate(kept) if part.any(DECISIVE)), len(kept))
    return Frame(
        effects,
        tuple(found),
        completed(tuple(exceptions), index) if exceptions else (),
        tuple(part for part in piece.parts if _is_unexplained(part, bool(exceptions))),
        frozenset(piece.roles),
        values(piece.parts, "implied")[0] if "implied" in piece.roles else None,
        verb_first=not NOMINAL.isdisjoint(roles_of(kept[first_effect:])),
        noun_before_verb="verb" in piece.roles and has(takewhile(lambda part: "verb" not in part, kept), *HEADS),
    )


def _is_unexplained(part: Part, has_exceptions: bool) -> bool:
    is_a_stray_exception = ("except" in part or "excepted" in part) and not has_exceptions
    return "unknown" in part or part.isdisjoint(_EXPLAINED) or is_a_stray_exception


def _set_apart(parts: list[Part]) -> tuple[list[Part], list[list[Part]]]:
    """The parts that say what is meant, and the groups that say what is to be left out."""
    kept: list[Part] = []
    groups: list[list[Part]] = []
    excepting = False
    for position, part in enumerate(parts):
        if "except" in part or (excepting and "joiner" in part):
            excepting = True
            groups.append([])
        elif "excepted" in part and not excepting:  # 台灯除外
            groups.append([])
            while kept and kept[-1].any(NOMINAL | {"unknown"}):
                groups[-1].insert(0, kept.pop())
        elif excepting and not (groups[-1] and _ends_the_exceptions(part, at(parts, position + 1))):
            groups[-1].append(part)
        else:
            excepting = False
            kept.append(part)
    return kept, groups


def _ends_the_exceptions(part: Part, after: Part) -> bool:
    return part.any(EFFECTS | {"verb", "excepted", "all", "every"}) or ("other" in part and "one" not in after)
