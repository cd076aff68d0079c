"""The calls that a command comes to, for each kind of device."""

from collections.abc import Callable

from housecall.functions.kinds import KINDS
from housecall.languages.numbers import tidy
from housecall.languages.text import tokens
from housecall.understanding.home.things import CLEANERS
from housecall.understanding.parser.intents import MUSIC
from housecall.understanding.resolver.effect import PERCENTS, Effect, Incomplete, Planned
from housecall.understanding.resolver.levels import for_fans, for_lights, for_thermostats, option_of
from housecall.understanding.resolver.player_plans import for_players
from housecall.understanding.slots.cues import cues_in
from housecall.understanding.slots.values import TEMPERATURES
from housecall_devices.device import SENSORS, Kind, Trait

_A_SMALL_TURN = 10
_WARMED = (None, "blanket", "boiler", "heater", "heating", "oven", "kettle", "coffee", "iron")  # by switching them on
_MENDED_BY = {"brighter": ("light", "lamp"), "cooler": ("fan",), "warmer": _WARMED}


def plan(kind: Kind | None, effect: Effect) -> list[Planned]:
    """Empty if the words do not fit that kind. None stands for "everything". Raises `Incomplete`."""
    if effect.intent in MUSIC and kind is not Kind.PLAYER:
        return []
    actions = KINDS[kind].actions if kind else ()
    by_an_action: list[Planned] = [
        (action.call, {**action.arguments}) for action in actions if effect.intent in action.intents
    ]
    if effect.intent == "fragment" and not (by_an_action or kind in (*SENSORS, None)):
        raise Incomplete("action")
    planned = _PLANS[kind](effect) if kind in _PLANS else by_an_action
    return [] if effect.left else planned


def _for_humidifiers(effect: Effect) -> list[Planned]:
    step, amount = effect.step(), effect.amount("percent", None)
    preset = option_of(effect, Trait.PRESET)
    if step and not (amount and amount.relation == "to"):
        # Turning up a dehumidifier may be meant either way.
        is_about_the_air = any(mention.thing == "humidity" for mention in effect.command.mentions)
        if effect.devices[0].device_class == "dehumidifier" and not is_about_the_air:
            raise Incomplete("value")
        return [("adjust_humidity", {"by": step * ((amount and amount.number) or effect.size(5, 5, 15))})]
    given = {"humidity": amount and amount.number, "preset": preset}
    arguments = {name: value for name, value in given.items() if value is not None}
    return [("set_humidifier", arguments)] if arguments else _or_ask(effect, "value")


def _for_switches(effect: Effect) -> list[Planned]:
    is_a_level = effect.intent in ("set", "up", "down") or (effect.intent == "on" and effect.left)
    if is_a_level and (humidifiers := [device for device in effect.devices if device.can_set(Trait.HUMIDITY)]):
        return _for_humidifiers(effect) if humidifiers == list(effect.devices) else []
    if effect.is_about("swing") or (effect.intent == "set" and effect.left):
        return []
    if effect.intent == "set":
        raise Incomplete("action")
    if effect.intent in ("stop", "pause") and _plays_media(effect):
        return []  # that is for what it plays, and not for its mains
    power = True if effect.thing in _MENDED_BY.get(effect.intent, ()) else effect.power()
    if effect.intent == "clean" and effect.thing in CLEANERS:
        power = True
    return [] if power is None else [("turn_on_switch" if power else "turn_off_switch", {})]


def _plays_media(effect: Effect) -> bool:
    names = (tokens(name) for device in effect.devices for name in (device.name, *device.aliases))
    return effect.thing in ("tv", "player", "radio") or any(map(cues_in(*names).has, ("sounds", "speaker")))


def _for_everything(effect: Effect) -> list[Planned]:
    return [(f"turn_{effect.intent}_everything", {})] if effect.intent in ("on", "off") else []


def _direction(effect: Effect) -> int:
    """1 to open, -1 to close, 0 for neither."""
    cues = effect.command.cues
    if effect.thing == "awning" and cues.has_any("outward", "inward"):
        return 1 if cues.has("outward") else -1
    if effect.intent == "toggle":
        return -1 if any(effect.states(Trait.POSITION)) or "open" in effect.states(Trait.MOTION) else 1
    return {"on": 1, "off": -1}.get(effect.intent) or effect.step()


def _for_covers(effect: Effect) -> list[Planned]:
    if not effect.is_about("tilt"):
        return _for_openings(effect, "cover")
    direction, amount = _direction(effect), effect.amount(*PERCENTS)
    if not (amount or direction):
        raise Incomplete("position")
    return [("tilt_cover", {"tilt": amount.number if amount else 50 + 50 * direction})]


def _for_openings(effect: Effect, noun: str) -> list[Planned]:
    if effect.intent in ("stop", "pause"):
        return [(f"stop_{noun}", {})]
    direction, cues = _direction(effect), effect.command.cues
    if not (direction or effect.intent == "set"):
        return []
    amount = effect.amount(*PERCENTS)
    if amount and amount.number is not None and (amount.unit != "full" or not direction):
        if amount.relation == "by" or (amount.relation is None and cues.has("more")):
            return [("adjust_cover", {"by": direction * amount.number})] if direction and noun == "cover" else []
        how_far_closed = direction < 0 and amount.relation is None
        position = 0 if amount.unit == "level" and amount.number == 1 else amount.number
        return [(f"open_{noun}", {"position": tidy(100 - position) if how_far_closed else position})]
    if not direction:
        return _or_ask(effect, "position")
    if not amount and (cues.has_any("size", "more") or effect.is_about("position", "strength")):
        by = direction * effect.size(20, 20, 50) * (-1 if cues.has("more", "down") else 1)
        return [("adjust_cover", {"by": by})] if noun == "cover" else _or_ask(effect, "position")
    return [(f"open_{noun}" if direction > 0 else f"close_{noun}", {})]


def _or_ask(effect: Effect, key: str) -> list[Planned]:
    if effect.left:
        return []
    raise Incomplete(key)


def _for_valves(effect: Effect) -> list[Planned]:
    if effect.thing in ("sprinkler", "water", "gas") and effect.intent in ("stop", "pause"):
        return [("close_valve", {})]
    return _for_openings(effect, "valve")


def _for_locks(effect: Effect) -> list[Planned]:
    """ "On" and "off" never work a lock: nobody agrees on which is which."""
    cues = effect.command.cues
    if effect.intent == "unlock" or (effect.intent == "on" and cues.has("action", "open", "unlock")):
        return [("unlock_door", {})]
    if effect.intent == "lock" or (effect.intent == "off" and cues.has("action", "close", "lock")):
        return [("lock_door", {})]
    return []


def _for_numbers(effect: Effect) -> list[Planned]:
    step = effect.step("faster", "slower", "warmer", "cooler", "brighter", "dimmer")
    if not (step or effect.intent == "set"):
        return []
    amount = effect.amount(None, "percent", "gear", "level", "full", *TEMPERATURES)
    ability, now = effect.devices[0].abilities.get(Trait.VALUE), effect.states(Trait.VALUE)[0]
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
    return _or_ask(effect, "value")


def _for_selects(effect: Effect) -> list[Planned]:
    if effect.intent not in ("on", "set"):
        return []
    option = option_of(effect, Trait.VALUE)
    return [("select_option", {"option": option})] if option else _or_ask(effect, "option")


def _for_mounts(effect: Effect) -> list[Planned]:
    amount = effect.amount("degree", None)
    if effect.intent in ("left", "right"):
        if amount or effect.command.cues.has("size"):
            return [(f"turn_{effect.intent}", {"angle": amount.number if amount else _A_SMALL_TURN})]
        return _or_ask(effect, "angle")
    if effect.intent != "set":
        return []
    ability, now = effect.devices[0].abilities.get(Trait.ANGLE), effect.states(Trait.ANGLE)[0]
    if amount and amount.relation == "to" and ability and not effect.devices[0].can_set(Trait.TURN):
        start = now if isinstance(now, int | float) else ((ability.minimum or 0) + (ability.maximum or 0)) / 2
        angle = (amount.number or 0) - start
        return [("turn_right" if angle > 0 else "turn_left", {"angle": tidy(abs(angle))})]
    return _or_ask(effect, "side")


def _for_screens(effect: Effect) -> list[Planned]:
    site = next((mention.site for mention in effect.command.mentions if mention.site), None)
    return [("open_browser", {"site": site} if site else {})] if effect.intent == "on" else []


# For kinds that take values or go by more than the intent. The others' actions list their intents.
_PLANS: dict[Kind | None, Callable[[Effect], list[Planned]]] = {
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
