"""The calls for devices that have a level: lights, fans and thermostats."""

from dataclasses import replace
from typing import Any

from housecall.languages.numbers import tidy
from housecall.languages.text import tokens
from housecall.understanding.home.things import thing
from housecall.understanding.resolver.implication import is_a_complaint
from housecall.understanding.resolver.plan_input import PERCENTS, Incomplete, PlanInput, Planned
from housecall.understanding.slots.values import TEMPERATURES, Value
from housecall_devices.device import Trait

_LOWEST_KELVIN = 1000
_LOWEST_TARGET = 15
_USUAL_GEARS = 3


def _level_or_step(
    amount: Value | None, step: int, order: PlanInput, trait: Trait, sizes: tuple[float, float, float]
) -> tuple[float | None, float]:
    """A level to set, or a signed step to take."""
    is_half = amount is not None and (amount.number, amount.unit) == (50, "level")
    if (
        step
        and is_half
        and amount
        and amount.relation != "to"
        and (amount.relation or order.command.cues.has("halves"))
    ):
        return None, step * _half_of(trait, order)
    if step and not amount and order.command.cues.has("halves"):
        return None, step * _half_of(trait, order)
    if amount is None or amount.number is None:
        notches = order.take(lambda one: one.unit in ("step", "gear") and one.relation != "to" and one.number)
        return None, step * ((notches.number or 0) * sizes[0] if notches else order.size(*sizes))
    if amount.unit == "full":
        return (1 if step < 0 else 100), 0
    if amount.relation == "by" or (step and amount.relation is None and amount.unit != "level"):
        if not step:
            raise Incomplete("up_or_down")
        return None, step * (amount.number / 2 if amount.unit == "level" else amount.number)
    return amount.number, 0


def _half_of(trait: Trait, order: PlanInput) -> int:
    """One step serves all the devices, so they have to be at one known level."""
    level, *others = set(order.states(trait))
    if others or not isinstance(level, int | float) or level < 2:
        raise Incomplete("speed" if trait is Trait.SPEED else "brightness")
    return int(level / 2)


def for_lights(order: PlanInput) -> list[Planned]:
    if (power := order.power()) is False:
        order.amount("full")
        return [("turn_off_light", {})] if order.intent in ("off", "toggle") or order.thing else []
    if order.is_about("swing", "tilt", "speed", "volume"):
        return []
    settings = _color_settings(order)
    if warmth := _warmth(order):
        if settings:  # a colour cannot be made warmer
            return [("turn_on_light", settings)] if "kelvin" in settings else []
        amount = order.amount("kelvin", None)
        by = amount.number if amount and amount.number else order.size(500, 700, 1500)
        return [("adjust_color_temperature", {"by": warmth * by})]
    is_halved = order.command.cues.has("halves") and order.command.cues.has("step", "down")
    step = -1 if is_halved and order.intent == "set" else order.step("brighter", "dimmer")
    if not (power or step or order.intent == "set") or (power and any(map(_could_be_a_label, order.left))):
        return []
    level, by = _level_or_step(order.amount(*PERCENTS), step, order, Trait.BRIGHTNESS, (15, 20, 40))
    if level is not None:
        settings["brightness"] = level
    if by > 0 and not settings and True not in order.states(Trait.POWER) and _only_wants_light(order):
        return [("turn_on_light", {})]
    if by and not ("kelvin" in settings and order.is_about("kelvin", "temperature")):
        return [("turn_on_light", settings)] * bool(settings) + [("adjust_brightness", {"by": by})]
    if not (settings or power):
        is_a_colour = order.is_about("color", "kelvin", "temperature") or order.take(lambda one: one == Value(one.key))
        raise Incomplete("color" if is_a_colour else "brightness")
    return [("turn_on_light", settings)]


def _only_wants_light(order: PlanInput) -> bool:
    return is_a_complaint(order.command) or order.command.cues.has("action", "on")


def _warmth(order: PlanInput) -> int:
    """The way in which the kelvin go. Warmer light has fewer."""
    if order.intent in ("warmer", "cooler"):
        return -order.step("warmer", "cooler")
    return order.step() if order.is_about("kelvin", "temperature") else -order.step() * order.is_about("warmth")


def _could_be_a_label(value: Value) -> bool:
    """ "Turn on lamp three" names a lamp that is not there. It does not ask for three percent."""
    return value.unit is None and value.relation is None and value.number is not None and value.number < 10


def _color_settings(order: PlanInput) -> dict[str, Any]:
    def is_kelvin(value: Value) -> bool:
        is_bare = value.unit in (None, "degree") and not order.is_about("brightness")
        is_high = (value.number or 0) >= _LOWEST_KELVIN
        is_a_step = value.relation == "by" or (value.relation is None and bool(_warmth(order)) and not is_high)
        return not is_a_step and (value.unit == "kelvin" or (is_bare and is_high))

    if white := order.take(lambda value: value.kelvin) or order.take(is_kelvin):
        order.take(lambda value: value.color == "white")
        return {"kelvin": white.kelvin or white.number}
    if color := order.take(lambda value: value.color):
        return {"color": color.color}
    if order.is_about("kelvin", "temperature") and not order.step() and (amount := order.amount(None, "level")):
        return {"kelvin": amount.number if amount.unit is None else tidy(2700 + 38 * (amount.number or 0))}
    return {}


def for_fans(order: PlanInput) -> list[Planned]:
    power = order.power()
    if order.is_about("swing"):
        return [("set_fan_oscillation", {"oscillate": power is not False})]
    if power is False:
        return [("turn_off_fan", {})]
    if order.intent == "cooler":
        return [("adjust_fan_speed", {"by": 25})] if all(order.states(Trait.POWER)) else [("turn_on_fan", {})]
    step = order.step("faster", "slower")
    if not (power or step or order.intent == "set"):
        return []
    if preset := option_of(order, Trait.PRESET):
        return [("turn_on_fan", {"preset": preset})]
    level, by = _level_or_step(_speed(order), step, order, Trait.SPEED, (15, 25, 50))
    if by:
        return [("adjust_fan_speed", {"by": by})]
    if level is not None:
        return [("turn_on_fan", {"speed": max(level, _gear(order) or 10) if level == 1 else level})]
    if not (power or order.left):
        raise Incomplete("speed")
    return [("turn_on_fan", {})]


def _gear(order: PlanInput) -> float | None:
    ability = order.devices[0].abilities.get(Trait.SPEED)
    return ability.step if ability and ability.step and ability.step > 1 else None


def _speed(order: PlanInput) -> Value | None:
    """In percent. "Speed two" is a gear."""
    amount = order.amount(*PERCENTS, "gear")
    gear = _gear(order) or 100 / _USUAL_GEARS
    if amount and amount.number and (amount.unit == "gear" or (amount.unit is None and amount.number * gear <= 101)):
        return replace(amount, number=round(amount.number * gear), unit="percent")
    return amount


def option_of(order: PlanInput, trait: Trait) -> str | None:
    """As the device spells it."""
    abilities = (device.abilities[trait] for device in order.devices if trait in device.abilities)
    choices = {"".join(tokens(choice)): choice for ability in abilities for choice in ability.choices}
    found = order.take(lambda value: value.key in choices or value.mode in choices)
    return choices.get(found.key) or choices[found.mode or ""] if found else None


def for_thermostats(order: PlanInput) -> list[Planned]:
    if order.is_about("speed") or order.intent in ("faster", "slower"):
        has_a_fan = all(device.can_set(Trait.SPEED) or device.can_set(Trait.PRESET) for device in order.devices)
        return for_fans(order) if has_a_fan and order.intent != "off" else []
    if order.is_about("swing", "color", "kelvin"):
        return []
    is_off = all(mode == "off" for mode in order.states(Trait.MODE))
    power = is_off if order.intent == "toggle" else order.power()
    if power is False:
        order.take(lambda value: value.mode)
        return [("turn_off_thermostat", {})]
    step = order.step("warmer", "cooler")
    if not (power or step or order.intent == "set"):
        return []
    if is_off and is_a_complaint(order.command):
        mode = _if_it_does_both(order, "heat" if step > 0 else "cool")
        return [("set_thermostat", {"mode": mode}) if mode else ("turn_on_thermostat", {})]
    said = order.take(lambda value: value.mode)
    if not said and order.intent == "set" and order.left and len(beside := order.command.cues.of("mode")) == 1:
        said = Value(mode=beside.pop())
    mode = said.mode if said else _if_it_does_both(order, thing(order.thing or "").mode) if power else None
    planned = _temperature(order, step, {"mode": mode} if mode else {})
    if power and not mode and (is_off or not planned):
        return [("turn_on_thermostat", {}), *planned]
    if not (planned or order.left):
        raise Incomplete("temperature")
    return planned


def _temperature(order: PlanInput, step: int, settings: dict[str, Any]) -> list[Planned]:
    is_stronger = order.is_about("strength") and not order.is_about("temperature", "warmth")
    if is_stronger and "cool" in order.states(Trait.MODE):
        step = -step  # stronger cooling is a lower temperature
    amount = order.amount(*TEMPERATURES, None)
    unit = {"unit": amount.unit} if amount and amount.unit in ("celsius", "fahrenheit") else {}
    if amount and amount.relation is None and (amount.number or 0) >= _LOWEST_TARGET:
        amount = replace(amount, relation="to")  # nobody turns the heating up by twenty-two
    level, by = _level_or_step(amount, step, order, Trait.TARGET, (1, 1, 3))
    if level is not None:
        wanted = {"warmer": "heat", "cooler": "cool"}.get(order.intent)  # "cool the house to 20" is content with auto
        is_able = set(order.states(Trait.MODE)) <= {wanted, "auto", "heat_cool"}
        mode = None if is_able else _if_it_does_both(order, wanted)
        settings = ({"mode": mode} if mode else {}) | {**settings, "temperature": level, **unit}
    planned: list[Planned] = [("set_thermostat", settings)] if settings else []
    return [*planned, ("adjust_temperature", {"by": by, **unit})] if by and "mode" not in settings else planned


def _if_it_does_both(order: PlanInput, mode: str | None) -> str | None:
    """A device that can heat and cool has to be told which, where "turn on the heating" implies it."""
    abilities = [device.abilities[Trait.MODE] for device in order.devices if Trait.MODE in device.abilities]
    return mode if abilities and all({"heat", "cool"} <= set(ability.choices) for ability in abilities) else None
