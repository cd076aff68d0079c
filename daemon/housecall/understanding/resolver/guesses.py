"""What a function-calling model is offered where the parser is unsure: the likeliest functions and devices."""

from dataclasses import replace

from housecall.functions.device_function import DeviceFunction
from housecall.understanding.home.index import union
from housecall.understanding.home.terms import Devices, Term
from housecall.understanding.parser.intents import DEVICE_ORDERS
from housecall.understanding.parser.parse import Parse, SpeechAct
from housecall.understanding.resolver.implication import implied_things
from housecall.understanding.resolver.resolution import ParseContext, Resolution
from housecall.understanding.resolver.targets import candidates
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in
from housecall.understanding.slots.mentions import Mention, mentions_in
from housecall_devices.device import SENSORS

_LONGEST = 40  # tokens; a longer sentence is talk


def is_about_a_device(parse: Parse, where: ParseContext) -> bool:
    """Whether it names one, or the parser gave some chance to an order."""
    chance = max(
        (sum(p for intent, p in clause.intents if intent in DEVICE_ORDERS) for clause in parse.clauses), default=0
    )
    return len(parse.sentence.words) <= _LONGEST and (chance > 0.05 or bool(_named(parse, where)))


def for_a_model(resolution: Resolution, parse: Parse, where: ParseContext) -> Resolution:
    """A target that was named but not recognised stays a veto."""
    if resolution.veto in ("unknown_target", "unknown_room", "later", "opposites"):
        return resolution
    bearing = (SpeechAct.NEGATED, SpeechAct.CONDITION, SpeechAct.REPORTED, SpeechAct.QUESTION)
    if any(clause.chance_of(*bearing) > 0.3 for clause in parse.clauses):
        return replace(resolution, veto="negation")
    devices = resolution.devices or _named(parse, where) or _implied(parse, where)
    kinds = {kind for kind, _ in where.index.by_kind(devices)}
    functions, listed = (
        (f for f in where.catalog.values() if isinstance(f, DeviceFunction)),
        where.index.listed(devices),
    )
    fitting = (f.name for f in functions if set(f.kinds) <= kinds or any(map(f.also, listed)))
    guessed = (intent for clause in parse.clauses for intent, _ in clause.intents if intent in where.catalog)
    return replace(resolution, devices=devices, veto=None, plausible=resolution.plausible.union(fitting, guessed))


def _named(parse: Parse, where: ParseContext) -> Devices:
    """The devices that any of the words point at, the nearest first."""
    terms = [term for mention in mentions_in(parse.sentence.words, where.index) for term in mention.terms]
    places = tuple(term for term in terms if term.is_place and not term.is_noun)[:1]
    found = 0
    for term in (term for term in terms if term.is_noun and term.thing != "everything"):
        these = term.name or candidates(Mention((*places, term)), where)
        found |= these if places or term.name else these & where.here or these
    return found & ~where.index.of_kinds(SENSORS)


def _implied(parse: Parse, where: ParseContext) -> Devices:
    cues = cues_in(parse.sentence.words)
    intents = [intent for clause in parse.clauses for intent, _ in clause.intents if intent in DEVICE_ORDERS]
    things = [word for intent in intents for word in implied_things(Command(intent, cues=cues), Mention())]
    found = [candidates(Mention((Term(thing=word),)), where) for word in dict.fromkeys(things)]
    return union(these & where.here or these for these in found)
