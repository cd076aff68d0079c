"""Puts the answer to one of the rules' own questions into the sentence that raised it."""

from dataclasses import replace

from housecall.understanding.meaning import Pending
from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.frames.mentions import Mention, mention_of
from housecall.understanding.rules.home.index import Devices, union
from housecall.understanding.rules.targeting.targets import candidates
from housecall.understanding.rules.verdict import Scene
from housecall.understanding.rules.words.parts import BY_HALF, NOMINAL, values


def pending_in(scene: Scene) -> Pending | None:
    pending = scene.context.pending
    return pending if pending and pending.revision == scene.index.revision else None


def choices_of(pending: Pending, scene: Scene) -> Devices:
    return union(scene.index.having("id", device_id) for device_id in pending.choices)


def agreed(pending: Pending, scene: Scene) -> tuple[Frame, ...]:
    return _retargeted(pending, (mention_of(choices_of(pending, scene)),))


def answered(pending: Pending, answer: Frame, scene: Scene) -> tuple[Frame, ...] | None:
    """The whole sentence's frames, or None if this is no answer but a new request."""
    frame = pending.frames[pending.position]
    if answer.unexplained and not any(mention.has("unknown") for mention in answer.mentions):
        return None
    if pending.wants == "effect":
        if not answer.is_decisive or any(mention.has(*NOMINAL) for mention in answer.mentions):
            return None
        if frame.has("halves") or BY_HALF in values(frame.effects, "amount"):  # the answer takes the place of that
            frame = replace(frame, effects=(), roles=frame.roles - {"halves"})
        effects = answer.effects if answer.has("action") and not frame.has("side") else frame.effects + answer.effects
        return _with(pending, replace(frame, effects=effects, roles=frame.roles | answer.roles))
    is_same = [part.tags for part in answer.effects] == [part.tags for part in frame.effects]
    if (
        (answer.is_decisive and not is_same)
        or not answer.mentions
        or (answer.has("wish", "provide") and answer.has("product"))
    ):
        return None
    mentions = tuple(_picked(mention, pending, scene) for mention in answer.mentions)
    return _retargeted(pending, mentions)


def _picked(answer: Mention, pending: Pending, scene: Scene) -> Mention:
    choices = choices_of(pending, scene)
    if not choices:
        return answer
    # "First" may also be a word of some name. That counts only if it fits a choice, or the other words fit none.
    rest = Mention(tuple(part for part in answer.parts if "ordinal" not in part), choices)
    by_order = not candidates(replace(answer, among=choices), scene) and (
        not rest.has(*NOMINAL) or candidates(rest, scene)
    )
    ordinals = (part for part in answer.parts if "ordinal" in part and (by_order or "word" not in part))
    ordinal = next((int(part.get("ordinal")) for part in ordinals), 0)
    if ordinal and ordinal <= len(pending.choices):
        return mention_of(scene.index.having("id", pending.choices[ordinal - 1 if ordinal > 0 else ordinal]))
    if not answer.has(*NOMINAL, "unknown"):
        if answer.has("here"):
            return mention_of(choices & scene.here) if choices & scene.here else replace(answer, among=choices)
        if answer.has("all", "plural", "home"):
            return mention_of(choices)
    narrowed = replace(answer, among=choices)
    if found := candidates(narrowed, scene):
        frame = pending.frames[pending.position]
        asked = frame.mentions[pending.mention] if frame.mentions else Mention()
        is_a_roomful = (
            answer.places
            and not answer.descriptions
            and (asked.has("plural") or asked.thing in (None, "everything", "light", "curtain", "blind"))
        )
        return mention_of(found) if is_a_roomful else narrowed
    return answer.like(mention_of(choices), scene.index)


def _retargeted(pending: Pending, mentions: tuple[Mention, ...]) -> tuple[Frame, ...]:
    frame = pending.frames[pending.position]
    before, after = frame.mentions[: pending.mention], frame.mentions[pending.mention + 1 :]
    return _with(pending, replace(frame, mentions=(*before, *mentions, *after)))


def _with(pending: Pending, frame: Frame) -> tuple[Frame, ...]:
    return (*pending.frames[: pending.position], frame, *pending.frames[pending.position + 1 :])
