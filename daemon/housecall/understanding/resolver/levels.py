"""The calls for devices that have a level: lights, fans and thermostats."""

from dataclasses import replace
from typing import Any

from housecall.languages.numbers import tidy
from housecall.languages.text import tokens
from housecall.understanding.home.things import thing
from housecall.understanding.resolver.effect import PERCENTS, Effect, Incomplete, Planned
from housecall.understanding.resolver.implication import is_a_complaint
from housecall.understanding.slots.values import TEMPERATURES, Value
from housecall_devices.device import Trait

_LOWEST_KELVIN = 1000
_LOWEST_TARGET = 15
_USUAL_GEARS = 3


def _level_or_step(
    amount: Value | None, step: int, effect: Effect, trait: Trait, sizes: tuple[float, float, float]
) -> tuple[float | None, float]:
    """A level to set, or a signed step to take."""
    is_half = amount is not None and (amount.number, amount.unit) == (50, "level")
    if (
        step
        and is_half
        and amount
        and amount.relation != "to"
        and (amount.relation or effect.command.cues.has("halves"))
    ):
        return None, step * _half_of(trait, effect)
    if step and not amount and effect.command.cues.has("halves"):
        return None, step * _half_of(trait, effect)
    if amount is None or amount.number is None:
        notches = effect.take(lambda one: one.unit in ("step", "gear") and one.relation != "to" and one.number)
        return None, step * ((notches.number or 0) * sizes[0] if notches else effect.size(*sizes))
    if amount.unit == "full":
        return (1 if step < 0 else 100), 0
    if amount.relation == "by" or (step and amount.relation is None and amount.unit != "level"):
        if not step:
            raise Incomplete("up_or_down")
        return None, step * (amount.number / 2 if amount.unit == "level" else amount.number)
    return amount.number, 0


def _half_of(trait: Trait, effect: Effect) -> int:
    """One step serves all the devices, so they have to be at one known level."""
    level, *others = set(effect.states(trait))
    if others or not isinstance(level, int | float) or level < 2:
        raise Incomplete("speed" if trait is Trait.SPEED else "brightness")
    return int(level / 2)


def for_lights(effect: Effect) -> list[Planned]:
    if (power := effect.power()) is False:
        effect.amount("full")
        return [("turn_off_light", {})] if effect.intent in ("off", "toggle") or effect.thing else []
    if effect.is_about("swing", "tilt", "speed", "volume"):
        return []
    settings = _color_settings(effect)
    if warmth := _warmth(effect):
        if settings:  # a colour cannot be made warmer
            return [("turn_on_light", settings)] if "kelvin" in settings else []
        amount = effect.amount("kelvin", None)
        by = amount.number if amount and amount.number else effect.size(500, 700, 1500)
        return [("adjust_color_temperature", {"by": warmth * by})]
    is_halved = effect.command.cues.has("halves") and effect.command.cues.has("step", "down")
    step = -1 if is_halved and effect.intent == "set" else effect.step("brighter", "dimmer")
    if not (power or step or effect.intent == "set") or (power and any(map(_could_be_a_label, effect.left))):
        return []
    level, by = _level_or_step(effect.amount(*PERCENTS), step, effect, Trait.BRIGHTNESS, (15, 20, 40))
    if level is not None:
        settings["brightness"] = level
    if by > 0 and not settings and True not in effect.states(Trait.POWER) and _only_wants_light(effect):
        return [("turn_on_light", {})]
    if by and not ("kelvin" in settings and effect.is_about("kelvin", "temperature")):
        return [("turn_on_light", settings)] * bool(settings) + [("adjust_brightness", {"by": by})]
    if not (settings or power):
        is_a_colour = effect.is_about("color", "kelvin", "temperature") or effect.take(
            lambda one: one == Value(one.key)
        )
        raise Incomplete("color" if is_a_colour else "brightness")
    return [("turn_on_light", settings)]


def _only_wants_light(effect: Effect) -> bool:
    return is_a_complaint(effect.command) or effect.command.cues.has("action", "on")


def _warmth(effect: Effect) -> int:
    """The way in which the kelvin go. Warmer light has fewer."""
    if effect.intent in ("warmer", "cooler"):
        return -effect.step("warmer", "cooler")
    return effect.step() if effect.is_about("kelvin", "temperature") else -effect.step() * effect.is_about("warmth")


def _could_be_a_label(value: Value) -> bool:
    """ "Turn on lamp three" names a lamp that is not there. It does not ask for three percent."""
    return value.unit is None and value.relation is None and value.number is not None and value.number < 10


def _color_settings(effect: Effect) -> dict[str, Any]:
    def is_kelvin(value: Value) -> bool:
        is_bare = value.unit in (None, "degree") and not effect.is_about("brightness")
        is_high = (value.number or 0) >= _LOWEST_KELVIN
        is_a_step = value.relation == "by" or (value.relation is None and bool(_warmth(effect)) and not is_high)
        return not is_a_step and (value.unit == "kelvin" or (is_bare and is_high))

    if white := effect.take(lambda value: value.kelvin) or effect.take(is_kelvin):
        effect.take(lambda value: value.color == "white")
        return {"kelvin": white.kelvin or white.number}
    if color := effect.take(lambda value: value.color):
        return {"color": color.color}
    if effect.is_about("kelvin", "temperature") and not effect.step() and (amount := effect.amount(None, "level")):
        return {"kelvin": amount.number if amount.unit is None else tidy(2700 + 38 * (amount.number or 0))}
    return {}


def for_fans(effect: Effect) -> list[Planned]:
    power = effect.power()
    if effect.is_about("swing"):
        return [("set_fan_oscillation", {"oscillate": power is not False})]
    if power is False:
        return [("turn_off_fan", {})]
    if effect.intent == "cooler":
        return [("adjust_fan_speed", {"by": 25})] if all(effect.states(Trait.POWER)) else [("turn_on_fan", {})]
    step = effect.step("faster", "slower")
    if not (power or step or effect.intent == "set"):
        return []
    if preset := option_of(effect, Trait.PRESET):
        return [("turn_on_fan", {"preset": preset})]
    level, by = _level_or_step(_speed(effect), step, effect, Trait.SPEED, (15, 25, 50))
    if by:
        return [("adjust_fan_speed", {"by": by})]
    if level is not None:
        return [("turn_on_fan", {"speed": max(level, _gear(effect) or 10) if level == 1 else level})]
    if not (power or effect.left):
        raise Incomplete("speed")
    return [("turn_on_fan", {})]


def _gear(effect: Effect) -> float | None:
    ability = effect.devices[0].abilities.get(Trait.SPEED)
    return ability.step if ability and ability.step and ability.step > 1 else None


def _speed(effect: Effect) -> Value | None:
    """In percent. "Speed two" is a gear."""
    amount = effect.amount(*PERCENTS, "gear")
    gear = _gear(effect) or 100 / _USUAL_GEARS
    if amount and amount.number and (amount.unit == "gear" or (amount.unit is None and amount.number * gear <= 101)):
        return replace(amount, number=round(amount.number * gear), unit="percent")
    return amount


def option_of(effect: Effect, trait: Trait) -> str | None:
    """As the device spells it."""
    abilities = (device.abilities[trait] for device in effect.devices if trait in device.abilities)
    choices = {"".join(tokens(choice)): choice for ability in abilities for choice in ability.choices}
    found = effect.take(lambda value: value.key in choices or value.mode in choices)
    return choices.get(found.key) or choices[found.mode or ""] if found else None


def for_thermostats(effect: Effect) -> list[Planned]:
    if effect.is_about("speed") or effect.intent in ("faster", "slower"):
        has_a_fan = all(device.can_set(Trait.SPEED) or device.can_set(Trait.PRESET) for device in effect.devices)
        return for_fans(effect) if has_a_fan and effect.intent != "off" else []
    if effect.is_about("swing", "color", "kelvin"):
        return []
    is_off = all(mode == "off" for mode in effect.states(Trait.MODE))
    power = is_off if effect.intent == "toggle" else effect.power()
    if power is False:
        effect.take(lambda value: value.mode)
        return [("turn_off_thermostat", {})]
    step = effect.step("warmer", "cooler")
    if not (power or step or effect.intent == "set"):
        return []
    if is_off and is_a_complaint(effect.command):
        mode = _if_it_does_both(effect, "heat" if step > 0 else "cool")
        return [("set_thermostat", {"mode": mode}) if mode else ("turn_on_thermostat", {})]
    said = effect.take(lambda value: value.mode)
    if not said and effect.intent == "set" and effect.left and len(beside := effect.command.cues.of("mode")) == 1:
        said = Value(mode=beside.pop())
    mode = said.mode if said else _if_it_does_both(effect, thing(effect.thing or "").mode) if power else None
    planned = _temperature(effect, step, {"mode": mode} if mode else {})
    if power and not mode and (is_off or not planned):
        return [("turn_on_thermostat", {}), *planned]
    if not (planned or effect.left):
        raise Incomplete("temperature")
    return planned


def _temperature(effect: Effect, step: int, settings: dict[str, Any]) -> list[Planned]:
    is_stronger = effect.is_about("strength") and not effect.is_about("temperature", "warmth")
    if is_stronger and "cool" in effect.states(Trait.MODE):
        step = -step  # stronger cooling is a lower temperature
    amount = effect.amount(*TEMPERATURES, None)
    unit = {"unit": amount.unit} if amount and amount.unit in ("celsius", "fahrenheit") else {}
    if amount and amount.relation is None and (amount.number or 0) >= _LOWEST_TARGET:
        amount = replace(amount, relation="to")  # nobody turns the heating up by twenty-two
    level, by = _level_or_step(amount, step, effect, Trait.TARGET, (1, 1, 3))
    if level is not None:
        wanted = {"warmer": "heat", "cooler": "cool"}.get(effect.intent)  # "cool the house to 20" is content with auto
        is_able = set(effect.states(Trait.MODE)) <= {wanted, "auto", "heat_cool"}
        mode = None if is_able else _if_it_does_both(effect, wanted)
        settings = ({"mode": mode} if mode else {}) | {**settings, "temperature": level, **unit}
    planned: list[Planned] = [("set_thermostat", settings)] if settings else []
    return [*planned, ("adjust_temperature", {"by": by, **unit})] if by and "mode" not in settings else planned


def _if_it_does_both(effect: Effect, mode: str | None) -> str | None:
    """A device that can heat and cool has to be told which, where "turn on the heating" implies it."""
    abilities = [device.abilities[Trait.MODE] for device in effect.devices if Trait.MODE in device.abilities]
    return mode if abilities and all({"heat", "cool"} <= set(ability.choices) for ability in abilities) else None
