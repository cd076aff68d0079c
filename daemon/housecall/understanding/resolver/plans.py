"""The calls that a command comes to, for each kind of device."""

from collections.abc import Callable

from housecall.functions.kinds import KINDS
from housecall.languages.numbers import tidy
from housecall.languages.text import tokens
from housecall.understanding.home.things import CLEANERS
from housecall.understanding.parser.intents import MUSIC
from housecall.understanding.resolver.levels import for_fans, for_lights, for_thermostats, option_of
from housecall.understanding.resolver.plan_input import PERCENTS, Incomplete, PlanInput, Planned
from housecall.understanding.resolver.player_plans import for_players
from housecall.understanding.slots.cues import cues_in
from housecall.understanding.slots.values import TEMPERATURES
from housecall_devices.device import SENSORS, Kind, Trait

_A_SMALL_TURN = 10
_WARMED = (None, "blanket", "boiler", "heater", "heating", "oven", "kettle", "coffee", "iron")  # by switching them on
_MENDED_BY = {"brighter": ("light", "lamp"), "cooler": ("fan",), "warmer": _WARMED}


def plan(kind: Kind | None, order: PlanInput) -> list[Planned]:
    """Empty if the words do not fit that kind. None stands for "everything". Raises `Incomplete`."""
    if order.intent in MUSIC and kind is not Kind.PLAYER:
        return []
    actions = KINDS[kind].actions if kind else ()
    by_an_action: list[Planned] = [
        (action.call, {**action.arguments}) for action in actions if order.intent in action.intents
    ]
    if order.intent == "fragment" and not (by_an_action or kind in (*SENSORS, None)):
        raise Incomplete("action")
    planned = _PLANS[kind](order) if kind in _PLANS else by_an_action
    return [] if order.left else planned


def _for_humidifiers(order: PlanInput) -> list[Planned]:
    step, amount = order.step(), order.amount("percent", None)
    preset = option_of(order, Trait.PRESET)
    if step and not (amount and amount.relation == "to"):
        # Turning up a dehumidifier may be meant either way.
        is_about_the_air = any(mention.thing == "humidity" for mention in order.command.mentions)
        if order.devices[0].device_class == "dehumidifier" and not is_about_the_air:
            raise Incomplete("value")
        return [("adjust_humidity", {"by": step * ((amount and amount.number) or order.size(5, 5, 15))})]
    given = {"humidity": amount and amount.number, "preset": preset}
    arguments = {name: value for name, value in given.items() if value is not None}
    return [("set_humidifier", arguments)] if arguments else _or_ask(order, "value")


def _for_switches(order: PlanInput) -> list[Planned]:
    is_a_level = order.intent in ("set", "up", "down") or (order.intent == "on" and order.left)
    if is_a_level and (humidifiers := [device for device in order.devices if device.can_set(Trait.HUMIDITY)]):
        return _for_humidifiers(order) if humidifiers == list(order.devices) else []
    if order.is_about("swing") or (order.intent == "set" and order.left):
        return []
    if order.intent == "set":
        raise Incomplete("action")
    if order.intent in ("stop", "pause") and _plays_media(order):
        return []  # that is for what it plays, and not for its mains
    power = True if order.thing in _MENDED_BY.get(order.intent, ()) else order.power()
    if order.intent == "clean" and order.thing in CLEANERS:
        power = True
    return [] if power is None else [("turn_on_switch" if power else "turn_off_switch", {})]


def _plays_media(order: PlanInput) -> bool:
    names = (tokens(name) for device in order.devices for name in (device.name, *device.aliases))
    return order.thing in ("tv", "player", "radio") or any(map(cues_in(*names).has, ("sounds", "speaker")))


def _for_everything(order: PlanInput) -> list[Planned]:
    return [(f"turn_{order.intent}_everything", {})] if order.intent in ("on", "off") else []


def _direction(order: PlanInput) -> int:
    """1 to open, -1 to close, 0 for neither."""
    cues = order.command.cues
    if order.thing == "awning" and cues.has_any("outward", "inward"):
        return 1 if cues.has("outward") else -1
    if order.intent == "toggle":
        return -1 if any(order.states(Trait.POSITION)) or "open" in order.states(Trait.MOTION) else 1
    return {"on": 1, "off": -1}.get(order.intent) or order.step()


def _for_covers(order: PlanInput) -> list[Planned]:
    if not order.is_about("tilt"):
        return _for_openings(order, "cover")
    direction, amount = _direction(order), order.amount(*PERCENTS)
    if not (amount or direction):
        raise Incomplete("position")
    return [("tilt_cover", {"tilt": amount.number if amount else 50 + 50 * direction})]


def _for_openings(order: PlanInput, noun: str) -> list[Planned]:
    if order.intent in ("stop", "pause"):
        return [(f"stop_{noun}", {})]
    direction, cues = _direction(order), order.command.cues
    if not (direction or order.intent == "set"):
        return []
    amount = order.amount(*PERCENTS)
    if amount and amount.number is not None and (amount.unit != "full" or not direction):
        if amount.relation == "by" or (amount.relation is None and cues.has("more")):
            return [("adjust_cover", {"by": direction * amount.number})] if direction and noun == "cover" else []
        how_far_closed = direction < 0 and amount.relation is None
        position = 0 if amount.unit == "level" and amount.number == 1 else amount.number
        return [(f"open_{noun}", {"position": tidy(100 - position) if how_far_closed else position})]
    if not direction:
        return _or_ask(order, "position")
    if not amount and (cues.has_any("size", "more") or order.is_about("position", "strength")):
        by = direction * order.size(20, 20, 50) * (-1 if cues.has("more", "down") else 1)
        return [("adjust_cover", {"by": by})] if noun == "cover" else _or_ask(order, "position")
    return [(f"open_{noun}" if direction > 0 else f"close_{noun}", {})]


def _or_ask(order: PlanInput, key: str) -> list[Planned]:
    if order.left:
        return []
    raise Incomplete(key)


def _for_valves(order: PlanInput) -> list[Planned]:
    if order.thing in ("sprinkler", "water", "gas") and order.intent in ("stop", "pause"):
        return [("close_valve", {})]
    return _for_openings(order, "valve")


def _for_locks(order: PlanInput) -> list[Planned]:
    """ "On" and "off" never work a lock: nobody agrees on which is which."""
    cues = order.command.cues
    if order.intent == "unlock" or (order.intent == "on" and cues.has("action", "open", "unlock")):
        return [("unlock_door", {})]
    if order.intent == "lock" or (order.intent == "off" and cues.has("action", "close", "lock")):
        return [("lock_door", {})]
    return []


def _for_numbers(order: PlanInput) -> list[Planned]:
    step = order.step("faster", "slower", "warmer", "cooler", "brighter", "dimmer")
    if not (step or order.intent == "set"):
        return []
    amount = order.amount(None, "percent", "gear", "level", "full", *TEMPERATURES)
    ability, now = order.devices[0].abilities.get(Trait.VALUE), order.states(Trait.VALUE)[0]
    number = amount.number or 0 if amount else None
    if amount and amount.unit in ("level", "full"):
        if not ability or ability.minimum is None or ability.maximum is None:
            raise Incomplete("value")
        share = 0 if number == 1 or (amount.unit == "full" and step < 0) else (number or 0) / 100
        return [("set_number", {"value": tidy(ability.minimum + share * (ability.maximum - ability.minimum))})]
    if amount and (amount.relation == "to" or (not step and amount.relation is None)):
        return [("set_number", {"value": number})]
    if step and isinstance(now, int | float):
        return [("set_number", {"value": tidy(now + step * (number or (ability and ability.step) or 1))})]
    return _or_ask(order, "value")


def _for_selects(order: PlanInput) -> list[Planned]:
    if order.intent not in ("on", "set"):
        return []
    option = option_of(order, Trait.VALUE)
    return [("select_option", {"option": option})] if option else _or_ask(order, "option")


def _for_mounts(order: PlanInput) -> list[Planned]:
    amount = order.amount("degree", None)
    if order.intent in ("left", "right"):
        if amount or order.command.cues.has("size"):
            return [(f"turn_{order.intent}", {"angle": amount.number if amount else _A_SMALL_TURN})]
        return _or_ask(order, "angle")
    if order.intent != "set":
        return []
    ability, now = order.devices[0].abilities.get(Trait.ANGLE), order.states(Trait.ANGLE)[0]
    if amount and amount.relation == "to" and ability and not order.devices[0].can_set(Trait.TURN):
        start = now if isinstance(now, int | float) else ((ability.minimum or 0) + (ability.maximum or 0)) / 2
        angle = (amount.number or 0) - start
        return [("turn_right" if angle > 0 else "turn_left", {"angle": tidy(abs(angle))})]
    return _or_ask(order, "side")


def _for_screens(order: PlanInput) -> list[Planned]:
    site = next((mention.site for mention in order.command.mentions if mention.site), None)
    return [("open_browser", {"site": site} if site else {})] if order.intent == "on" else []


# For kinds that take values or go by more than the intent. The others' actions list their intents.
_PLANS: dict[Kind | None, Callable[[PlanInput], list[Planned]]] = {
    None: _for_everything,
    Kind.LIGHT: for_lights,
    Kind.FAN: for_fans,
    Kind.CLIMATE: for_thermostats,
    Kind.SELECT: _for_selects,
    Kind.SWITCH: _for_switches,
    Kind.COVER: _for_covers,
    Kind.VALVE: _for_valves,
    Kind.LOCK: _for_locks,
    Kind.NUMBER: _for_numbers,
    Kind.MOUNT: _for_mounts,
    Kind.SCREEN: _for_screens,
    Kind.PLAYER: for_players,
}
