"""Which devices a mention stands for. An unknown word narrows the choice to nothing, and never widens it."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_

from housecall.languages.text import singular
from housecall.understanding.index import Devices, HomeIndex, union
from housecall.understanding.mentions import Mention
from housecall.understanding.parts import NOMINAL, Part
from housecall.understanding.things import INNER_ROOMS, thing
from housecall.understanding.verdict import Scene
from housecall_devices.device import Kind

_SERVE_THE_HOME = ("thermostat", "heating", "vacuum")
Able = Callable[[Devices], Devices]  # narrows devices to those that can do what was asked


class Ambiguous(Exception):
    def __init__(self, choices: Devices) -> None:
        super().__init__()
        self.choices = choices


def candidates(mention: Mention, scene: Scene, able: Able = lambda devices: devices) -> Devices:
    """Every device that fits the words, by their closest sense that any does."""
    index = scene.index
    if mention.has("unknown"):
        return 0
    allowed = index.everything if mention.among is None else mention.among
    places = list(_placed(mention, scene))
    for described in _described(mention, scene):
        for place in places:
            if found := able(described & place & allowed):
                return found
    return 0


def chosen(mention: Mention, found: Devices, scene: Scene) -> Devices:
    """Those of the candidates that are meant. Raises `Ambiguous`."""
    index = scene.index
    several = mention.has("plural", "all")
    together = several or (mention.thing is not None and thing(mention.thing).together and not _is_particular(mention))
    if mention.has("place", "room") and mention.places:
        rooms = index.places(mention.places[-1])
        if len(rooms) > 1 and not mention.has("all") and mention.places[-1].get("room") != "outside":
            found = found & scene.here or _in_one_room(found, index)  # one of several bedrooms
    elif not (
        mention.has("home", "recalled")
        or (mention.has("all") and not mention.has("here"))
        or (mention.among and several)
    ):
        found = _nearest(mention, found, scene, several)
    if found & (found - 1) and not together:
        raise Ambiguous(found)
    return found


def _nearest(mention: Mention, found: Devices, scene: Scene, several: bool) -> Devices:
    index = scene.index
    beside = union(map(index.within, index.places(mention.near))) if mention.near else 0
    if (
        several
        and not mention.has("here")
        and not found & ~index.of_kinds((Kind.LOCK, Kind.COVER))
        and mention.thing in ("door", "lock")
    ):
        return found & beside or found  # nobody who locks "the doors" means those of one room
    if several and mention.descriptions[:-1] and not mention.has("here") and not found & (beside | scene.here):
        return found
    nearby = found & beside or found & scene.here
    if mention.has("both") and nearby.bit_count() != 2:
        if found.bit_count() > 2:
            raise Ambiguous(found)
        return found
    if nearby or mention.has("every"):
        return nearby or found
    # "It's cold in here" is for the thermostat wherever that hangs, but "the fan in here" is no fan elsewhere.
    if mention.has("here") and scene.area and not mention.has("name") and mention.thing not in _SERVE_THE_HOME:
        return 0
    return found if mention.has("plural") and mention.has("other") else _in_one_room(found, index)


def _in_one_room(found: Devices, index: HomeIndex) -> Devices:
    if len({device.room for device in index.listed(found)}) > 1:
        raise Ambiguous(found)
    return found


def _is_particular(mention: Mention) -> bool:
    return (
        len(mention.descriptions) > 1
        or (mention.has("name") and not mention.has("thing"))
        or (mention.among is not None and not mention.places)
    )


def _described(mention: Mention, scene: Scene) -> Iterator[Devices]:
    """The devices that the noun and its describing words could mean, the most exact sense first."""
    index, head = scene.index, mention.head
    words = [part for part in mention.descriptions if part is not head]
    exactly = reduce(and_, (part.get("name") or index.spelling(part) for part in words), index.everything)
    loosely = reduce(and_, (index.described(part) for part in words), index.everything)
    if head is None:
        if mention.among is not None or mention.has("one"):
            yield from (exactly, loosely)
        elif words:
            yield index.known_by(
                exactly & ~index.being("scene"), {singular(word) for part in words for word in part.words}
            )
        return
    if words and head.get("thing") == "scene":  # "night mode" is not "Movie Night"
        loosely &= union(
            index.having("first", "".join(part.words)) | (part.get("name") or 0) for part in words
        ) | index.having("first", words[0].get("modifier") or "")
        exactly &= loosely
    for senses in _senses(head, mention, scene, bool(words)):
        yield senses & exactly
        if words:
            yield senses & loosely
    if (
        len(words) == 1
        and (named := words[0].get("name"))
        and head.get("thing") in ("plug", "switch", "scene", "light")
    ):
        yield (
            named & (index.being("light") | index.being("lighting_switch")) if head.get("thing") == "light" else named
        )  # "the TV socket"


def _senses(head: Part, mention: Mention, scene: Scene, has_words: bool) -> Iterator[Devices]:
    index, word, named = scene.index, head.get("thing"), head.get("name") or 0
    if word is None:
        yield named
        return
    being = index.being(word)
    # A device called "Fan" is "the fan", unless there is another fan right here, or all of them are meant.
    if named and not mention.has("all", "home") and (mention.places or named & scene.here or not being & scene.here):
        yield named
    yield being | named
    what = thing(word)
    for other in what.like:
        needed = (
            index.having("mode", what.mode) | ~index.having("kind", Kind.CLIMATE) if what.mode else index.everything
        )
        yield index.being(other) & needed
    if word == "heating":
        yield index.being("thermostat") & ~index.having("mode", "cool")
    if has_words:
        yield index.of_kinds(what.kinds) & (
            index.having("thing", word) if word not in ("plug", "switch") else index.everything
        )


def _placed(mention: Mention, scene: Scene) -> Iterator[Devices]:
    """The devices in the places that were named, and then those that only have them in their names."""
    index, places = scene.index, mention.places
    inside = [union(map(index.within, index.places(part))) for part in places]
    named = [index.described(part.only(NOMINAL - {"name", "thing"})) for part in places]
    yield reduce(and_, inside, index.everything)
    if places:
        yield reduce(and_, named)
    are_adjacent = (
        len(places) > 1 and mention.parts.index(places[-1]) - mention.parts.index(places[0]) == len(places) - 1
    )
    if (
        are_adjacent
        and all(inside)
        and places[-1].get("room") not in INNER_ROOMS
        and not any(part.get("room") in ("upstairs", "downstairs", "outside") for part in places)
    ):
        yield union(inside)  # 客厅厨房的灯
