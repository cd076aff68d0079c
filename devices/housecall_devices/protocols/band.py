"""A thermostat's low and high target."""

import math
from dataclasses import dataclass, field

from housecall_devices import units
from housecall_devices.announcement import Report
from housecall_devices.device import Trait, Value

_END_BY_MODE: dict[Value | None, str] = {"heat": "low", "cool": "high"}


@dataclass(slots=True)
class Band:
    """Two targets as one: the low one while heating, the high one while cooling, and otherwise their middle."""

    lowest: float
    highest: float
    step: float
    gap: float  # between the two, where theirs is not known or one would pass the other
    mode: Value | None = None  # the last that was not "off"
    ends: dict[str, float] = field(default_factory=dict)

    def note_mode(self, mode: Value | None) -> Report:
        if mode not in (None, "off"):
            self.mode = mode
        return {Trait.TARGET: self.target}

    def note_end(self, end: str, text: str) -> Report:
        self.ends[end] = units.number(text)
        return {Trait.TARGET: self.target}

    def moved_to(self, target: float) -> dict[str, float]:
        """The ends to set, in an order in which they never cross."""
        low, high = self.ends.get("low", -math.inf), self.ends.get("high", math.inf)
        match _END_BY_MODE.get(self.mode):
            case "low":
                ends = ({"high": target + self.gap} if target >= high else {}) | {"low": target}
            case "high":
                ends = ({"low": target - self.gap} if target <= low else {}) | {"high": target}
            case _:
                width = high - low if len(self.ends) == 2 else self.gap
                ends = {"low": (new_low := target - self._half(width)), "high": new_low + width}
                ends = dict(reversed(ends.items())) if new_low > low else ends
        return {end: round(min(max(degrees, self.lowest), self.highest), 2) for end, degrees in ends.items()}

    def _half(self, width: float) -> float:
        return round(round(width, 2) / 2 / self.step, 0) * self.step

    @property
    def target(self) -> float | None:
        if end := _END_BY_MODE.get(self.mode):
            return self.ends.get(end)
        if len(self.ends) < 2:
            return None
        return round(self.ends["low"] + self._half(self.ends["high"] - self.ends["low"]), 2)
