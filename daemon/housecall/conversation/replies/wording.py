"""Words for devices, changes and states."""

import colorsys
from collections.abc import Sequence

from housecall.conversation.replies.playback import player_action
from housecall.functions.kinds import KINDS
from housecall.functions.lights import COLORS
from housecall.guard.targets import distinct_name
from housecall.languages.language import Phrase, and_more, phrase
from housecall_devices import units
from housecall_devices.device import Device, Kind, Rgb, State, Trait, Value

_MOST_NAMED = 3
_MOST_LISTED = 8
_MODES = ("off", "heat", "cool", "auto", "heat_cool", "dry", "fan_only")


def names(devices: Sequence[Device]) -> list[Phrase]:
    """Each device by name, as far as can be listened to."""
    listed = (distinct_name(device, devices) for device in devices[:_MOST_LISTED])
    return [*listed, *and_more("name.more", devices, _MOST_LISTED)]


def names_or_count(devices: Sequence[Device]) -> object:
    if len(devices) <= _MOST_NAMED:
        return names(devices)
    return how_many(devices)


def how_many(devices: Sequence[Device]) -> Phrase:
    return phrase("name.lights" if all(d.kind is Kind.LIGHT for d in devices) else "name.devices", count=len(devices))


def counted(key: str, devices: Sequence[Device], **values: object) -> Phrase:
    """A reply that names the devices, in its singular or plural form."""
    return phrase(key if len(devices) == 1 else f"{key}_many", devices=names(devices), **values)


def action(tense: str, device: Device, change: State, who: object) -> Phrase:
    """A change, as something to `do` or that was `done`."""
    if change.get(Trait.POWER) is False or change.get(Trait.MODE) == "off":
        return phrase(f"{tense}.off", devices=who)
    if playing := player_action(tense, change, who):
        return playing
    levels = [level(device, trait, value) for trait, value in change.items() if trait is not Trait.POWER]
    trait, value = next(iter(change.items()))
    match trait, value:
        case Trait.POWER, _ if not levels:
            return phrase(f"{tense}.on", devices=who)
        case Trait.ACTIVITY, _ if isinstance(rooms := change.get(Trait.ROOMS), tuple):
            return phrase(f"{tense}.clean_rooms", devices=who, rooms=list(rooms))
        case Trait.MOTION | Trait.ACTIVITY, _:
            return phrase(f"{tense}.{value}", devices=who)
        case Trait.LOCKED, _:
            return phrase(f"{tense}.{'lock' if value else 'unlock'}", devices=who)
        case Trait.TRIGGER, _:
            return phrase(f"{tense}.{KINDS[device.kind].actions[0].label}", devices=who)
        case Trait.TURN, int(degrees) | float(degrees):
            return phrase(f"{tense}.{'left' if degrees < 0 else 'right'}", devices=who, degrees=abs(degrees))
        case Trait.URL, _:
            return phrase(f"{tense}.browse", devices=who)
        case _:
            return phrase(f"{tense}.set", devices=who, levels=levels)


def level(device: Device, trait: Trait, value: Value) -> object:
    match trait, value:
        case Trait.COLOR, tuple(rgb):
            return phrase(f"color.{_color_name(units.rgb(rgb))}")
        case Trait.BRIGHTNESS | Trait.SPEED | Trait.POSITION | Trait.TILT | Trait.KELVIN, int(number) | float(number):
            return phrase(f"level.{trait}", value=round(number))
        case Trait.VOLUME, int(number) | float(number):
            return phrase("level.volume", value=round(number))
        case Trait.TARGET | Trait.TEMPERATURE | Trait.ANGLE, _:
            return phrase("level.degrees", value=value)
        case Trait.OSCILLATION, _:
            return phrase("level.swinging" if value else "level.still")
        case Trait.MODE, mode if mode in _MODES:
            return phrase(f"mode.{mode}")
        case _:
            return _with_unit(value, device.abilities[trait].unit if trait in device.abilities else None)


def _with_unit(value: Value, unit: str | None) -> object:
    if unit in ("°C", "°F"):
        return phrase("level.degrees", value=value)
    if unit == "%":
        return phrase("level.percent", value=value)
    return phrase("level.measured", value=value, unit=unit) if unit else value


def _color_name(rgb: Rgb) -> str:
    hue, saturation, _ = colorsys.rgb_to_hsv(*rgb)
    shade = [255 * part for part in colorsys.hsv_to_rgb(hue, saturation, 1)]
    return min(COLORS, key=lambda name: sum((a - b) ** 2 for a, b in zip(COLORS[name], shade, strict=True)))
