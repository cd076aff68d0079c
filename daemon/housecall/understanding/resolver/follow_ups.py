"""What a command takes from the one before it, in the same sentence or in the last turn."""

from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.functions.device_function import DeviceFunction
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.understanding.home.index import HomeIndex, union
from housecall.understanding.home.terms import Devices, Term
from housecall.understanding.parser.intents import DEVICE_ORDERS, MUSIC, STEPS
from housecall.understanding.resolver.addressing import addressed
from housecall.understanding.resolver.backing import BACKED, OPPOSITES
from housecall.understanding.resolver.questions import STATES
from housecall.understanding.resolver.resolution import ParseContext
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import Cues, implied
from housecall.understanding.slots.mentions import Mention, mention_of
from housecall.understanding.slots.values import Value

_BY_PREFIX = {
    **dict.fromkeys(("turn_on_", "open_", "activate_", "start_", "press_"), "on"),
    **dict.fromkeys(("turn_off_", "close_"), "off"),
    **dict.fromkeys(("set_", "select_", "tilt_"), "set"),
    **{f"{verb}_": verb for verb in ("stop", "pause", "dock", "lock", "unlock")},
    **{f"turn_{side}": side for side in ("left", "right")},
}
_BY_STEP = {
    "adjust_brightness": ("brighter", "dimmer"),
    "adjust_color_temperature": ("cooler", "warmer"),
    "adjust_temperature": ("warmer", "cooler"),
    "adjust_fan_speed": ("faster", "slower"),
    "adjust_cover": ("up", "down"),
    "adjust_player_volume": ("up", "down"),
}


@dataclass(frozen=True, slots=True)
class LastTurn:
    command: Command | None = None  # its last call for devices, as a command again
    devices: Devices = 0  # of the calls like that one
    all_devices: Devices = 0


def last_turn(where: ParseContext) -> LastTurn:
    calls = [
        call
        for call in where.context.calls
        if call.name == "get_state" or isinstance(where.catalog.get(call.name), DeviceFunction)
    ]
    if not calls:
        return LastTurn()
    if "everything" in (last := calls[-1]).name:
        return LastTurn(_as_a_command(last))
    targets = [(call, addressed(call, where)) for call in calls]
    alike = union(devices for call, devices in targets if call.name == last.name)
    return LastTurn(_as_a_command(last), alike, union(devices for _, devices in targets))


def _as_a_command(call: Call) -> Command:
    arguments = call.arguments
    if call.name == "get_state":
        states = (("action", action) for action, state in STATES.items() if state == arguments.get("state"))
        return Command("state", cues=implied(*states, *[("trait", arguments.get("about"))] * ("about" in arguments)))
    if call.name in MUSIC:
        return Command(call.name, cues=BACKED, text=str(arguments.get("query") or ""))
    if call.name == "mute_player":
        return Command("mute" if arguments["muted"] else "unmute", cues=BACKED)
    intent = next((intent for prefix, intent in _BY_PREFIX.items() if call.name.startswith(prefix)), "set")
    values = [value for name, given in arguments.items() if (value := _as_a_value(name, given, arguments.get("unit")))]
    if call.name in _BY_STEP:
        intent = _BY_STEP[call.name][arguments["by"] < 0]
    traits = [("trait", "tilt")] * ("tilt" in arguments) + [("trait", "swing")] * ("oscillate" in arguments)
    if "oscillate" in arguments:
        intent = "on" if arguments["oscillate"] else "off"
    return Command(intent, values=tuple(values), cues=BACKED | implied(*traits))


def _as_a_value(name: str, given: object, unit: str | None) -> Value | None:
    match name, given:
        case "by", int() | float():
            return Value(number=abs(given), relation="by")
        case "brightness" | "speed" | "position" | "tilt" | "volume", int() | float():
            return Value(number=given, unit="percent", relation="to")
        case "temperature" | "angle" | "kelvin" | "value", int() | float():
            units = {"kelvin": "kelvin", "value": None}
            return Value(
                number=given, unit=units.get(name, unit or "degree"), relation=None if name == "angle" else "to"
            )
        case "color", str():
            return Value(color=given)
        case "mode", str():
            return Value(mode=given)
    return None


def amended(command: Command, by: Command, index: HomeIndex) -> Command:
    """ "No wait, the bathroom" and "I mean sixty" replace what they name, and keep the rest."""
    if by.intent not in ("fragment", "set", command.intent) or (by.intent == "set" and command.intent == "off"):
        command = replace(command, intent=by.intent, values=by.values, cues=by.cues)
    elif by.values:
        values = tuple(_related_like(value, command) for value in by.values)
        command = replace(command, values=values, intent="set" if command.intent == "off" else command.intent)
    elif by.cues.has("size"):  # "but only a little"
        command = replace(command, cues=command.cues.without("size") | by.cues.only("size"))
    mentions = command.mentions
    if by.names_a_target:
        new = (_in_place_of(mention, mentions[-1], index) if mentions else mention for mention in by.mentions)
        mentions = (*mentions[:-1], *new)
    time = command.time if by.time == TimeExpression() else command.time.corrected(by.time)
    quotes = (*(one for one in command.quotes if not by.quoted(one[0])), *by.quotes)
    changed = replace(command, mentions=mentions, mentions_apart=(), exceptions=command.exceptions + by.exceptions)
    return replace(changed, time=time, text=by.text or command.text, quotes=quotes)


def _related_like(value: Value, command: Command) -> Value:
    """ "Down to forty, I mean thirty" is still "to"."""
    old = next((one for one in command.values if one.number is not None), None)
    if old is None or value.number is None:
        return value
    unit = value.unit or (None if old.unit in ("level", "full") else old.unit)
    return replace(value, relation=value.relation or old.relation, unit=unit)


def _in_place_of(mention: Mention, old: Mention, index: HomeIndex) -> Mention:
    mention = mention.like(old, index)
    return replace(mention, near=old.places[-1]) if old.places and not mention.places else mention


def alongside(fragment: Command, before: Command, index: HomeIndex) -> Command:
    """For "and the fan too", or "and the porch by twenty", after a command of the same sentence."""
    mentions = tuple(one.like(before.mentions[-1], index) if before.mentions else one for one in fragment.mentions)
    values = tuple(_related_like(value, before) for value in fragment.values) or before.values
    intent = "set" if fragment.values and before.intent in ("off", "on") else before.intent
    return replace(
        fragment, intent=intent, mentions=mentions, values=values, cues=before.cues.without("now") | fragment.cues
    )


def continued(command: Command, last: LastTurn, index: HomeIndex) -> Command:
    """Filled in from the last turn, as far as it leans on that."""
    if (before := last.command) is None:
        return command
    before = replace(before, mentions=(mention_of(last.devices),) if last.devices else ())
    is_marked = command.corrects or command.cues.has_any("also", "joiner", "now")
    is_marked |= any(mention.has("other", "also") for mention in command.mentions)
    if command.intent in ("more", "less"):
        return _further(command, before)
    if command.names_a_target:
        mentions = tuple(_like_before(mention, last, index) for mention in command.mentions)
        is_a_scene = any(mention.is_a_scene(index) for mention in command.mentions) and before.intent != "on"
        if command.intent == "fragment" and not command.values and is_marked and not is_a_scene:
            cues = before.cues | command.cues.only("also") | command.cues.only("now")
            return replace(
                command, intent=before.intent, values=before.values, cues=cues, mentions=mentions, text=before.text
            )
        is_like = is_marked or any(mention.has("one") for mention in command.mentions)
        return replace(command, mentions=mentions) if is_like and command.intent in DEVICE_ORDERS else command
    if before.intent != "state" and command.values and command.corrects and command.intent in ("fragment", "set"):
        return replace(amended(before, command, index), corrects=True)
    return command


def _further(command: Command, before: Command) -> Command:
    """ "A bit more" goes on in the direction of the last step, and "less" goes back."""
    intent = before.intent
    if intent in ("on", "off") and any(value.unit == "percent" for value in before.values):
        intent = "up" if intent == "on" else "down"
    if intent not in OPPOSITES and intent not in STEPS:
        if command.intent == "more" and intent != "on":
            return command
        intent = "up"
    cues = (
        BACKED
        | command.cues.without("more", "feel")
        | (implied(("size", "small")) if intent in ("left", "right") else Cues())
    )
    intent = OPPOSITES[intent] if command.intent == "less" else intent
    values = tuple(replace(value, relation="by") for value in command.values)
    return replace(command, intent=intent, mentions=command.mentions or before.mentions, values=values, cues=cues)


def _like_before(mention: Mention, last: LastTurn, index: HomeIndex) -> Mention:
    if not last.devices:
        return mention if mention.head else mention.plus(Term(thing="everything"))
    return mention.like(mention_of(last.devices), index)
