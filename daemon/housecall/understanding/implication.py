"""What a request is about where it names no device: "brighter" is about the lights."""

from housecall.understanding.frames import Frame
from housecall.understanding.mentions import Mention

_BY_ROLE: dict[str, dict[str, tuple[str, ...]]] = {
    "complaint": {
        "dark": ("light",),
        "bright": ("light",),
        "cold": ("heating",),
        "hot": ("thermostat", "fan"),
        "stuffy": ("fan",),
        "dirty": ("vacuum",),
    },
    "action": {"clean": ("vacuum",), "dock": ("vacuum",), "lock": ("lock",), "unlock": ("lock",)},
    "trait": {
        "brightness": ("light",),
        "color": ("light",),
        "kelvin": ("light",),
        "temperature": ("thermostat",),
        "target": ("thermostat",),
        "warmth": ("thermostat",),
        "speed": ("fan",),
        "swing": ("fan",),
        "tilt": ("blind",),
    },
}
_BY_ANY_VALUE = {"site": "screen", "side": "mount", "color": "light", "mode": "thermostat", "white": "light"}
_BY_UNIT = {"kelvin": "light", "celsius": "thermostat", "fahrenheit": "thermostat", "degree": "thermostat", "gear": "fan"}


def implied_things(frame: Frame, mention: Mention) -> tuple[str, ...]:
    """The words for devices that the frame implies, the likeliest first."""
    if frame.implied:
        return (frame.implied,)
    effects = frame.effects
    units = [part.get("amount").unit for part in effects if "amount" in part]
    if "kelvin" in units or any("white" in part and "step" not in part for part in effects):
        return ("light",)
    for role, things in _BY_ROLE.items():
        if found := next((things[part.get(role)] for part in effects if part.get(role) in things), None):
            return found
    for role, word in _BY_ANY_VALUE.items():
        if frame.has(role) and any(role in part for part in effects):
            return (word,)
    if by_unit := next((_BY_UNIT[unit] for unit in units if unit in _BY_UNIT), None):
        return (by_unit,)
    return _for_a_place(frame, mention, units)


def _for_a_place(frame: Frame, mention: Mention, units: list[str | None]) -> tuple[str, ...]:
    actions = {part.get("action") for part in frame.effects} - {None}
    if mention.has("all", "other") or mention.has("plural") and frame.has("switching") and not mention.has("pronoun"):
        return ("everything",) if actions else ()
    if actions & {"open", "close"} and any(part.get("room") == "garage" for part in mention.parts):
        return ("garage",)
    if not mention.has("place", "room") or None in units:  # "the bedroom to twenty" may be degrees or percent
        return ()
    is_for_lights = actions <= {"on", "off"} or frame.has("switching")
    return ("light",) if is_for_lights and frame.is_decisive and not frame.has("homeward") else ()
