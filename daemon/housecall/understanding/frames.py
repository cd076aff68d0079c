"""Turns clauses into frames: one effect each, with the mentions that it applies to."""

from dataclasses import dataclass, field, replace

from housecall.understanding.index import HomeIndex
from housecall.understanding.mentions import Mention, mentions
from housecall.understanding.parts import DECISIVE, EFFECTS, HEADS, NOMINAL, PLACES, POINTING, Part, at, beside

# Roles that may stand in a command without adding to it.
_EXPLAINED = EFFECTS | POINTING | {
    "verb", "told", "wish", "request", "polite", "address", "filler", "article", "prep", "joiner", "relation", "also",
    "again", "corrects", "except", "excepted", "implied", "today", "contrast", "particle", "modal", "mark", "copula",
    "subject", "negation", "keeps",
}  # fmt: skip
_VALUES = frozenset({"amount", "color", "white", "mode", "option"})


@dataclass(frozen=True, slots=True)
class Frame:
    effects: tuple[Part, ...] = ()
    mentions: tuple[Mention, ...] = ()
    exceptions: tuple[Mention, ...] = ()
    unexplained: tuple[Part, ...] = ()
    roles: frozenset[str] = frozenset()
    implied: str | None = None
    verb_first: bool = False  # the effect was said before the target

    @property
    def is_decisive(self) -> bool:
        return any(part.any(DECISIVE) for part in self.effects)

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)


@dataclass(slots=True)
class _Piece:
    parts: list[Part] = field(default_factory=list)
    roles: set[str] = field(default_factory=set)
    noun_before_effect: bool = False

    def add(self, part: Part) -> None:
        self.noun_before_effect |= part.any(DECISIVE) and bool(self.roles & HEADS) and not self.roles & DECISIVE
        self.parts.append(part)
        self.roles.update(part.tags)


def frames(parts: list[Part], index: HomeIndex) -> list[Frame]:
    listed = any("joiner" in part for part in parts)
    found = [_frame(piece, index, listed) for piece in _pieces(parts)]
    found = _corrected(
        [
            frame
            for frame in found
            if frame.effects
            or frame.mentions
            or frame.exceptions
            or frame.unexplained
            or frame.has("corrects", "again", "implied")
        ],
        index,
    )
    return [
        replace(frame, mentions=_completed(frame.mentions, index), exceptions=frame.exceptions)
        for frame in _shared(found, index)
    ]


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
    part, before = parts[position], beside(parts, position, -1, ("filler", "polite", "request"))
    if part.any(("joiner", "corrects")):
        return not before.any(("joiner", "corrects"))
    if not piece.roles & DECISIVE:
        return False
    if "verb" in part:
        same_phrase = before.any(("verb", "relation")) or "wish" in before
        return (
            not same_phrase
            and bool(piece.roles & (POINTING | {"implied"}))
            and ("fronts" in part or _has_more(parts, position))
        )
    leads_to_effect = any(other.any(DECISIVE) for other in parts[position + 1 : position + 6])
    is_new = part.any(NOMINAL) and not beside(parts, position, -1, ("filler", "article")).any(
        NOMINAL | {"prep", "relation", "except"}
    )
    return is_new and piece.noun_before_effect and leads_to_effect


def _has_more(parts: list[Part], position: int) -> bool:
    return any(part.any(EFFECTS | NOMINAL) for part in parts[position : position + 5])


def _frame(piece: _Piece, index: HomeIndex, listed: bool) -> Frame:
    kept, left_out = _set_apart(piece.parts)
    found = mentions(kept, index, listed)
    if len(found) > 1 and "relation" in piece.roles and (scene := found[-1]).is_a_scene(index):
        found = [replace(scene, near=next(iter(found[0].places), None))]  # "set the lights to Relax"
    exceptions = [mention for group in left_out for mention in mentions(group, index, listed)]
    effects = tuple(part for part in piece.parts if part.any(EFFECTS))
    first_effect = next((n for n, part in enumerate(kept) if part.any(DECISIVE)), len(kept))
    return Frame(
        effects,
        tuple(found),
        _completed(tuple(exceptions), index),
        tuple(part for part in piece.parts if _is_unexplained(part, bool(exceptions))),
        frozenset(piece.roles),
        next((part.get("implied") for part in piece.parts if "implied" in part), None),
        verb_first=any(part.any(NOMINAL) for part in kept[first_effect:]),
    )


def _is_unexplained(part: Part, has_exceptions: bool) -> bool:
    return "unknown" in part or not part.any(_EXPLAINED) or (part.any(("except", "excepted")) and not has_exceptions)


def _set_apart(parts: list[Part]) -> tuple[list[Part], list[list[Part]]]:
    """The parts that say what is meant, and the groups that say what is to be left out."""
    kept: list[Part] = []
    groups: list[list[Part]] = []
    excepting = False
    for position, part in enumerate(parts):
        if "except" in part or (excepting and "joiner" in part):
            excepting = True
            groups.append([])
        elif "excepted" in part and not excepting:
            start = position
            while at(parts, start - 1).any(NOMINAL | {"unknown"}):
                start -= 1
            groups.append(parts[start:position])
            del kept[len(kept) - (position - start) :]
        elif excepting and not (
            groups[-1]
            and part.any(
                EFFECTS | {"verb", "excepted", "all"} | ({"other"} if "one" not in at(parts, position + 1) else set())
            )
        ):
            groups[-1].append(part)
        else:
            excepting = False
            kept.append(part)
    return kept, groups


def _corrected(found: list[Frame], index: HomeIndex) -> list[Frame]:
    """Applies "no wait, the bathroom" to the frame before it. With nothing after it, that frame is withdrawn."""
    result: list[Frame] = []
    for frame in found:
        if not frame.has("corrects") or not result:
            result.append(frame)
        elif frame.effects or frame.mentions or frame.unexplained:
            result[-1] = amended(result[-1], frame, index)
        elif not frame.has("apology"):
            result.pop()
    return result


def amended(frame: Frame, by: Frame, index: HomeIndex) -> Frame:
    effects = frame.effects
    if by.is_decisive:
        only_values = all(part.any(_VALUES | {"size"}) for part in by.effects)
        kept = [
            part
            for part in effects
            if only_values and not part.any(_VALUES) and part.get("action") not in ("off", "close")
        ]
        old = next((part.get("amount") for part in effects if "amount" in part), None)
        effects = (*kept, *(_related_like(part, old) for part in by.effects))
    targets = frame.mentions
    if by.mentions and not (targets and by.mentions[0].has("pronoun") and not by.mentions[0].has(*NOMINAL)):
        targets = (
            *targets[:-1],
            *(_in_place_of(mention, targets[-1], index) if targets else mention for mention in by.mentions),
        )
    roles = frame.roles | (by.roles - {"corrects"})
    return replace(
        frame,
        effects=effects,
        mentions=targets,
        exceptions=frame.exceptions + by.exceptions,
        unexplained=by.unexplained,
        roles=roles,
    )


def _related_like(part: Part, old: object) -> Part:
    """ "Down to forty, I mean thirty" is still "to"."""
    new = part.get("amount")
    if new is None or new.relation or old is None:
        return part
    return Part(part.words, {**part.tags, "amount": replace(new, relation=getattr(old, "relation", None))})


def _in_place_of(mention: Mention, old: Mention, index: HomeIndex) -> Mention:
    mention = mention.like(old, index)
    return replace(mention, near=old.places[-1]) if old.places and not mention.places else mention


def _shared(found: list[Frame], index: HomeIndex) -> list[Frame]:
    """Gives the effect of one piece to its neighbours that have none."""
    result: list[Frame] = []
    waiting: Frame | None = None
    for position, frame in enumerate(found):
        if waiting:
            frame, waiting = _joined(waiting, frame), None
        following = found[position + 1] if position + 1 < len(found) else None
        stands_alone = frame.is_decisive or frame.unexplained or (frame.has("verb") and not _awaits(frame, following))
        if stands_alone:
            result.append(_with_verb_of(result[-1], frame) if result else frame)
        elif following and (not result or frame.has("verb") or _belongs_ahead(result[-1], frame, following)):
            waiting = frame
        elif result:
            result[-1] = _joined(result[-1], frame)
        else:
            result.append(frame)
    return result


def _awaits(frame: Frame, following: Frame | None) -> bool:
    """ "Turn the hall" awaits "and porch lights off", but "make coffee" is whole."""
    return following is not None and not (
        (following.has("verb") and following.verb_first) or (frame.has("product") and frame.has("provide"))
    )


def _belongs_ahead(previous: Frame, frame: Frame, following: Frame) -> bool:
    if following.verb_first or not following.mentions or following.has("fronts"):
        return False
    shares_a_noun = all(not mention.head and not mention.located for mention in frame.mentions)
    return not previous.verb_first or (shares_a_noun and not any(mention.located for mention in previous.mentions))


def _joined(first: Frame, second: Frame) -> Frame:
    return Frame(
        first.effects + second.effects,
        first.mentions + second.mentions,
        first.exceptions + second.exceptions,
        first.unexplained + second.unexplained,
        first.roles | second.roles,
        first.implied or second.implied,
        first.verb_first or second.verb_first,
    )


def _with_verb_of(previous: Frame, frame: Frame) -> Frame:
    """ "Dim the hall by ten and the porch by twenty"."""
    if frame.has("verb", "step", "action") or not frame.has("amount"):
        return frame
    return replace(
        frame,
        effects=(
            *(part for part in previous.effects if part.any(("step", "trait")) and not part.any(_VALUES)),
            *frame.effects,
        ),
    )


def _completed(listed: tuple[Mention, ...], index: HomeIndex) -> tuple[Mention, ...]:
    """Shares nouns and places along a list: "the hall and porch lights", "the light and fan in the bedroom"."""
    result = list(listed)
    for position in reversed(range(len(result) - 1)):
        mention, following = result[position], result[position + 1]
        if not mention.located:
            mention = mention.like(following, index)
        if following.located and not mention.has(*PLACES):
            mention = replace(mention, near=following.places[-1] if following.places else None)
        result[position] = mention
    for position in range(1, len(result)):
        mention, previous = result[position].like(result[position - 1], index), result[position - 1]
        if not mention.has(*PLACES) and not mention.determined and (place := _place_of(previous, index)):
            mention = replace(mention, near=place)
        result[position] = mention
    return tuple(result)


def _place_of(mention: Mention, index: HomeIndex) -> Part | None:
    if mention.places:
        return mention.places[-1]
    named = mention.head.get("name") if mention.head else None
    room = index.listed(named)[0].room if named else None
    return Part((room,), {"place": room}) if room and named & index.having("place", room) else mention.near
