"""What to say where a mention fits no device, or several."""

from housecall.guard.targets import MOST_CHOICES_READ_OUT, distinct_name
from housecall.languages.language import AnyOf, Phrase, phrase
from housecall.languages.text import spelled
from housecall.understanding.index import Devices, union
from housecall.understanding.mentions import Mention
from housecall.understanding.parts import NOMINAL
from housecall.understanding.targets import candidates
from housecall.understanding.things import thing
from housecall.understanding.verdict import Scene, Verdict, declined

_MOST_SUGGESTIONS = 3


def names(devices: Devices, scene: Scene, most: int = _MOST_SUGGESTIONS) -> list[object]:
    """A few names, those in this room first."""
    listed = [*scene.index.listed(devices & scene.here), *scene.index.listed(devices & ~scene.here)][:most]
    return [distinct_name(device, listed) for device in listed]


def which(choices: Devices, scene: Scene) -> Phrase:
    listed = scene.index.listed(choices)
    if len(listed) > MOST_CHOICES_READ_OUT:
        return phrase("refusal.which_of_many")
    return phrase("refusal.which", choices=AnyOf(distinct_name(device, listed) for device in listed))


def miss(mention: Mention, scene: Scene) -> Verdict:
    index = scene.index
    if (unable := candidates(mention, scene)) and (not mention.has("here") or unable & scene.here):
        return declined("miss.unable", "the device cannot do that", devices=names(unable, scene))
    said = spelled(
        [
            word
            for part in mention.parts
            if part.any(NOMINAL | {"unknown"}) and part not in mention.places
            for word in part.words
        ]
    )
    place = spelled([word for part in mention.places for word in part.words]) or (mention.has("here") and scene.area)
    if mention.places and not any(index.described(part) for part in mention.places) and not said:
        return declined("miss.room", "an unknown room", room=place, rooms=index.home.rooms[:_MOST_SUGGESTIONS] or "-")
    alike = index.of_kinds(thing(mention.thing).kinds[:1]) & index.being(mention.thing) if mention.thing else 0
    alike = alike or union(index.described(part) for part in mention.parts)
    first = next((device.kind for device in index.listed(alike & -alike)), None)
    noun: object = said or (
        phrase(f"kind.{first}")
        if first
        else phrase(f"thing.{mention.thing}")
        if mention.thing in _NAMED
        else phrase("kind.such")
    )
    what = phrase("miss.in_room", what=noun, room=place) if place else noun
    if nearby := names(alike or scene.here, scene):
        return declined("miss.device_but", "an unknown target", what=what, nearby=nearby)
    return declined("miss.device", "an unknown target", what=what)


_NAMED = (
    "coffee",
    "kettle",
    "vacuum",
    "thermostat",
    "heating",
    "mount",
    "screen",
    "light",
    "fan",
    "lock",
    "thermometer",
    "tv",
    "sprinkler",
    "rice_cooker",
)
