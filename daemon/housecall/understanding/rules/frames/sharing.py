"""What the pieces of a clause take from each other: a verb, a noun, a place, or a correction."""

from dataclasses import replace

from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.frames.mentions import Mention
from housecall.understanding.rules.home.index import HomeIndex
from housecall.understanding.rules.words.parts import NOMINAL, PLACES, Amount, Part

_VALUES = frozenset({"amount", "color", "white", "mode", "option"})


def corrected(found: list[Frame], index: HomeIndex) -> list[Frame]:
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


def _related_like(part: Part, old: Amount | None) -> Part:
    """ "Down to forty, I mean thirty" is still "to"."""
    new = part.get("amount")
    if new is None or new.relation or old is None:
        return part
    return Part(part.words, {**part.tags, "amount": replace(new, relation=old.relation)})


def _in_place_of(mention: Mention, old: Mention, index: HomeIndex) -> Mention:
    mention = mention.like(old, index)
    return replace(mention, near=old.places[-1]) if old.places and not mention.places else mention


def shared(found: list[Frame]) -> list[Frame]:
    """Gives the effect of one piece to its neighbours that have none."""
    result: list[Frame] = []
    waiting: Frame | None = None
    for position, frame in enumerate(found):
        if waiting:
            frame, waiting = _joined(waiting, frame), None
        following = found[position + 1] if position + 1 < len(found) else None
        stands_alone = frame.is_decisive or frame.unexplained or (frame.has("verb") and not _awaits(frame, following))
        if result and _finishes(result[-1], frame):
            result[-1] = _joined(result[-1], frame)
        elif stands_alone:
            result.append(_with_verb_of(result[-1], frame) if result else frame)
        elif following and (not result or frame.has("verb") or _belongs_ahead(result[-1], frame, following)):
            waiting = frame
        elif result:
            result[-1] = _joined(result[-1], frame)
        else:
            result.append(frame)
    return result


def _finishes(previous: Frame, frame: Frame) -> bool:
    """The value in "dim the hall and porch lights to ten" is for both."""
    if frame.has("verb", "step", "action") or not frame.has(*_VALUES) or not frame.mentions:
        return False
    if previous.has(*_VALUES) or not previous.verb_first or not previous.mentions:
        return False
    moves = previous.has("step") or any(part.get("action") in ("open", "close") for part in previous.effects)
    return (moves and not previous.has("switching")) or previous.mentions[-1].head is None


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
    """ "Dim the hall by ten percent and the porch by twenty"."""
    if frame.has("verb", "step", "action") or not frame.has("amount"):
        return frame
    steps = [part for part in previous.effects if part.any(("step", "trait")) and not part.any(_VALUES)]
    old = next((part.get("amount") for part in previous.effects if "amount" in part), None)
    names_no_device = not any(mention.head for mention in frame.mentions)
    own = [_in_the_unit_of(part, old) if names_no_device else part for part in frame.effects]
    return replace(frame, effects=(*steps, *own))


def _in_the_unit_of(part: Part, old: Amount | None) -> Part:
    new = part.get("amount")
    if new is None or new.unit or old is None or old.unit in ("level", "full"):
        return part
    return Part(part.words, {**part.tags, "amount": replace(new, unit=old.unit)})


def completed(listed: tuple[Mention, ...], index: HomeIndex, near: Part | None = None) -> tuple[Mention, ...]:
    """Shares nouns and places along a list: "the hall and porch lights", "the light and fan in the bedroom"."""
    result = [replace(mention, near=mention.near or near) for mention in listed]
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
    named = (mention.head and mention.head.get("name")) or 0
    room = index.listed(named)[0].room if named else None
    return Part((room,), {"place": room}) if room and named & index.having("place", room) else mention.near
