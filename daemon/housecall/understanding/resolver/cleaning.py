"""Orders to clean: which rooms they are for, and whether they are for the vacuum at all."""

from dataclasses import replace

from housecall.calls.call import Call
from housecall.functions.device_function import plain
from housecall.languages.lexicon import nouns
from housecall.languages.text import tokens
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.home.index import union
from housecall.understanding.home.terms import Devices, Term
from housecall.understanding.home.things import CLEANERS
from housecall.understanding.resolver.resolution import ParseContext
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in, limit_cues
from housecall.understanding.slots.mentions import Mention
from housecall_devices.device import Device, Kind, Trait


def for_rooms(command: Command, where: ParseContext) -> tuple[Command, list[str]] | None:
    """The same order for the vacuum that suits best, and the rooms. None if it is for the whole home, or not ours."""
    index, mentions = where.index, (*command.mentions, *command.exceptions)
    vacuums = index.having("kind", Kind.VACUUM)
    named = union(term.name for mention in command.mentions for term in mention.descriptions)
    able = [one for one in index.listed(vacuums & (named or vacuums)) if one.can_set(Trait.ROOMS)]
    others = (term for one in mentions for term in one.descriptions if not index.described(term) & vacuums)
    if command.intent != "clean" or not able or any(others) or any(mention.is_unknown for mention in mentions):
        return None
    wanted, left_out = (_rooms(each, where) for each in (command.mentions, command.exceptions))
    if wanted is None or left_out is None or not (wanted or left_out):
        return None
    vacuum = max(able, key=lambda one: sum(plain(room) in _known(one) for room in wanted))
    known, zones = _known(vacuum), {plain(name): rooms for name, rooms in index.home.zones.items()}

    def spread(places: list[str]) -> list[str]:
        """Of a floor, the rooms on the vacuum's map. Any other room stays, to be refused by name."""
        within = ([room for room in zones.get(plain(place), ()) if plain(room) in known] or [place] for place in places)
        return [known.get(plain(room), room) for rooms in within for room in rooms]

    rooms = [room for room in dict.fromkeys(spread(wanted) or known.values()) if room not in spread(left_out)]
    return replace(command, mentions=(Mention((Term(name=index.of([vacuum])),)),), exceptions=()), rooms


def in_rooms(call: Call, rooms: list[str]) -> Call:
    return replace(call, name="clean_rooms", arguments={"rooms": rooms, **call.arguments})


def cleans_other_rooms(command: Command, calls: list[Call]) -> bool:
    is_for_a_room = any(one.places and one.thing in (None, "vacuum") and not one.is_named for one in command.mentions)
    return command.intent == "clean" and is_for_a_room and any(call.name == "start_vacuum" for call in calls)


def cleans_what_was_spared(command: Command, calls: list[Call]) -> bool:
    """ "Only the kitchen", or "not the kitchen", to a vacuum that knows no rooms."""
    is_narrowed = cleans_other_rooms(command, calls) and limit_cues(tokens(command.said)).has("only")
    spares_a_room = any(one.places for one in command.exceptions) and any(call.name == "start_vacuum" for call in calls)
    return is_narrowed or spares_a_room


def may_be_for_another(command: Command, just_spoken_of: Devices) -> bool:
    """Other things than the vacuum are sent home or charged, and other things than the floor are cleaned."""
    if command.intent == "clean" and len(command.mentions) == 1 and command.mentions[0].thing in CLEANERS:
        opens_with_the_verb = cues_in(without_courtesies(tokens(command.said))[:1]).has("action", "clean")
        is_its_object = not (command.cues.has_any("prep", "flavour") or command.mentions[0].places)
        return opens_with_the_verb and is_its_object and command.said.endswith(command.quotes[-1][1])
    if any(mention.terms or mention.has("surface", "here", "home") for mention in command.mentions):
        return False
    if command.intent == "dock":
        return not just_spoken_of
    if command.intent != "clean" or command.cues.has("surface"):
        return False
    return any("modifier" in tags for _, tags in nouns().cut(without_courtesies(tokens(command.said))))


def _known(vacuum: Device) -> dict[str, str]:
    return {plain(room): room for room in vacuum.abilities[Trait.ROOMS].choices}


def _rooms(mentions: tuple[Mention, ...], where: ParseContext) -> list[str] | None:
    """None if one is not in this home."""
    rooms: list[str] = []
    for mention in mentions:
        if mention.places:
            if not (places := where.index.places(mention.places[-1])):
                return None
            here = [place for place in places if plain(place) == plain(where.area or "")]
            rooms += places if mention.has("plural", "all") else here or places
        elif mention.has("here") and where.area:
            rooms.append(where.area)
    return rooms
