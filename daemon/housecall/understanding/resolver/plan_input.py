"""A command as a plan for one kind of device sees it. A plan that leaves a value unused does not fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from housecall.understanding.parser.intents import STEPS
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.values import Value
from housecall_devices.device import Device, Trait
from housecall_devices.device import Value as Reported
from housecall_devices.home import Home

Planned = tuple[str, dict[str, Any]]  # a function, and its arguments other than the target
PERCENTS = ("percent", "level", "full", None)


class Incomplete(Exception):
    """The words fit, but something has to be asked for. The key is from the table `ask` of the replies."""

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.key = key


@dataclass(slots=True)
class PlanInput:
    command: Command
    devices: Sequence[Device]
    home: Home
    thing: str | None = None  # the word that the devices were called by
    left: list[Value] = field(init=False)

    def __post_init__(self) -> None:
        self.left = list(dict.fromkeys(self.command.values))

    @property
    def intent(self) -> str:
        return self.command.intent

    def is_about(self, *traits: str) -> bool:
        return self.command.cues.has("trait", *traits)

    def step(self, *own: str) -> int:
        """1, -1 or 0. A word for another property, such as "faster" for a light, gives none."""
        return STEPS[self.intent] if self.intent in ("up", "down", *own) else 0

    def take(self, fits: Callable[[Value], object]) -> Value | None:
        if found := next(filter(fits, self.left), None):
            self.left.remove(found)
        return found

    def amount(self, *units: str | None) -> Value | None:
        return self.take(lambda value: value.number is not None and value.unit in units)

    def size(self, small: float, usual: float, large: float) -> float:
        cues = self.command.cues
        return small if cues.has("size", "small") else large if cues.has("size", "large") else usual

    def power(self) -> bool | None:
        if self.intent != "toggle":
            return {"on": True, "off": False, "stop": False, "pause": False}.get(self.intent)
        powers = self.states(Trait.POWER)
        if None in powers:
            raise Incomplete("on_or_off")
        return True not in powers

    def states(self, trait: Trait) -> list[Reported | None]:
        return [self.home.believed(device).get(trait) for device in self.devices]
