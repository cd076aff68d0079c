"""The calls for devices that have a level: lights, fans and thermostats."""

from typing import Any

from housecall.languages.numbers import tidy
from housecall.languages.text import tokens
from housecall.understanding.rules.home.things import thing
from housecall.understanding.rules.planning.effects import Effects, Incomplete, Intent
from housecall.understanding.rules.words.parts import BY_HALF, Amount, values
from housecall_devices.device import Trait

_PERCENTS = ("percent", "level", "full", None)
_LOWEST_KELVIN = 1000
_LOWEST_TARGET = 15
_USUAL_GEARS = 3


def _level_or_step(
    amount: Amount | None, step: int, effects: Effects, trait: Trait, sizes: tuple[float, float, float]
) -> tuple[float | None, float]:
    """A level to set, or a signed step to take."""
    if step and _is_by_half(amount, effects):
        return None, step * _half_of(trait, effects)
    if amount is None:
        notches = effects.amount("step")
        return None, step * (notches.value * sizes[0] if notches else effects.size(*sizes)) if step else 0
    if amount.unit == "full":
        return (1 if step < 0 else 100), 0
    if amount.relation == "by" or (step and amount.relation is None and amount.unit != "level"):
        if not step:
            raise Incomplete("up_or_down")
        return None, step * (amount.value / 2 if amount.unit == "level" else amount.value)
    return amount.value, 0


def _is_by_half(amount: Amount | None, effects: Effects) -> bool:
    if amount is None:
        return any("halves" in part and "step" in part for part in effects.frame.effects)
    return amount == BY_HALF or (amount == Amount(50, "level") and effects.frame.has("halves"))


def _half_of(trait: Trait, effects: Effects) -> int:
    """One step serves all the devices, so they have to be at one known level."""
    level, *others = set(effects.states(trait))
    if others or not isinstance(level, int | float) or level < 2:
        raise Incomplete("speed" if trait is Trait.SPEED else "brightness")
    return int(level / 2)


def for_lights(effects: Effects) -> list[Intent]:
    power = effects.power()
    if power is False:
        return [("turn_off_light", {})]
    traits = effects.about("brightness", "color", "kelvin", "temperature", "warmth", "strength", "mode")
    settings = _tint(effects, traits)
    warmth = effects.step("warmth") if traits & {"warmth", "kelvin", "temperature"} and "kelvin" not in settings else 0
    if warmth:
        if settings:  # a colour cannot be made warmer
            return []
        amount = effects.amount("kelvin", None)
        sign = -warmth if "warmth" in traits else warmth  # warmer light has fewer kelvin
        return [("adjust_color_temperature", {"by": sign * (amount.value if amount else effects.size(500, 700, 1500))})]
    if settings and not effects.peek("step") and "brightness" not in traits:
        effects.take("more")  # "a bit more blue"
    if power and not traits and any(_could_be_a_label(part.get("amount")) for part in effects.left):
        return []
    too = effects.complaint(dark=1, bright=-1)
    step = too or effects.step("brightness", "strength")
    level, by = _level_or_step(effects.amount(*_PERCENTS), step, effects, Trait.BRIGHTNESS, (15, 20, 40))
    if level is not None:
        settings["brightness"] = level
    if by > 0 and not settings and True not in effects.states(Trait.POWER) and (too or power):
        return [("turn_on_light", {})]
    if by:
        return [("turn_on_light", settings)] * bool(settings or (power and False in effects.states(Trait.POWER))) + [
            ("adjust_brightness", {"by": by})
        ]
    if not settings and not power:
        return _light_without_a_value(effects, traits)
    effects.take("size")
    return [("turn_on_light", settings)]


def _could_be_a_label(amount: Amount | None) -> bool:
    """ "Turn on lamp three" names a lamp that is not there. It does not ask for three percent."""
    return amount is not None and amount.unit is None and amount.relation is None and amount.value < 10


def _tint(effects: Effects, traits: set[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    if white := effects.take("white"):
        settings["kelvin"] = int(white)
        effects.take("color", "white")
    elif color := effects.take("color"):
        settings["color"] = color
    for part in effects.left:
        amount = part.get("amount")
        is_bare = (
            amount and amount.unit in (None, "degree") and amount.value >= _LOWEST_KELVIN and "brightness" not in traits
        )
        if amount and amount.relation != "by" and (amount.unit == "kelvin" or is_bare):
            effects.left.remove(part)
            return settings | {"kelvin": amount.value}
    if traits & {"kelvin", "temperature"} and not effects.peek("step") and (amount := effects.amount(None, "level")):
        settings["kelvin"] = amount.value if amount.unit is None else tidy(2700 + 38 * amount.value)
    return settings


def _light_without_a_value(effects: Effects, traits: set[str]) -> list[Intent]:
    frame = effects.frame
    if effects.is_wanted:
        effects.take("size")
    if effects.left:
        return []
    if traits or frame.has("relation"):
        raise Incomplete("color" if traits & {"color", "kelvin", "temperature"} else "brightness")
    if frame.has("flips") and not frame.has("wish"):
        return [("turn_on_light" if effects.flipped() else "turn_off_light", {})]
    if effects.is_wanted and (frame.has("wish") or not frame.has("verb") or frame.has("provide")):
        return [("turn_on_light", {})]
    raise Incomplete("brightness" if frame.has("sets") else "action")


def for_fans(effects: Effects) -> list[Intent]:
    if effects.take("trait", "swing"):
        return [("set_fan_oscillation", {"oscillate": effects.power() is not False})]
    preset = effects.take("option") if effects.peek("option") not in ("on", "off") else None
    power = effects.power()
    if power is False:
        return [("turn_off_fan", {})]
    traits = effects.about("speed", "strength", "mode")
    if preset:
        return [("turn_on_fan", {"preset": _own_spelling(effects, preset)})]
    if too := effects.take("complaint", "hot", "stuffy"):
        return [("adjust_fan_speed", {"by": 25})] if all(effects.states(Trait.POWER)) and too else [("turn_on_fan", {})]
    step = effects.complaint() or effects.step("speed", "strength")
    level, by = _level_or_step(_speed(effects), step, effects, Trait.SPEED, (15, 25, 50))
    if by:
        return [("adjust_fan_speed", {"by": by})]
    if level is not None:
        return [("turn_on_fan", {"speed": max(level, _gear(effects) or 10) if level == 1 else level})]
    if not power and not effects.left:
        raise Incomplete("speed" if traits or effects.frame.has("relation", "sets") else "action")
    effects.take("size")
    return [("turn_on_fan", {})]


def _gear(effects: Effects) -> float | None:
    ability = effects.devices[0].abilities.get(Trait.SPEED)
    return ability.step if ability and ability.step and ability.step > 1 else None


def _speed(effects: Effects) -> Amount | None:
    """In percent. "Speed two" is a gear."""
    amount = effects.amount(*_PERCENTS, "gear")
    gear = _gear(effects) or 100 / _USUAL_GEARS
    if amount and (amount.unit == "gear" or (amount.unit is None and amount.value * gear <= 101)):
        return Amount(round(amount.value * gear), "percent", amount.relation)
    return amount


def _own_spelling(effects: Effects, option: str) -> str:
    choices = (
        choice for device in effects.devices for ability in device.abilities.values() for choice in ability.choices
    )
    return next((choice for choice in choices if "".join(tokens(choice)) == option), option)


def for_selects(effects: Effects) -> list[Intent]:
    option = effects.take("option")
    effects.about("mode")
    effects.take("action", "on", "start", "open")
    if option is None and not effects.left:
        raise Incomplete("option")
    return [("select_option", {"option": _own_spelling(effects, option)})] if option else []


def for_thermostats(effects: Effects) -> list[Intent]:
    power = effects.power()
    if power is False:
        effects.take("mode")
        return [("turn_off_thermostat", {})]
    traits = effects.about("temperature", "target", "warmth", "strength", "mode")
    is_off = all(mode == "off" for mode in effects.states(Trait.MODE))
    too = effects.complaint(cold=1, hot=-1)
    if too and is_off:
        mode = _if_it_does_both(effects, "heat" if too > 0 else "cool")
        return [("set_thermostat", {"mode": mode}) if mode else ("turn_on_thermostat", {})]
    mode = _mode_said(effects) or (_if_it_does_both(effects, thing(effects.thing or "").mode) if power else None)
    intents = _temperature(effects, traits, too, {"mode": mode} if mode else {})
    if (power and not mode and (is_off or not intents)) or (not intents and effects.is_wanted):
        return [("turn_on_thermostat", {}), *intents]
    if not intents and not effects.left:
        raise Incomplete("temperature" if traits or effects.frame.has("relation", "sets") else "action")
    return intents


def _temperature(effects: Effects, traits: set[str], too: int, settings: dict[str, Any]) -> list[Intent]:
    step = too or effects.step("warmth", "strength")
    if "strength" in traits and "temperature" not in traits and "cool" in effects.states(Trait.MODE):
        step = -step  # stronger cooling is a lower temperature
    amount = effects.amount("degree", "celsius", "fahrenheit", None)
    unit = {"unit": amount.unit} if amount and amount.unit in ("celsius", "fahrenheit") else {}
    if amount and amount.relation is None and amount.value >= _LOWEST_TARGET:
        amount = Amount(amount.value, amount.unit, "to")  # nobody turns the heating up by twenty-two
    level, by = _level_or_step(amount, step, effects, Trait.TARGET, (1, 1, 3))
    if level is not None:
        settings = {**settings, "temperature": level, **unit}
    intents: list[Intent] = [("set_thermostat", settings)] if settings else []
    return [*intents, ("adjust_temperature", {"by": by, **unit})] if by else intents


def _mode_said(effects: Effects) -> str | None:
    """ "Cool" is a mode in "set it to cool", but a step in "cool it down"."""
    frame = effects.frame
    said = next((part for part in effects.left if "mode" in part and ("verb" not in part or frame.has("trait"))), None)
    has_a_target = any(map(_is_a_target, values(frame.effects, "amount")))
    is_the_verb = frame.verb_first and not frame.has("sets", "action") and said in frame.effects[:1]
    if said and has_a_target and "step" in said and is_the_verb:  # "cool the house to twenty" is content with auto
        is_able = set(effects.states(Trait.MODE)) <= {said.get("mode"), "auto", "heat_cool"}
        return None if is_able else _if_it_does_both(effects, said.get("mode"))
    is_added = frame.has("joiner") and len(frame.effects) == 1 and not frame.mentions  # "to twenty and cool"
    is_a_setting = (
        (frame.has("relation") and not frame.has("amount")) or frame.has("action") or has_a_target or is_added
    )
    if said and ("step" not in said or is_a_setting or "mode" in values(frame.effects, "trait")):
        mode: str = effects.take("mode")
        return mode
    return None


def _is_a_target(amount: Amount) -> bool:
    return amount.relation in ("to", "at") or (amount.relation is None and amount.value >= _LOWEST_TARGET)


def _if_it_does_both(effects: Effects, mode: str | None) -> str | None:
    """A device that can heat and cool has to be told which, where "turn on the heating" implies it."""
    abilities = [device.abilities[Trait.MODE] for device in effects.devices if Trait.MODE in device.abilities]
    return mode if abilities and all({"heat", "cool"} <= set(ability.choices) for ability in abilities) else None
