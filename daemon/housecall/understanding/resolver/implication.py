"""What a command is about where it names no device: "brighter" is about the lights."""

from collections.abc import Iterator
from dataclasses import replace

from housecall.understanding.home.index import union
from housecall.understanding.home.terms import Devices, Term
from housecall.understanding.home.things import IMPLIED_BY, ROAMING
from housecall.understanding.resolver.resolution import ParseContext
from housecall.understanding.resolver.targets import candidates
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.mentions import Mention, mention_of
from housecall.understanding.slots.values import TEMPERATURES
from housecall_devices.device import Trait

_BY_INTENT = {
    **{intent: (word,) for intent, word in IMPLIED_BY.items()},
    "warmer": ("heating",),
    "cooler": ("thermostat", "fan"),
}
_BY_TRAIT = {
    **dict.fromkeys(("brightness", "color", "kelvin"), ("light",)),
    **dict.fromkeys(("temperature", "target", "warmth"), ("thermostat",)),
    **dict.fromkeys(("speed", "swing"), ("fan",)),
    "tilt": ("blind",),
    "position": ("cover",),
}
_BY_UNIT = {"kelvin": "light", "gear": "fan", **dict.fromkeys(TEMPERATURES, "thermostat")}


def readings_of(command: Command, mention: Mention, where: ParseContext, referent: Devices) -> Iterator[Mention]:
    """The mention as it may be meant, the likeliest first. `referent` is what "it" means."""
    index = where.index
    knows_the_places = all(map(index.places, mention.places))
    if mention.head and mention.has("other") and mention.has("home") and where.here and not command.exceptions:
        yield replace(mention, among=index.everything & ~where.here)  # "in the rest of the house"
    elif mention.has("other") and not command.exceptions:
        if referent:
            yield _the_other(mention, where, referent)
    elif mention.head or mention.among is not None or mention.is_unknown:
        yield mention
        if mention.thing == "humidity" and command.intent in ("set", "up", "down"):
            humidifiers = index.of(one for one in index.devices if one.can_set(Trait.HUMIDITY))
            yield from [replace(mention, terms=tuple(mention.places), among=humidifiers)] * bool(humidifiers)
        goes_anywhere = mention.head and index.described(mention.head) & union(map(index.being, ROAMING))
        if (goes_anywhere or mention.thing == "coffee" or command.intent == "clean") and knows_the_places:
            yield _anywhere(mention)
    else:
        if mention.descriptions:
            yield mention
        if referent and _may_mean_the_referent(command, mention, where):
            yield mention_of(referent)
        for word in implied_things(command, mention):
            locks_up = command.intent == "lock" and not mention.has("pronoun")
            noun = Term(thing=word, plural=locks_up)
            # "Slow down" is for a fan only if there is one in the room.
            is_vague = word == "fan" and not (mention.places or command.values or command.cues.has("trait", "swing"))
            yield mention.plus(noun, flag="here" if is_vague else None)
            if word in (*ROAMING, "coffee") and knows_the_places:
                yield _anywhere(mention).plus(noun)


def _may_mean_the_referent(command: Command, mention: Mention, where: ParseContext) -> bool:
    """ "Too bright" is about the lamp that has just come on, but not about one that was only asked after."""
    if mention.terms or mention.has("here", "home", "all", "surface"):
        return False
    if mention.has("pronoun") or not (command.cues.has("implied") or is_a_complaint(command)):
        return True
    calls = where.context.calls
    return is_a_complaint(command) and bool(calls) and calls[-1].name.startswith(("turn_on", "adjust", "set"))


def is_a_complaint(command: Command) -> bool:
    feelings = {"brighter": "dark", "dimmer": "bright", "warmer": "cold", "cooler": "hot"}
    return command.intent in feelings and command.cues.has("feel", feelings[command.intent])


def _anywhere(mention: Mention) -> Mention:
    """For what serves any room, wherever it lives."""
    terms = tuple(term for term in mention.terms if term.name or not term.is_place)
    return replace(mention, terms=terms, flags=mention.flags - {"here", "home"})


def _the_other(mention: Mention, where: ParseContext, referent: Devices) -> Mention:
    index, lamps = where.index, where.index.being("lamp")
    if not mention.head and referent & lamps and lamps & ~referent and not mention.has("plural"):
        mention = mention.plus(Term(thing="lamp"))
    mention = mention.like(mention_of(referent), index)
    others = index.everything & ~referent
    room = index.listed(referent & -referent)[0].room
    same_room = candidates(replace(mention, among=others & index.within(room)), where)
    return replace(mention, among=same_room if same_room and not mention.has("all", "home") else others)


def implied_things(command: Command, mention: Mention) -> tuple[str, ...]:
    """The words for devices that the command implies, the likeliest first."""
    cues, values = command.cues, command.values
    if mention.site:
        return ("screen",)
    if mention.has("surface") or cues.has("action", "clean"):
        return _BY_INTENT["clean"]
    if any(value.color or value.unit == "kelvin" or (value.kelvin and not value.mode) for value in values):
        return (
            ("light",) if command.intent not in ("warmer", "cooler") or cues.has("trait", "color") else ("thermostat",)
        )
    if cues.has("implied"):
        return tuple(sorted(cues.of("implied")))
    if command.intent in ("warmer", "cooler") and cues.has("trait", "color", "kelvin"):
        return ("light",)
    by_trait = next((things for trait, things in _BY_TRAIT.items() if cues.has("trait", trait)), ())
    by_value = ("thermostat" if value.mode else _BY_UNIT.get(value.unit or "") for value in values)
    return _BY_INTENT.get(command.intent) or by_trait or tuple(filter(None, by_value)) or _for_a_place(command, mention)


def _for_a_place(command: Command, mention: Mention) -> tuple[str, ...]:
    switches = command.intent in ("on", "off")
    if mention.has("all", "other") or (mention.has("every") and not mention.has("pronoun")):
        return ("everything",) if switches else ()
    if switches and command.cues.has("action", "open", "close") and any(one.room == "garage" for one in mention.terms):
        return ("garage",)
    if not mention.places or any(value.unit is None and value.number is not None for value in command.values):
        return ()  # "the bedroom to twenty" may be degrees or percent
    return ("light",) if command.intent in ("on", "off", "set", "up", "down", "toggle") else ()
