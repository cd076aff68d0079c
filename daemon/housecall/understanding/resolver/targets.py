"""Which devices a mention stands for. An unknown word narrows the choice to nothing, and never widens it."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_

from housecall.languages.text import singular
from housecall.understanding.home.index import HomeIndex, union
from housecall.understanding.home.terms import Devices, Term
from housecall.understanding.home.things import INNER_ROOMS, ROAMING, ZONES, thing
from housecall.understanding.resolver.resolution import ParseContext
from housecall.understanding.slots.mentions import Mention
from housecall_devices.device import Kind

_SERVE_THE_HOME = ("thermostat", "heating", *ROAMING)
_SAME_TO_MOST = {"blind": "shade", "shade": "blind"}  # so the one in this room comes before the other elsewhere
Able = Callable[[Devices], Devices]  # narrows devices to those that can do what was asked


class Ambiguous(Exception):
    def __init__(self, choices: Devices) -> None:
        super().__init__()
        self.choices = choices


def candidates(mention: Mention, where: ParseContext, able: Able = lambda devices: devices) -> Devices:
    """Every device that fits the words, by their closest sense that any does."""
    index = where.index
    if mention.is_unknown:
        return 0
    allowed = index.everything if mention.among is None else mention.among
    places = list(_placed(mention, index))
    named = 0 if mention.has("all", "home") else union(term.name for term in mention.terms)
    for described in _described(mention, where):
        unnamed_groups = index.groups if described & ~named else 0
        for place in places:
            if found := able(described & place & allowed & ~unnamed_groups):
                return found
    return 0


def chosen(mention: Mention, found: Devices, where: ParseContext) -> Devices:
    """Those of the candidates that are meant. Raises `Ambiguous`."""
    index, several = where.index, mention.has("plural", "all")
    if rivals := here_or_there(mention, found, where):
        raise Ambiguous(rivals)
    is_wide = mention.has("home", "recalled") or (mention.has("all") and not mention.has("here"))
    if mention.places:
        place = mention.places[-1]
        if len(index.places(place)) > 1 and not mention.has("all") and place.room != "outside":
            found = found & where.here or _in_one_room(found, index)  # one of several bedrooms
    elif not is_wide and not (mention.among and several):
        found = _nearest(mention, found, where, several)
    together = mention.thing is not None and thing(mention.thing).together and not _is_particular(mention)
    is_a_part = mention.has("some") and mention.among is None  # "one of the lamps"
    if found.bit_count() > 1 and (is_a_part or not (several or together)):
        raise Ambiguous(found)
    return found


def here_or_there(mention: Mention, found: Devices, where: ParseContext) -> Devices:
    """The devices to choose among, where a remark's room and the speaker's may each be meant."""
    there = found & union(map(where.index.within, where.index.places(mention.rival))) if mention.rival else 0
    return there | found & where.here if there and found & (where.here or ~there) & ~there else 0


def _nearest(mention: Mention, found: Devices, where: ParseContext, several: bool) -> Devices:
    index = where.index
    beside = found & union(map(index.within, index.places(mention.near))) if mention.near else 0
    nearby = beside or found & where.here
    if several and not mention.has("here"):
        if mention.thing in ("door", "lock"):
            return beside or found  # nobody who locks "the doors" means those of one room
        if len(mention.descriptions) > 1 and not nearby:
            return found  # "the desk lamps"
    if mention.has("both") and nearby.bit_count() != 2:
        if found.bit_count() > 2:
            raise Ambiguous(found)
        return found
    if nearby or mention.has("every"):
        return nearby or found
    # "It's cold in here" is for the thermostat wherever that hangs, but "the fan in here" is no fan elsewhere.
    if mention.has("here") and where.area and not mention.is_named and mention.thing not in _SERVE_THE_HOME:
        return 0
    central = found & index.having("head", "thermostat") if mention.thing in _SERVE_THE_HOME else 0
    return _in_one_room(central or found, index)


def _in_one_room(found: Devices, index: HomeIndex) -> Devices:
    if len({index.within(device.room) for device in index.listed(found)}) > 1:
        raise Ambiguous(found)
    return found


def _is_particular(mention: Mention) -> bool:
    return (
        len(mention.descriptions) > 1
        or (mention.is_named and not any(term.thing for term in mention.terms))
        or (mention.among is not None and not mention.places)
    )


def _described(mention: Mention, where: ParseContext) -> Iterator[Devices]:
    """The devices that the noun and its describing words could mean, the most exact sense first."""
    index, head = where.index, mention.head
    words = [term for term in mention.descriptions if term is not head]
    exactly = reduce(and_, (term.name or index.spelling(term) for term in words), index.everything)
    loosely = reduce(and_, map(index.described, words), index.everything)
    if head is None:
        if mention.among is not None or mention.has("one"):
            yield from (exactly, loosely)
        elif words:
            said = {singular(word) for term in words for word in term.words}
            yield index.known_by(exactly & ~index.being("scene"), said)
        return
    if words and mention.thing == "scene":  # "movie mode" is "Movie Night", but "night mode" is not
        beginnings = [text for term in words for text in ("".join(term.words), term.modifier) if text]
        loosely &= union([*(term.name for term in words), *(index.having("first", text) for text in beginnings)])
        exactly &= loosely
    is_main = mention.thing == "light" and [term.modifier for term in words] == ["ceiling"]
    main = index.having("head", "light") & index.having("name", "plain") & index.being("light") if is_main else 0
    if not (mention.places or mention.has("all", "home") or exactly & index.being("light") or loosely & where.here):
        yield main & where.here  # in the bedroom, "the big light" is the Bedroom Light
    for senses in _senses(head, mention, where):
        yield from (senses & exactly, senses & loosely)
    if mention.places:
        yield main
    if len(words) == 1 and (named := words[0].name):  # a whole name, with a word for its kind added
        if mention.thing in ("plug", "switch", "scene"):
            yield named
        elif mention.thing == "light":
            yield named & index.being("lighting_switch")


def _senses(head: Term, mention: Mention, where: ParseContext) -> Iterator[Devices]:
    index, word, named = where.index, head.thing, head.name
    if word is None:
        yield named
        return
    being, what = index.being(word), thing(word)
    # A device called "Fan" is "the fan", unless there is another fan right here, or all of them are meant.
    rivals = being & where.here & (index.spelling(head) if word in _SERVE_THE_HOME else index.everything)
    if (
        named
        and not mention.has("all", "home")
        and (mention.places or named & where.here or not rivals or head.specific)
    ):
        yield named
    if word in _SAME_TO_MOST and not (being & where.here or mention.places or mention.has("all", "home")):
        yield index.being(_SAME_TO_MOST[word]) & where.here
    yield being | named
    unfit = index.having("kind", Kind.CLIMATE) & ~index.having("mode", what.mode) if what.mode else 0
    for other in what.like:
        yield index.being(other) & ~unfit
    if word == "sprinkler":  # only a valve of the garden: any other may be the house's mains
        valves = index.being("valve") & ~index.being("gas") & index.described(Term(room="garden"))
        yield from (valves & index.being("water"), valves)
    if word == "heating":
        yield index.being("thermostat") & ~index.having("mode", "cool")
    if len(mention.descriptions) > 1:  # other words single it out, so the noun may be loose
        loose = index.everything if word in ("plug", "switch") else index.having("thing", word)
        yield index.of_kinds(what.kinds) & loose


def _placed(mention: Mention, index: HomeIndex) -> Iterator[Devices]:
    """The devices in the places that were named, and then those that only have them in their names."""
    places = mention.places
    inside = [union(map(index.within, index.places(term))) for term in places]
    yield reduce(and_, inside, index.everything)
    if places:
        yield reduce(and_, (index.described(Term(one.words, place=one.place, room=one.room)) for one in places))
    if len(places) > 1 and all(inside) and _are_listed(places, mention):
        yield union(inside)


def _are_listed(places: list[Term], mention: Mention) -> bool:
    """客厅厨房的灯 names two rooms, but "the upstairs bathroom" and "the bedroom closet" name one."""
    are_adjacent = mention.terms.index(places[-1]) - mention.terms.index(places[0]) == len(places) - 1
    return are_adjacent and places[-1].room not in INNER_ROOMS and ZONES.isdisjoint(term.room for term in places)
