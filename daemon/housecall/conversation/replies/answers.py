"""Answers to questions about devices. What is not known is called unknown."""

from collections.abc import Mapping, Sequence
from typing import Any

from housecall.conversation.replies.wording import counted, level, names
from housecall.languages.language import Phrase, phrase
from housecall_devices.device import Device, Kind, State, Trait
from housecall_devices.home import Home

_MOST_DESCRIBED = 6
ACTIVE = {"on", "open", "unlocked", "opening", "closing", "cleaning", "returning", "detected", "wet"}
_OPPOSITE = {"on": "off", "open": "closed", "unlocked": "locked", "detected": "clear", "wet": "dry"}
_BINARY_CLASSES = (
    dict.fromkeys(("door", "garage_door", "garage", "gate", "opening", "window"), "open")
    | dict.fromkeys(("motion", "occupancy", "presence", "smoke", "gas", "carbon_monoxide", "vibration"), "detected")
    | {"lock": "unlocked", "moisture": "wet"}
)
_TOLD_AS_REPORTED = {
    "open",
    "opening",
    "closed",
    "closing",
    "cleaning",
    "paused",
    "idle",
    "returning",
    "docked",
    "error",
}
_DETAILS = (Trait.BRIGHTNESS, Trait.SPEED, Trait.POSITION)


def answer(home: Home, devices: Sequence[Device], question: Mapping[str, Any]) -> list[Phrase]:
    """`question` holds the arguments of `get_state`."""
    offline = [device for device in devices if not home.is_available(device)]
    states = {device: home.state(device) for device in devices if home.is_available(device)}
    about = question["about"] or ("temperature" if question["kind"] == "temperature" else None)
    if question["state"] and any(device.kind is not Kind.SENSOR for device in states):
        states = {device: state for device, state in states.items() if device.kind is not Kind.SENSOR}
        conditions = {device: word for device, state in states.items() if (word := condition(device, state))}
        unknown = [device for device in states if device not in conditions]
        told = _whether(conditions, question["state"], question["every"], all_known=not (unknown or offline))
    else:
        described = {device: _describe(device, state, about) for device, state in states.items()}
        unknown = [device for device, description in described.items() if description is None]
        told = [description for description in described.values() if description]
        if len(told) > _MOST_DESCRIBED:
            told = [*told[:_MOST_DESCRIBED], phrase("answer.more", count=len(told) - _MOST_DESCRIBED)]
    if unknown:
        told.append(phrase("answer.unknown", devices=names(unknown)))
    return [*told, counted("outcome.offline", offline)] if offline else told


def _whether(conditions: dict[Device, str], asked: str, every: bool, all_known: bool) -> list[Phrase]:
    if not conditions:
        return []
    matching = {device: word for device, word in conditions.items() if (word in ACTIVE) == (asked in ACTIVE)}
    others = {device: word for device, word in conditions.items() if device not in matching}
    if len(conditions) == 1 and all_known:
        (word,) = conditions.values()
        # "Is the door open" asked of a lock is answered with "locked", which is neither a yes nor a no.
        direct = asked in (word, _OPPOSITE.get(word)) or _OPPOSITE.get(asked) == word
        return [phrase("answer.yes" if matching else "answer.no")] * direct + _are(conditions)
    if every and others:
        return [phrase("answer.no"), *_are(others)]
    if all_known and (every or others) and len(words := set(conditions.values())) == 1:
        return [phrase("answer.yes")] * every + [phrase("answer.all", state=phrase(f"state.{words.pop()}"))]
    return _are(matching or others)


def _are(conditions: dict[Device, str]) -> list[Phrase]:
    return [
        counted("answer.is", [d for d in conditions if conditions[d] == word], state=phrase(f"state.{word}"))
        for word in dict.fromkeys(conditions.values())
    ]


def condition(device: Device, state: State) -> str | None:
    """One word for a device's state."""
    if (reported := state.get(Trait.MOTION, state.get(Trait.ACTIVITY))) in _TOLD_AS_REPORTED:
        return str(reported)
    if isinstance(position := state.get(Trait.POSITION), int | float):
        word, active = "open", position > 0
    elif Trait.LOCKED in state:
        word, active = "unlocked", not state[Trait.LOCKED]
    elif Trait.POWER in state or Trait.MODE in state:
        word, active = "on", bool(state.get(Trait.POWER, True)) and state.get(Trait.MODE) != "off"
    elif isinstance(value := state.get(Trait.VALUE), bool):
        word, active = _BINARY_CLASSES.get(device.device_class or "", "on"), value
    else:
        return None
    return word if active else _OPPOSITE[word]


def _describe(device: Device, state: State, about: str | None) -> Phrase | None:
    def told(key: str, trait: Trait) -> Phrase:
        return phrase(f"answer.{key}", device=device.name, level=level(device, trait, state[trait]))

    word = condition(device, state)
    if Trait.VALUE in state and word is None:
        return told("reads", Trait.VALUE)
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
    return _are({device: word})[0] if word else None
