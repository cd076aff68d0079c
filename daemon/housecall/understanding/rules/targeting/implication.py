"""What a request is about where it names no device: "brighter" is about the lights."""

from collections.abc import Iterator
from dataclasses import replace

from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.frames.mentions import Mention, mention_of
from housecall.understanding.rules.home.index import Devices
from housecall.understanding.rules.targeting.targets import candidates
from housecall.understanding.rules.verdict import Scene
from housecall.understanding.rules.words.parts import NOMINAL, PLACES, implicit, values

_BY_ROLE: dict[str, dict[str, tuple[str, ...]]] = {
    "complaint": {
        "dark": ("light",),
        "bright": ("light",),
        "cold": ("heating",),
        "hot": ("thermostat", "fan"),
        "stuffy": ("fan",),
        "dirty": ("vacuum",),
    },
    "action": {"clean": ("vacuum",), "lock": ("lock",), "unlock": ("lock",)},
    "trait": {
        "brightness": ("light",),
        "color": ("light",),
        "kelvin": ("light",),
        "temperature": ("thermostat",),
        "target": ("thermostat",),
        "warmth": ("thermostat",),
        "speed": ("fan",),
        "swing": ("fan",),
        "tilt": ("blind",),
    },
}
_BY_ANY_VALUE = {"site": "screen", "side": "mount", "color": "light", "mode": "thermostat", "white": "light"}
_BY_UNIT = {
    "kelvin": "light",
    "celsius": "thermostat",
    "fahrenheit": "thermostat",
    "degree": "thermostat",
    "gear": "fan",
}


def readings_of(frame: Frame, mention: Mention, scene: Scene, topical: Devices, follows: bool) -> Iterator[Mention]:
    """The mention as it may be meant, the likeliest first. `follows`: the sentence has had a target already."""
    index = scene.index
    knows_the_places = all(map(index.places, mention.places))
    if mention.head and mention.has("other") and mention.has("home") and scene.here and not frame.exceptions:
        yield replace(mention, among=index.everything & ~scene.here)  # "in the rest of the house"
    elif mention.has("other") and not frame.exceptions:
        if topical:
            yield _the_other(mention, scene, topical)
    elif mention.head or mention.among is not None or mention.has("unknown"):
        yield mention
        if (
            mention.head
            and index.described(mention.head) & index.being("vacuum")
            and mention.places
            and knows_the_places
        ):
            yield _anywhere(mention)
    else:
        if mention.descriptions:
            yield mention
        may_be_topical = (
            mention.has("pronoun") or follows or not frame.has("complaint", "implied") or _was_just_set(frame, scene)
        )
        if topical and may_be_topical and not mention.has(*NOMINAL, "here", "home", "all"):
            yield mention_of(topical)
        for word in implied_things(frame, mention):
            locks_up = not frame.has("pronoun") and all(part.get("action") == "lock" for part in frame.effects)
            noun = implicit(thing=word, plural=True) if word == "lock" and locks_up else implicit(thing=word)
            # "Slow down" is for a fan only if there is one in the room.
            is_vague = word == "fan" and not mention.has(*PLACES) and not frame.has("amount")
            yield mention.plus(noun, implicit(here=True)) if is_vague else mention.plus(noun)
            if word in ("vacuum", "coffee") and knows_the_places:
                yield _anywhere(mention).plus(noun)


def _was_just_set(frame: Frame, scene: Scene) -> bool:
    """ "Too bright" is about the lamp that has just come on."""
    calls = scene.context.calls
    return frame.has("complaint") and bool(calls) and calls[-1].name.startswith(("turn_on", "adjust", "set"))


def _anywhere(mention: Mention) -> Mention:
    """A vacuum serves any room, wherever it lives."""
    return replace(
        mention,
        parts=tuple(part for part in mention.parts if "name" in part or not part.any(PLACES | {"here", "home"})),
    )


def _the_other(mention: Mention, scene: Scene, topical: Devices) -> Mention:
    index, lamps = scene.index, scene.index.being("lamp")
    if not mention.head and topical & lamps and lamps & ~topical and not mention.has("plural"):
        mention = mention.plus(implicit(thing="lamp"))
    mention = mention.like(mention_of(topical), index)
    others = index.everything & ~topical
    room = index.listed(topical & -topical)[0].room
    same_room = candidates(replace(mention, among=others & index.within(room)), scene)
    return replace(mention, among=same_room if same_room and not mention.has("all", "home") else others)


def implied_things(frame: Frame, mention: Mention) -> tuple[str, ...]:
    """The words for devices that the frame implies, the likeliest first."""
    if frame.implied:
        return (frame.implied,)
    effects = frame.effects
    units = [part.get("amount").unit for part in effects if "amount" in part]
    if "kelvin" in units or any("white" in part and "step" not in part for part in effects):
        return ("light",)
    for role, things in _BY_ROLE.items():
        if found := next((things[part.get(role)] for part in effects if part.get(role) in things), None):
            return found
    for role, word in _BY_ANY_VALUE.items():
        if frame.has(role) and any(role in part for part in effects):
            return (word,)
    if by_unit := next((_BY_UNIT[unit] for unit in units if unit in _BY_UNIT), None):
        return (by_unit,)
    return _for_a_place(frame, mention, units)


def _for_a_place(frame: Frame, mention: Mention, units: list[str | None]) -> tuple[str, ...]:
    actions = {part.get("action") for part in frame.effects} - {None}
    if mention.has("all", "other") or (mention.has("plural") and frame.has("switching") and not mention.has("pronoun")):
        return ("everything",) if actions else ()
    if actions & {"open", "close"} and any(part.get("room") == "garage" for part in mention.parts):
        return ("garage",)
    if not mention.has("place", "room") or None in units:  # "the bedroom to twenty" may be degrees or percent
        return ()
    if frame.verb_first and not frame.has("verb", "amount"):  # "out on the porch" and 上厨房 only say where
        return ()
    if "strength" in values(frame.effects, "trait"):  # 客厅大一点 is about its size
        return ()
    is_for_lights = actions <= {"on", "off"} or frame.has("switching")
    return ("light",) if is_for_lights and frame.is_decisive and not frame.has("homeward") else ()
