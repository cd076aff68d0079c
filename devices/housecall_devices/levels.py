"""The values that devices really take, which are not always those that were asked for."""

from housecall_devices import units
from housecall_devices.device import Ability, State, Trait, Value
from housecall_devices.orders import Order, Outcome

_TOLERANCE = {
    Trait.VOLUME: 2,
    Trait.BRIGHTNESS: 2,
    Trait.SPEED: 2,
    Trait.POSITION: 2,
    Trait.TILT: 3,
    Trait.TARGET: 0.25,
    Trait.ANGLE: 1,
    Trait.HUMIDITY: 0.5,
}
_PERCENTAGES = (Trait.BRIGHTNESS, Trait.SPEED, Trait.POSITION, Trait.TILT)
_LEVELS = (
    *_PERCENTAGES,
    Trait.COLOR,
    Trait.KELVIN,
    Trait.TARGET,
    Trait.HUMIDITY,
    Trait.ANGLE,
    Trait.VALUE,
    Trait.PRESET,
    Trait.MODE,
)


def is_near(trait: Trait, wanted: Value, seen: object, ability: Ability) -> bool:
    """Devices round to their own steps, and bulbs to their own gamut."""
    if isinstance(wanted, tuple) and isinstance(seen, tuple):
        (hue, saturation), (seen_hue, seen_saturation) = units.to_hs(wanted), units.to_hs(seen)
        same_hue = saturation < 15 or abs((hue - seen_hue + 180) % 360 - 180) <= 30
        return same_hue and abs(saturation - seen_saturation) <= 50
    if isinstance(wanted, bool) or not (isinstance(wanted, int | float) and isinstance(seen, int | float)):
        return wanted == seen
    if trait is Trait.KELVIN:
        return abs(wanted - seen) <= wanted * 0.03
    if trait in _PERCENTAGES and ability.step:
        return abs(_on_step(trait, wanted, ability.step) - seen) <= _TOLERANCE[trait]
    return abs(wanted - seen) <= max(_TOLERANCE.get(trait, 1e-6), (ability.step or 0) / 2)


def as_sent(order: Order) -> State:
    """Its change, with each percentage on one of the device's steps: a three-speed fan runs at 67%, not at 35%."""
    change, abilities = dict(order.change), order.device.abilities
    for trait in change.keys() & abilities.keys() & set(_PERCENTAGES):
        if step := abilities[trait].step:
            change[trait] = _on_step(trait, units.number(change[trait]), step)
    return change


def taken(outcome: Outcome) -> State:
    """The order's change, with the device's own value wherever it confirmed one."""
    change = dict(as_sent(outcome.order))
    for trait, seen in _answered_levels(outcome, near=True).items():
        # Most bulbs count in mireds, which makes 3003 of 3000 kelvin.
        if trait is not Trait.KELVIN or units.mireds(seen) != units.mireds(change[trait]):
            change[trait] = seen
    return change


def taken_instead(outcome: Outcome) -> State:
    """The levels that the device changed to in place of those that were asked for."""
    if outcome.reported.get(Trait.POWER) is False:
        return {}
    others = _answered_levels(outcome, near=False)
    return {trait: seen for trait, seen in others.items() if seen != outcome.before.get(trait)}


def _answered_levels(outcome: Outcome, near: bool) -> State:
    reported, abilities = outcome.reported, outcome.order.device.abilities
    return {
        trait: reported[trait]
        for trait, wanted in outcome.order.change.items()
        if trait in _LEVELS and trait in reported and is_near(trait, wanted, reported[trait], abilities[trait]) == near
    }


def _on_step(trait: Trait, percent: float, step: float) -> float:
    steps = 100 / step
    if trait is Trait.SPEED:
        return units.to_percent(units.to_gear(percent, round(steps)), steps)
    level = units.from_brightness(percent, steps) if trait is Trait.BRIGHTNESS else units.from_percent(percent, steps)
    return units.to_percent(level, steps)
