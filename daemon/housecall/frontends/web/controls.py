"""The controls that a device gets. Each stands for a call, and the page adds only the value."""

from collections.abc import Iterator
from typing import Any

from housecall.conversation.replies.wording import level
from housecall.functions.kinds import KINDS, KindAction
from housecall.functions.lights import COLORS
from housecall.languages.language import Language, phrase
from housecall_devices.device import Device, Trait

Control = dict[str, Any]

_MODES = ("heat", "cool", "auto", "heat_cool", "dry", "fan_only")
_MOST_SPEEDS = 12  # as buttons; a fan with more gets a slider


def controls(device: Device, language: Language) -> list[Control]:
    return [*_switches(device), *_buttons(device), *_speeds(device), *_ranges(device), *_choices(device, language)]


def _switches(device: Device) -> Iterator[Control]:
    trait = next(filter(device.can_set, (Trait.POWER, Trait.MODE)), None)
    if trait and (noun := KINDS[device.kind].switched_as):
        if device.abilities[trait].reported:
            yield {"type": "switch", "label": "power", "on": f"turn_on_{noun}", "off": f"turn_off_{noun}"}
        else:  # a switch would have to claim one position or the other
            yield from (_button(way, f"turn_{way}_{noun}") for way in ("on", "off"))
    for flag in KINDS[device.kind].flags:
        if device.can_set(flag.trait):
            yield {"type": "tick", "label": flag.trait, "call": flag.call, "argument": flag.argument}


def _buttons(device: Device) -> Iterator[Control]:
    for action in KINDS[device.kind].actions:
        if _has(device, action) and action.opposite:
            yield {"type": "playback", "label": action.label, "on": action.call, "off": action.opposite}
        elif _has(device, action):
            yield _button(action.label, action.call, **action.arguments)


def _has(device: Device, action: KindAction) -> bool:
    def offers(choice: str | None) -> bool:
        abilities = (device.abilities[trait] for trait in action.traits if device.can_set(trait))
        return any(not (choice and ability.choices) or choice in ability.choices for ability in abilities)

    return not action.traits or (offers(action.choice) and not (action.unless and offers(action.unless)))


def _button(label: str, call: str, **arguments: object) -> Control:
    return {"type": "button", "label": label, "call": call, "arguments": arguments}


def _speeds(device: Device) -> list[Control]:
    if not (count := device.speeds) or count > _MOST_SPEEDS or not device.can_set(Trait.SPEED):
        return []
    options = [(percent := round(100 * speed / count), percent, str(speed)) for speed in range(1, count + 1)]
    return [{"type": "steps", "label": Trait.SPEED, "call": "turn_on_fan", "argument": "speed", "options": options}]


def _ranges(device: Device) -> Iterator[Control]:
    for setter in KINDS[device.kind].levels:
        if device.can_set(trait := setter.trait) and not (trait is Trait.SPEED and _speeds(device)):
            ability = device.abilities[trait]
            low = setter.lowest if ability.minimum is None else ability.minimum
            high = setter.highest if ability.maximum is None else ability.maximum
            is_percent = setter.highest == 100
            yield {
                "type": "number" if low is None or high is None else "range",
                "label": trait,
                "call": setter.call,
                "argument": setter.argument,
                "min": low,
                "max": high,
                "step": 1 if is_percent else ability.step or (0.5 if trait is Trait.TARGET else 1),
                "unit": "%" if is_percent else "K" if trait is Trait.KELVIN else ability.unit or "",
            }


def _choices(device: Device, language: Language) -> Iterator[Control]:
    for setter in KINDS[device.kind].choices:
        if device.can_set(setter.trait):
            yield from _choice(device, setter.trait, setter.call, setter.argument, language)


def _choice(device: Device, trait: Trait, call: str, argument: str, language: Language) -> Iterator[Control]:
    own = device.abilities[trait].choices
    options: list[tuple[str, object, object]] = [(choice, choice, choice) for choice in own]  # sent, reported, shown
    if trait is Trait.COLOR:
        options = [(name, rgb, phrase(f"color.{name}")) for name, rgb in COLORS.items()]
    elif trait is Trait.MODE:
        options = [(one.replace("heat_cool", "auto"), one, level(device, trait, one)) for one in own if one in _MODES]
    elif trait is Trait.REPEAT:
        options = [(one, one, phrase(f"repeat.{one}")) for one in own]
    if options:
        listed = [(sent, reported, language.say(shown)) for sent, reported, shown in options]
        kind = "colors" if trait is Trait.COLOR else "choice"
        yield {"type": kind, "label": trait, "call": call, "argument": argument, "options": listed}
