"""The controls that a device gets. Each stands for a call, and the page adds only the value."""

from collections.abc import Iterator
from typing import Any

from housecall.conversation.replies.wording import level
from housecall.functions.lights import COLORS
from housecall.languages.language import Language, phrase
from housecall_devices.device import Device, Kind, Trait

Control = dict[str, Any]

_SWITCHED = {
    Kind.LIGHT: "light",
    Kind.SWITCH: "switch",
    Kind.FAN: "fan",
    Kind.CLIMATE: "thermostat",
    Kind.PLAYER: "player",
}
_MODES = ("heat", "cool", "auto", "heat_cool", "dry", "fan_only")
_TURN_DEGREES = 15
_MOST_SPEEDS = 12  # as buttons; a fan with more gets a slider
# The trait, the function and its argument, and the limits where the device gives none.
_SPEED = (Trait.SPEED, "turn_on_fan", "speed", 0, 100)
_RANGES: dict[Kind, list[tuple[Trait, str, str, float | None, float | None]]] = {
    Kind.LIGHT: [
        (Trait.BRIGHTNESS, "turn_on_light", "brightness", 0, 100),
        (Trait.KELVIN, "turn_on_light", "kelvin", 2000, 6500),
    ],
    Kind.FAN: [_SPEED],
    Kind.COVER: [(Trait.POSITION, "open_cover", "position", 0, 100), (Trait.TILT, "tilt_cover", "tilt", 0, 100)],
    Kind.VALVE: [(Trait.POSITION, "open_valve", "position", 0, 100)],
    Kind.CLIMATE: [(Trait.TARGET, "set_thermostat", "temperature", None, None), _SPEED],
    Kind.PLAYER: [(Trait.VOLUME, "set_player_volume", "volume", 0, 100)],
    Kind.SWITCH: [(Trait.HUMIDITY, "set_humidifier", "humidity", 0, 100)],
    Kind.NUMBER: [(Trait.VALUE, "set_number", "value", None, None)],
}
_TICKS = (
    (Trait.OSCILLATION, "set_fan_oscillation", "oscillate"),
    (Trait.MUTED, "mute_player", "muted"),
    (Trait.SHUFFLE, "set_shuffle", "shuffle"),
)
_CHOICES = {
    Kind.LIGHT: [(Trait.COLOR, "turn_on_light", "color")],
    Kind.FAN: [(Trait.PRESET, "turn_on_fan", "preset")],
    Kind.CLIMATE: [(Trait.MODE, "set_thermostat", "mode"), (Trait.PRESET, "turn_on_fan", "preset")],
    Kind.PLAYER: [(Trait.REPEAT, "set_repeat", "repeat")],
    Kind.SWITCH: [(Trait.PRESET, "set_humidifier", "preset")],
    Kind.SELECT: [(Trait.VALUE, "select_option", "option")],
}


def controls(device: Device, language: Language) -> list[Control]:
    return [*_switches(device), *_buttons(device), *_speeds(device), *_ranges(device), *_choices(device, language)]


def _switches(device: Device) -> Iterator[Control]:
    trait = next(filter(device.can_set, (Trait.POWER, Trait.MODE)), None)
    if trait and (noun := _SWITCHED.get(device.kind)):
        if device.abilities[trait].reported:
            yield {"type": "switch", "label": "power", "on": f"turn_on_{noun}", "off": f"turn_off_{noun}"}
        else:  # a switch would have to claim one position or the other
            yield from (_button(way, f"turn_{way}_{noun}") for way in ("on", "off"))
    for trait, call, argument in _TICKS:
        if device.can_set(trait):
            yield {"type": "tick", "label": trait, "call": call, "argument": argument}


def _buttons(device: Device) -> list[Control]:
    def offered(trait: Trait, *deeds: str) -> list[str]:
        return [deed for deed in deeds if device.can_set(trait) and deed in (device.abilities[trait].choices or deeds)]

    match device.kind:
        case Kind.COVER | Kind.VALVE:
            deeds = ["open", *offered(Trait.MOTION, "stop"), "close"]
            can_move = device.can_set(Trait.MOTION) or device.can_set(Trait.POSITION)
            return [_button(deed, f"{deed}_{device.kind}") for deed in deeds if can_move]
        case Kind.LOCK if device.can_set(Trait.LOCKED):
            return [_button(deed, f"{deed}_door") for deed in ("lock", "unlock")]
        case Kind.VACUUM:
            halt = offered(Trait.ACTIVITY, "pause", "stop")[:1]
            deeds = [*offered(Trait.ACTIVITY, "start"), *halt, *offered(Trait.ACTIVITY, "dock")]
            return [_button(deed, f"{deed}_vacuum") for deed in deeds]
        case Kind.PLAYER if device.can_set(Trait.PLAYBACK):
            back, on = (
                [_button(way, f"{way}_track")] * len(offered(Trait.PLAYBACK, way)) for way in ("previous", "next")
            )
            return [*back, {"type": "playback", "label": "play", "on": "resume_music", "off": "pause_music"}, *on]
        case Kind.SCENE:
            return [_button("activate", "activate_scene")]
        case Kind.BUTTON:
            return [_button("press", "press_button")]
        case Kind.MOUNT:
            return [_button(side, f"turn_{side}", angle=_TURN_DEGREES) for side in ("left", "right")]
        case _:
            return []


def _button(label: str, call: str, **arguments: object) -> Control:
    return {"type": "button", "label": label, "call": call, "arguments": arguments}


def _speeds(device: Device) -> list[Control]:
    if not (count := device.speeds) or count > _MOST_SPEEDS or not device.can_set(Trait.SPEED):
        return []
    options = [(percent := round(100 * speed / count), percent, str(speed)) for speed in range(1, count + 1)]
    return [{"type": "steps", "label": Trait.SPEED, "call": "turn_on_fan", "argument": "speed", "options": options}]


def _ranges(device: Device) -> Iterator[Control]:
    for trait, call, argument, lowest, highest in _RANGES.get(device.kind, ()):
        if device.can_set(trait) and not (trait is Trait.SPEED and _speeds(device)):
            ability = device.abilities[trait]
            low = lowest if ability.minimum is None else ability.minimum
            high = highest if ability.maximum is None else ability.maximum
            is_percent = highest == 100
            yield {
                "type": "number" if low is None or high is None else "range",
                "label": trait,
                "call": call,
                "argument": argument,
                "min": low,
                "max": high,
                "step": 1 if is_percent else ability.step or (0.5 if trait is Trait.TARGET else 1),
                "unit": "%" if is_percent else "K" if trait is Trait.KELVIN else ability.unit or "",
            }


def _choices(device: Device, language: Language) -> Iterator[Control]:
    for trait, call, argument in _CHOICES.get(device.kind, ()):
        if device.can_set(trait):
            yield from _choice(device, trait, call, argument, language)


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
