"""Answers to questions about devices. What is not known is called unknown."""

from collections.abc import Mapping, Sequence
from typing import Any

from housecall.conversation.replies.playback import now_playing
from housecall.conversation.replies.surveys import are, not_known, survey
from housecall.conversation.replies.wording import level
from housecall.functions.plugs import watts
from housecall.functions.states import ACTIVE, condition
from housecall.languages.language import Phrase, and_more, phrase
from housecall_devices.device import Device, Kind, State, Trait, Value
from housecall_devices.home import Home
from housecall_devices.units import to_celsius, to_fahrenheit

_MOST_DESCRIBED = 6
_STANDBY_WATTS = 5  # a display, a clock and a radio module draw less
_SCALES = {"°C": "celsius", "°F": "fahrenheit"}
_DETAILS = (Trait.BRIGHTNESS, Trait.SPEED, Trait.POSITION)


def answer(home: Home, devices: Sequence[Device], question: Mapping[str, Any]) -> list[Phrase]:
    """`question` holds the arguments of `get_state`."""
    asked, unit = question["state"], question["unit"]
    if question["ask"] == "count" and not asked:
        return [phrase("answer.total", count=len(devices))]
    if asked and (stateful := [device for device in devices if device.kind is not Kind.SENSOR]):
        online, offline = _by_availability(home, stateful)
        words = {device: word for device in online if (word := condition_as_asked(home, device, asked))}
        unknown = [device for device in online if device not in words]
        return survey(words, unknown, offline, asked, question["ask"] or ("all" if question["every"] else None))
    online, offline = _by_availability(home, devices)
    if len(online) > _MOST_DESCRIBED:  # what is cut off must not be the one open door
        online.sort(key=lambda device: condition(device, home.state(device)) not in ACTIVE)
    about = question["about"] or ("temperature" if question["kind"] == "temperature" else None)
    described = {device: _describe(device, home.state(device), about, unit) for device in online}
    told = list(filter(None, described.values()))
    told = [*told[:_MOST_DESCRIBED], *and_more("answer.more", told, _MOST_DESCRIBED)]
    return told + not_known([device for device in online if not described[device]], offline)


def _by_availability(home: Home, devices: Sequence[Device]) -> tuple[list[Device], list[Device]]:
    return list(filter(home.is_available, devices)), [device for device in devices if not home.is_available(device)]


def condition_as_asked(home: Home, device: Device, asked: str) -> str | None:
    """That a plug is on does not say that its appliance is running."""
    word = condition(device, home.state(device))
    if asked != "running" or device.kind is not Kind.SWITCH or word == "off":
        return word
    if (drawn := watts(device, home)) is not None and drawn > _STANDBY_WATTS:
        return "running"
    return word and ("switched_on" if drawn is None else "standing_by")


def _describe(device: Device, state: State, about: str | None, unit: str | None) -> Phrase | None:
    def told(key: str, trait: Trait) -> Phrase:
        return phrase(f"answer.{key}", device=device.spoken_name, level=_level(device, trait, state[trait], unit))

    word = condition(device, state)
    if Trait.VALUE in state and word is None:
        return told("reads", Trait.VALUE)
    if not about and word != "off" and (playing := now_playing(device, state)):
        return playing
    if about and not (word == "off" and device.kind is not Kind.CLIMATE):
        traits = (Trait.KELVIN, Trait.COLOR) if about in ("color", "kelvin") else (Trait(about),)
        if trait := next((trait for trait in traits if trait in state), None):
            return told("measures" if trait is Trait.TEMPERATURE else "set_to", trait)
        if about != "position" and (about == "temperature" or word != "off"):
            return None
    if word != "off" and (setting := next((t for t in (Trait.TARGET, Trait.ANGLE) if t in state), None)):
        return told("set_to", setting)
    detail = next((trait for trait in _DETAILS if trait in state), None)
    if word in ("on", "open") and detail and state[detail] != 100:
        return told("partly_open" if word == "open" else "on_at", detail)
    return are({device: word})[0] if word else None


def _level(device: Device, trait: Trait, value: Value, unit: str | None) -> object:
    """A temperature is given in the unit that was asked for, if its own is known."""
    own = _SCALES.get(device.abilities[trait].unit or "") if trait in device.abilities else None
    if not (unit and own and isinstance(value, int | float)):
        return level(device, trait, value)
    if unit != own:
        value = round(to_celsius(value) if unit == "celsius" else to_fahrenheit(value), 1)
    return phrase(f"level.{unit}", value=value)
