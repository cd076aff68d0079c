"""What a remark beside a command adds to it: where it is meant, or what "it" is."""

from dataclasses import replace

from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.frames.framing import frames
from housecall.understanding.rules.frames.mentions import Mention
from housecall.understanding.rules.home.things import ZONES
from housecall.understanding.rules.sentences.clauses import Clause, Mood
from housecall.understanding.rules.targeting.implication import implied_things
from housecall.understanding.rules.verdict import Scene
from housecall.understanding.rules.words.parts import NOMINAL, PLACES, implicit

ABOUT_A_FEELING = {
    "dark": "light",
    "bright": "light",
    "cold": "thermostat",
    "hot": "thermostat",
    "stuffy": "fan",
    "dirty": "vacuum",
}


def in_the_light_of(frame: Frame, found: list[Clause], position: int, scene: Scene) -> Frame:
    """ "It's dark in the kitchen, turn on the light". Only the clauses on either side count."""
    for clause in (*found[max(position - 1, 0) : position], *found[position + 1 : position + 2]):
        if clause.mood is not Mood.COMMAND and not clause.aside and len(frame.mentions) <= 1:
            frame = _informed(frame, clause, scene)
    return frame


def _informed(frame: Frame, clause: Clause, scene: Scene) -> Frame:
    mention = frame.mentions[0] if frame.mentions else Mention()
    if mention.has(*PLACES, "here", "all", "home") or (mention.has("name") and not mention.has("thing")):
        return frame
    named = [
        one for other in frames(clause.parts, scene.index) for one in other.mentions if _names_something(one, clause)
    ]
    told = named[0] if len(named) == 1 else Mention()
    if told.places and not told.head:  # 书房没人了 names no room called 人
        told = replace(told, parts=tuple(told.places))
    if told.has("unknown") and not told.head and "complaint" in clause.roles:
        return replace(frame, mentions=(mention.plus(*told.parts),))  # a room that is not known is not this one
    if not mention.has(*NOMINAL):
        is_described = not frame.implied and clause.roles & {"complaint", "told", "copula"}
        is_about_it = mention.has("pronoun") or is_described or not implied_things(frame, mention)
        if told.head and is_about_it:
            return replace(frame, mentions=(told,))
        feeling = next((part.get("complaint") for part in clause.parts if "complaint" in part), None)
        if feeling in ABOUT_A_FEELING and not frame.has("trait", "implied"):
            mention = mention.plus(implicit(thing=ABOUT_A_FEELING[feeling]))
    if told.places and not told.head and clause.mood is Mood.REMARK and _is_where_it_is_meant(frame, clause, told):
        is_plain = _is_the_reason(clause) or scene.index.places(told.places[-1]) in ([], [scene.area])
        mention = mention.plus(*told.places) if is_plain else replace(mention, rival=told.places[-1])
    return replace(frame, mentions=(mention,)) if mention.parts or mention.rival else frame


def _is_the_reason(clause: Clause) -> bool:
    """Something is amiss in the room, or the speaker is in it or off to it. "The kitchen is fine" is neither."""
    roles = clause.roles
    if "negation" in roles and "denies" not in roles:
        return False
    places_the_speaker = "speaker" in roles and "past" not in roles and bool(roles & {"prep", "relation", "heading"})
    return places_the_speaker or bool(roles & {"complaint", "hint", "condition_of_a_room"})


def _names_something(mention: Mention, clause: Clause) -> bool:
    """A strange word may be a room in "the snug is dark" and "it's cold in the snug", but not in "the baby is cold"."""
    complains = [part.get("complaint") for part in clause.parts if "complaint" in part]
    may_be_a_room = (
        bool(complains) and ("dark" in complains or "prep" in clause.roles) and "purpose" not in clause.roles
    )
    return mention.has(*NOMINAL) or (mention.has("unknown") and may_be_a_room)


def _is_where_it_is_meant(frame: Frame, clause: Clause, told: Mention) -> bool:
    """Whoever is going to the bedroom wants its light on, but the light that they want off is this one."""
    if told.places[0].get("room") in ZONES:
        return False
    switches_off = any(part.get("action") in ("off", "close") for part in frame.effects)
    return not (switches_off and clause.roles & {"relation", "heading"})
