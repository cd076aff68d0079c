"""From a clause such as "when the gate opens" to the devices and the event that are to be watched."""

from dataclasses import dataclass, replace
from typing import Any

from housecall.functions.kinds import kinds_that
from housecall.functions.readings import is_a_meter, number
from housecall.languages.text import tokens
from housecall.store.automations import COMPARISONS
from housecall.understanding.home.index import union
from housecall.understanding.home.terms import Devices, Term
from housecall.understanding.parser.parse import Slot
from housecall.understanding.resolver import misses
from housecall.understanding.resolver.addressing import address_of
from housecall.understanding.resolver.questions import resolve_question
from housecall.understanding.resolver.resolution import ParseContext, Unresolved, declined
from housecall.understanding.resolver.targets import candidates
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import Cues, event_cues, implied
from housecall.understanding.slots.events import Amount, amount_in, times_in, words_outside
from housecall.understanding.slots.mentions import Mention, mention_of
from housecall_devices.device import SENSORS, Device, Kind, Trait

CANNOT_WAIT = declined("cannot.condition", "condition")
_LEFT_FOR_S = 300
_WITH_A_NUMBER = kinds_that(lambda kind: kind.measures is Trait.VALUE)
_PARTS = (*SENSORS, Kind.BUTTON, *kinds_that(lambda kind: kind.is_setting))  # of an appliance
_DETECTORS = ("motion", "leak", "smoke")
ACTIONS = {"open": "open", "closed": "close", "on": "on", "off": "off", "locked": "lock", "unlocked": "unlock"}
# Of several that were said, the earlier here count, and the later are only small words: "motion on the porch".
_RANKS = (
    {"offline", "online"}, {*COMPARISONS}, {"low"}, {"locked", "unlocked"}, {"done", "docked", "error"},
    {"open", "closed"}, {"detected", "clear"}, {"running"}, {"off"}, {"on"},
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Watched:
    arguments: dict[str, Any]  # of `add_automation`
    devices: Devices
    cues: Cues


def watched(command: Command, where: ParseContext, referent: Devices, knows_the_sun: bool) -> Watched:
    """Raises `Question` or `Unresolved`."""
    cues, amount = event_cues(*words_outside(command)), amount_in(command)
    if cues.has("unless") or command.exceptions:
        raise Unresolved(CANNOT_WAIT)
    event = _event(command, cues, amount)
    if (times := times_in(command, knows_the_sun)) is None:
        raise Unresolved(declined("cannot.event_hours", "condition"))
    mentions = _mentions(command, event, cues, referent)
    if _is_of_any(command):
        mentions = [one.plus(flag="all") for one in mentions]
    devices = union(_devices(one, position, event, amount, where) for position, one in enumerate(mentions))
    listed = where.index.listed(devices)
    if event == "off" and cues.has("sounds") and all(device.kind is Kind.BINARY_SENSOR for device in listed):
        event = "detected"
    if event == "reaches" and amount:
        now = number(listed[0], where.index.home.state(listed[0]))
        event = "at_most" if now is not None and now > amount.number else "at_least"
    arguments = {
        "devices": [name_of(device, where) for device in listed],
        "event": event,
        "value": amount.number if amount and event in COMPARISONS else None,
        "unit": amount.unit if amount and amount.unit not in ("degree", "percent") else None,
        "seconds": times.seconds
        or (_LEFT_FOR_S if cues.has("lingers") and event in ("open", "on", "unlocked") else None),
        "after": times.after,
        "before": times.before,
        "until": times.until,
    }
    return Watched({name: value for name, value in arguments.items() if value is not None}, devices, cues)


def name_of(device: Device, where: ParseContext) -> str:
    """By which the guard finds it from any room."""
    address = address_of(device, where.index.everything, where.index)
    return device.id if "room" in address else str(address["device"])


def _is_of_any(command: Command) -> bool:
    """ "When a window opens"."""
    ahead = (run[-2:] for run in words_outside(command)[:-1])
    starts = (tokens(quote)[:2] for quote in command.quoted(Slot.TARGET))
    return event_cues(*ahead, *starts).has("any") and all(one.thing != "motion" for one in command.mentions)


def _event(command: Command, cues: Cues, amount: Amount | None) -> str:
    """One of `Event`, or "reaches"."""
    said = cues.of("event") | event_cues(*map(tokens, command.quoted(Slot.TARGET))).of("event") & {"clear"}
    if amount is None or not command.quoted(Slot.VALUE):  # "for over an hour", "we left it open"
        said -= set() if amount and amount.unit else {*COMPARISONS}
    if {"at_least", "at_most"} & said and len({*COMPARISONS} & said) > 1:  # 升到二十六度以上
        said -= {"above", "below"}
    first = next((said & rank for rank in _RANKS if said & rank), set())
    is_of_a_detector = any(mention.thing in _DETECTORS for mention in command.mentions)
    if amount and not first & {*COMPARISONS} and cues.has("reaches"):
        return "reaches"
    if is_of_a_detector and not first & {"offline", "online", "low", "open", "closed", "locked", "unlocked"}:
        is_of_nobody = cues.has("nobody") or event_cues(tokens(command.said)).has("nobody")
        names_another = any(one.head and one.thing not in _DETECTORS for one in command.mentions)
        if not names_another:
            return "clear" if is_of_nobody or first & {"clear", "done"} else "detected"
    if cues.has("nobody") or event_cues(*map(tokens, command.quoted(Slot.TARGET))).has("nobody"):
        first = {"clear"} if not any(one.head for one in command.mentions) else set()
    if len(first) != 1 or (command.quoted(Slot.VALUE) and not first & {*COMPARISONS}):
        wants_a_number = command.cues.has("feel") and command.names_a_target and amount is None
        raise Unresolved(declined("cannot.event_value", "condition") if wants_a_number else CANNOT_WAIT)
    return first.pop()


def _mentions(command: Command, event: str, cues: Cues, referent: Devices) -> list[Mention]:
    mentions = list(command.mentions)
    if event not in ("detected", "clear"):  # "someone opens the gate"
        mentions = [one for one in mentions if one.thing != "motion"] or mentions
    appliance = min(event_cues(*map(tokens, command.quoted(Slot.TARGET, Slot.PLACE))).of("appliance"), default=None)
    implied_one = min(cues.of("appliance"), default=None)
    if (
        event == "done"
        and (appliance or implied_one)
        and all(one.thing in (None, "water") and not one.is_named for one in mentions)
    ):
        return [Mention((Term(thing="dryer" if implied_one == "dryer" else appliance or implied_one),))]
    if event in ("detected", "clear") and not any(one.head for one in mentions):
        places = [term for one in mentions for term in one.places]
        if places or any(one.has("here") for one in mentions) or cues.has("nobody"):
            return [Mention((*places, Term(thing="motion")))]
    if any(one.terms or one.has("here") for one in mentions):
        return mentions
    if referent:
        return [mention_of(referent)]
    if event in (*COMPARISONS, "reaches") and command.cues.has("trait", "temperature"):
        return [Mention()]
    raise Unresolved(CANNOT_WAIT)


def _devices(mention: Mention, position: int, event: str, amount: Amount | None, where: ParseContext) -> Devices:
    index = where.index
    if event in (*COMPARISONS, "reaches"):
        found = _measuring(mention, amount, where)
    elif event in ("done", "running"):
        found = _working(mention, where)
    elif event in ("offline", "online", "low"):
        found = candidates(mention, where)
        found &= ~index.of(device for device in index.listed(found) if found & index.having("id", device.part_of or ""))
    else:
        action = implied(("action", ACTIONS[event])) if event in ACTIONS else Cues()
        if mention.head or not mention.places or mention.descriptions:
            found = _asked(mention, action, where)
        else:  # "the garage" opens, but not the kitchen
            found = _asked(mention.plus(Term(thing="garage")), action, where) if event in ("open", "closed") else 0
    if not found:
        raise Unresolved(
            misses.miss(mention, where) if mention.head or (mention.is_unknown and event != "done") else CANNOT_WAIT
        )
    is_one_room = len({device.room for device in index.listed(found)}) == 1
    are_together = is_one_room and (
        mention.thing in ("light", "curtain", "blind") or event in (*COMPARISONS, "detected", "clear")
    )
    is_of_any = mention.has("plural", "all", "home") or mention.thing in ("everything", "leak", "smoke")
    if found.bit_count() > 1 and not (are_together or is_of_any):
        question = misses.which(found, where)
        question.mention = position
        raise question
    return found


def _asked(mention: Mention, cues: Cues, where: ParseContext) -> Devices:
    """The devices that a question about them would read."""
    try:
        return resolve_question(Command("state", (mention,), cues=cues), where, 0).devices
    except Unresolved:
        return 0


def _measuring(mention: Mention, amount: Amount | None, where: ParseContext) -> Devices:
    index, unit = where.index, amount.unit if amount else None
    sensors = index.of_kinds(_WITH_A_NUMBER)
    named = _asked(mention, Cues(), where) if mention.head else 0
    if unit in ("W", "kW"):
        meters = index.of(filter(is_a_meter, index.listed(named)))
        return meters or _asked(mention, implied(("meters", "power")), where) & index.having("class", "power")
    is_of_degrees = unit in ("degree", "°C", "°F")
    if own := named & (index.being("thermometer") if is_of_degrees else sensors):
        return own & sensors or own
    thermometers = _asked(mention, implied(("trait", "temperature")), where) & index.being("thermometer")
    return 0 if unit == "percent" else thermometers & sensors or thermometers


def _working(mention: Mention, where: ParseContext) -> Devices:
    """An appliance, or else the one sensor that is all there is of it."""
    index = where.index
    if not mention.head:
        return 0
    found = _asked(mention, Cues(), where)
    words = [replace(term, name=0) if term.thing else term for term in mention.terms]
    parts = found or candidates(Mention((*words, Term(thing="everything"))), where)
    tellers = (index.having("class", "running"), ~index.of_kinds(_PARTS))
    rest = (index.having("class", "power"), index.of_kinds(SENSORS))
    return next((parts & those for those in (*tellers, *rest) if parts & those), parts)
