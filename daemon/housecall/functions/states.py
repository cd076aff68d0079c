"""One word for a device's state."""

from housecall_devices.device import Device, Kind, State, Trait

ACTIVE = {
    "on",
    "open",
    "unlocked",
    "opening",
    "closing",
    "cleaning",
    "returning",
    "detected",
    "wet",
    "running",
    "playing",
}
LOCKING = {"locked", "unlocked"}
RESTING = {"on": "off", "open": "closed", "unlocked": "locked", "detected": "clear", "wet": "dry"}
_BINARY_CLASSES = (
    dict.fromkeys(("door", "garage_door", "garage", "gate", "opening", "window"), "open")
    | dict.fromkeys(("motion", "occupancy", "presence", "smoke", "gas", "carbon_monoxide", "vibration"), "detected")
    | {"lock": "unlocked", "moisture": "wet", "rain": "wet"}
)
_BY_TRAIT = {
    Trait.MOTION: "open",
    Trait.POSITION: "open",
    Trait.LOCKED: "unlocked",
    Trait.POWER: "on",
    Trait.MODE: "on",
}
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


def condition(device: Device, state: State) -> str | None:
    """A key of the replies' table `state`. None if it is not known, or is a number."""
    if (reported := state.get(Trait.MOTION, state.get(Trait.ACTIVITY))) in _TOLD_AS_REPORTED:
        return str(reported)
    if Trait.PLAYBACK in state and state.get(Trait.POWER, True):
        return "on" if Trait.POWER in state and state[Trait.PLAYBACK] != "playing" else str(state[Trait.PLAYBACK])
    if state.get(Trait.JAMMED):
        return "jammed"
    if isinstance(position := state.get(Trait.POSITION), int | float):
        word, active = "open", position > 0
    elif Trait.LOCKED in state:
        word, active = "unlocked", not state[Trait.LOCKED]
    elif Trait.POWER in state or (Trait.MODE in state and not _hides_being_off(device)):
        word, active = "on", bool(state.get(Trait.POWER, True)) and state.get(Trait.MODE) != "off"
    elif isinstance(value := state.get(Trait.VALUE), bool):
        word, active = _BINARY_CLASSES.get(device.device_class or "", "on"), value
    else:
        return None
    return word if active else RESTING[word]


def active_word(device: Device) -> str | None:
    """Of the two states between which it goes, the one that is not at rest. None if it has no such pair."""
    if device.kind is Kind.BINARY_SENSOR:
        return _BINARY_CLASSES.get(device.device_class or "", "on").replace("wet", "detected")
    words = (word for trait, word in _BY_TRAIT.items() if trait in device.abilities)
    return next(words, None)


def _hides_being_off(device: Device) -> bool:
    """With a power switch and no mode "off", it shows the same mode whether it runs or not."""
    return device.can_set(Trait.POWER) and "off" not in device.abilities[Trait.MODE].choices
