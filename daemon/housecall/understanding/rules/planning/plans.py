"""The calls that a frame comes to, for each kind of device."""

from collections.abc import Callable

from housecall.languages.numbers import tidy
from housecall.understanding.rules.planning.effects import OFF, ON, Effects, Incomplete, Intent
from housecall.understanding.rules.planning.plans_for_levels import for_fans, for_lights, for_selects, for_thermostats
from housecall_devices.device import Kind, Trait

_A_SMALL_TURN = 10
_WARMED = (
    None,
    "blanket",
    "boiler",
    "heater",
    "oven",
    "kettle",
    "coffee",
    "iron",
)  # to warm these up is to switch them on


def plan(kind: Kind | None, effects: Effects) -> list[Intent]:
    """Empty if the words do not fit that kind. None stands for "everything". Raises `Incomplete`."""
    intents = _PLANS[kind](effects) if kind in _PLANS else []
    return [] if effects.left else intents


def _or_ask(effects: Effects, key: str = "action") -> list[Intent]:
    if effects.left:
        return []
    raise Incomplete(key)


def _for_switches(effects: Effects) -> list[Intent]:
    power = effects.power()
    if power is None and (effects.is_wanted or effects.take("complaint", *_MENDED_BY.get(effects.thing, ("",)))):
        power = True
    if (
        power is None
        and effects.thing in _WARMED
        and effects.peek("trait") == "warmth"
        and effects.peek("step") == "up"
    ):
        power = True if effects.frame.has("heats") and effects.step("warmth") else None
    if (
        power is None
        and effects.frame.has("flips")
        and not effects.left
        and effects.thing in ("light", "lamp", "switch")
    ):
        power = effects.flipped()
    if power is None:
        return _or_ask(effects)
    if power and effects.frame.has("product", "implied"):
        effects.take("size")
    return [("turn_on_switch" if power else "turn_off_switch", {})]


def _for_everything(effects: Effects) -> list[Intent]:
    if effects.peek_left("toggle") or (effects.peek_left("open") and not effects.frame.has("switching")):
        return []
    power = effects.power()
    return [] if power is None else [("turn_on_everything" if power else "turn_off_everything", {})]


def _for_covers(effects: Effects) -> list[Intent]:
    if effects.take("trait", "tilt"):
        direction = _opening(effects)
        amount = effects.amount("percent", "level", None)
        return (
            [("tilt_cover", {"tilt": amount.value if amount else 50 + 50 * direction})]
            if amount or direction
            else _or_ask(effects, "position")
        )
    return _for_openings(effects, "cover")


def _opening(effects: Effects) -> int:
    """1 to open, -1 to close, 0 for neither. 开小一点 ("open it smaller") closes."""
    if effects.thing == "awning" and effects.frame.has("outward", "inward"):
        effects.take("action", "open", "off")
        return 1 if effects.frame.has("outward") else -1
    opens, closes = effects.take("action", "open", "on"), effects.take("action", "close", "off")
    effects.take("action", *(("close", "off") if closes else ("open", "on")))  # "shut it off"
    if opens and closes:
        return int(opens == "open" and any("either_way" in part for part in effects.frame.effects))  # "draw them open"
    verb = 1 if opens else -1 if closes else 0
    if verb and not effects.peek("step"):
        return -verb if effects.take("more") == "down" else verb
    step = effects.step("position", "strength")
    return verb if verb < 0 else step or verb


def _for_openings(effects: Effects, noun: str) -> list[Intent]:
    if effects.take("action", "stop", "pause"):
        effects.take("action", "open", "close")
        return [(f"stop_{noun}", {})]
    traits = effects.about("position", "strength")
    direction = _opening(effects)
    amount = effects.amount("percent", "level", "full", None)
    if amount and amount.unit != "full":
        if amount.relation == "by" or (amount.relation is None and effects.peek("more")):
            return [(f"adjust_{noun}", {"by": direction * amount.value})] if direction and noun == "cover" else []
        how_far_closed = direction < 0 and amount.relation is None
        position = 0 if amount.unit == "level" and amount.value == 1 else amount.value
        return [(f"open_{noun}", {"position": tidy(100 - position) if how_far_closed else position})]
    if not direction:
        return _or_ask(effects, "position" if traits or effects.frame.has("relation", "sets") else "action")
    if not amount and (effects.peek("size") or effects.peek("more") or traits):
        return (
            [("adjust_cover", {"by": direction * effects.size(20, 20, 50)})]
            if noun == "cover"
            else _or_ask(effects, "position")
        )
    return [(f"open_{noun}" if direction > 0 else f"close_{noun}", {})]


def _for_valves(effects: Effects) -> list[Intent]:
    if effects.thing in ("sprinkler", "water", "gas") and (action := effects.take("action", "start", "stop")):
        effects.take("action", "on")
        return [("open_valve" if action == "start" else "close_valve", {})]
    return _for_openings(effects, "valve")


def _for_locks(effects: Effects) -> list[Intent]:
    """ "On" and "off" never work a lock: nobody agrees on which is which."""
    if effects.take("action", "unlock", "open"):
        effects.take("action", "unlock", "open")
        return [("unlock_door", {})]
    if effects.take("action", "lock", "close"):
        effects.take("action", "lock", "close")
        effects.take("step", "up")  # "lock the house up"
        return [("lock_door", {})]
    return _or_ask(effects)


def _for_vacuums(effects: Effects) -> list[Intent]:
    actions = set()
    while action := effects.take("action", *ON, *OFF, "pause", "dock", "clean") or effects.take("complaint", "dirty"):
        actions.add(action)
    effects.take("size")
    if "dock" in actions or (not actions and effects.frame.has("homeward") and effects.frame.has("verb")):
        return [("dock_vacuum", {})]
    if "pause" in actions:
        return [("pause_vacuum", {})]
    if actions & set(OFF) and not effects.frame.has("outward"):
        return [("stop_vacuum", {})]
    effects.take("step", "up")
    return (
        [("start_vacuum", {})]
        if actions or effects.is_wanted or (effects.frame.has("implied") and effects.frame.has("provide"))
        else _or_ask(effects)
    )


def _for_scenes(effects: Effects) -> list[Intent]:
    effects.about("mode")
    while effects.take("action", *ON, "press", "browse"):
        pass
    return [("activate_scene", {})]


def _for_buttons(effects: Effects) -> list[Intent]:
    pressed = effects.take("action", "press", "on", "start") or effects.frame.has("flips")
    return [("press_button", {})] if pressed else _or_ask(effects)


def _for_numbers(effects: Effects) -> list[Intent]:
    effects.about("speed", "temperature", "brightness", "position")
    step, amount = (
        effects.step("strength"),
        effects.amount(None, "percent", "degree", "celsius", "fahrenheit", "gear", "level"),
    )
    ability, now = effects.devices[0].abilities.get(Trait.VALUE), effects.states(Trait.VALUE)[0]
    if amount and amount.unit == "level":
        if not ability or ability.minimum is None or ability.maximum is None:
            raise Incomplete("value")
        share = 0 if amount.value == 1 else amount.value / 100
        return [("set_number", {"value": tidy(ability.minimum + share * (ability.maximum - ability.minimum))})]
    if amount and (amount.relation in ("to", "at") or (not step and amount.relation is None)):
        return [("set_number", {"value": amount.value})]
    if step and isinstance(now, int | float):
        effects.take("size")
        return [
            ("set_number", {"value": tidy(now + step * (amount.value if amount else (ability and ability.step) or 1))})
        ]
    return _or_ask(effects, "value")


def _for_mounts(effects: Effects) -> list[Intent]:
    effects.about("angle", "swing")
    side, amount = effects.take("side"), effects.amount("degree", None)
    if side:
        effects.take("more")
        if amount or effects.take("size"):
            return [(f"turn_{side}", {"angle": amount.value if amount else _A_SMALL_TURN})]
        return _or_ask(effects, "angle")
    ability, now = effects.devices[0].abilities.get(Trait.ANGLE), effects.states(Trait.ANGLE)[0]
    if amount and amount.relation == "to" and ability and not effects.devices[0].can_set(Trait.TURN):
        start = now if isinstance(now, int | float) else ((ability.minimum or 0) + (ability.maximum or 0)) / 2
        return [("turn_right" if amount.value > start else "turn_left", {"angle": tidy(abs(amount.value - start))})]
    return _or_ask(effects, "side")


def _for_screens(effects: Effects) -> list[Intent]:
    site = effects.take("site")
    if not effects.take("action", *ON, "browse"):
        return _or_ask(effects)
    effects.take("action", *ON, "browse")
    return [("open_browser", {"site": site} if site else {})]


_MENDED_BY: dict[str | None, tuple[str, ...]] = {"light": ("dark",), "heating": ("cold",), "fan": ("hot", "stuffy")}
_PLANS: dict[Kind | None, Callable[[Effects], list[Intent]]] = {
    None: _for_everything,
    Kind.LIGHT: for_lights,
    Kind.FAN: for_fans,
    Kind.CLIMATE: for_thermostats,
    Kind.SELECT: for_selects,
    Kind.SWITCH: _for_switches,
    Kind.COVER: _for_covers,
    Kind.VALVE: _for_valves,
    Kind.LOCK: _for_locks,
    Kind.VACUUM: _for_vacuums,
    Kind.SCENE: _for_scenes,
    Kind.BUTTON: _for_buttons,
    Kind.NUMBER: _for_numbers,
    Kind.MOUNT: _for_mounts,
    Kind.SCREEN: _for_screens,
}
