"""What to say where a mention fits no device, or several."""

from dataclasses import replace

from housecall.guard.targets import MOST_CHOICES_READ_OUT, distinct_name
from housecall.languages.language import AnyOf, Phrase, phrase
from housecall.understanding.rules.frames.mentions import Mention
from housecall.understanding.rules.home.index import Devices, union
from housecall.understanding.rules.home.things import BY_KIND
from housecall.understanding.rules.targeting.targets import candidates
from housecall.understanding.rules.verdict import Scene, Verdict, declined
from housecall.understanding.rules.words.parts import text_of

_MOST_SUGGESTIONS = 3
_WORDS_FOR_IMPLIED_THINGS: dict[str | None, str] = {
    **{word: f"kind.{kind}" for kind, word in BY_KIND.items()},
    **{
        word: f"thing.{word}"
        for word in (
            "coffee",
            "kettle",
            "heating",
            "thermometer",
            "tv",
            "sprinkler",
            "rice_cooker",
            "motion",
            "power_use",
        )
    },
    **dict.fromkeys(("curtain", "blind"), "kind.cover"),
}


def names(devices: Devices, scene: Scene) -> list[object]:
    """A few names, those in this room first."""
    listed = [*scene.index.listed(devices & scene.here), *scene.index.listed(devices & ~scene.here)][:_MOST_SUGGESTIONS]
    return [distinct_name(device, listed) for device in listed]


def which(choices: Devices, scene: Scene) -> Phrase:
    listed = scene.index.listed(choices)
    if len(listed) > MOST_CHOICES_READ_OUT:
        return phrase("refusal.which_of_many")
    return phrase("refusal.which", choices=AnyOf(distinct_name(device, listed) for device in listed))


def miss(mention: Mention, scene: Scene) -> Verdict:
    """Names what was not found, and what is nearby."""
    index = scene.index
    if (unable := candidates(mention, scene)) and (not mention.has("here") or unable & scene.here):
        return replace(declined("miss.unable", "unable", devices=names(unable, scene)), unfit=unable)
    said = text_of(part for part in mention.parts if part in mention.descriptions or "unknown" in part)
    place = text_of(mention.places) or (scene.area if mention.has("here") else None)
    if mention.places and not said and not any(map(index.described, mention.places)) and index.home.rooms:
        return declined("miss.room", "unknown_room", room=place, rooms=index.home.rooms[:_MOST_SUGGESTIONS])
    noun = said or phrase(_WORDS_FOR_IMPLIED_THINGS.get(mention.thing, "kind.such"))
    what = phrase("miss.in_room", what=noun, room=place) if place else noun
    alike = (mention.thing and index.being(mention.thing)) or union(map(index.described, mention.parts))
    if nearby := (alike or (scene.here if said else 0)) & ~index.groups:
        verdict = declined("miss.device_but", "unknown_target", what=what, nearby=names(nearby, scene))
        return replace(verdict, unfit=nearby)
    return declined("miss.device", "unknown_target", what=what)
