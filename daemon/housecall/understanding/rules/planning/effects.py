"""A frame's effects, as a plan for one kind of device uses them up. A plan that leaves any over does not fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.words.parts import Amount, Part, has, values
from housecall_devices.device import Device, Kind, Trait, Value
from housecall_devices.home import Home

Intent = tuple[str, dict[str, Any]]  # a function, and its arguments other than the target
ON = ("on", "open", "start")
OFF = ("off", "close", "stop")
_PUT_OUT = ("light", "lamp", "spotlight", "strip", "chandelier", "fireplace")


class Incomplete(Exception):
    """The words fit, but something has to be asked for. The key is from the table `ask` of the replies."""

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.key = key


@dataclass(slots=True)
class Effects:
    frame: Frame
    devices: Sequence[Device]
    home: Home
    thing: str | None = None  # the word that the devices were called by
    left: list[Part] = field(init=False)

    def __post_init__(self) -> None:
        self.left = list(self.frame.effects)

    def peek(self, role: str) -> Any:
        return next(iter(values(self.frame.effects, role)), None)

    def take(self, role: str, *among: str) -> Any:
        """The first value for a role among the parts left, which uses up every part that agrees with it."""
        for part in self.left:
            if role in part and (not among or part.get(role) in among):
                self.left = [other for other in self.left if other.get(role) != part.get(role)]
                return part.get(role)
        return None

    def about(self, *traits: str) -> set[str]:
        """Uses up the bare names of these traits, and tells which of them were said, as in "brighter" too."""
        said = {part.get("trait") for part in self.frame.effects} & set(traits)
        self.left = [part for part in self.left if part.get("trait") not in traits or "step" in part]
        return said

    def amount(self, *units: str | None) -> Amount | None:
        part = next((part for part in self.left if "amount" in part and part.get("amount").unit in units), None)
        if part is None:
            return None
        self.left.remove(part)
        amount: Amount = part.get("amount")
        return amount

    def step(self, *traits: str) -> int:
        """1, -1 or 0. A word for another trait, such as "faster" for a light, is left over."""
        if not has(self.left, "step", "more"):
            return 0
        steps = [part for part in self.left if "step" in part and part.get("trait") in (None, *traits)]
        steps.sort(key=lambda part: "trait" not in part)  # "brighten" counts for more than "up"
        direction = steps[0].get("step") if steps else None
        self.left = [part for part in self.left if not (part in steps and part.get("step") == direction)]
        more = self.take("more")
        sign = {"up": 1, "down": -1, None: 0}
        return sign[direction] * (sign[more] or 1) if direction else sign[more]

    def complaint(self, **remedies: int) -> int:
        """The direction that mends a complaint, if it is one of these."""
        remedies |= {"much": -1, "little": 1}
        return remedies.get(self.take("complaint", *remedies), 0)

    def size(self, small: float, usual: float, large: float) -> float:
        return {"small": small, "large": large}.get(self.take("size"), usual)

    def power(self) -> bool | None:
        """On, off or neither. 关小一点 ("close it smaller") turns a thing down, not off."""
        if not has(self.left, "action"):
            return None
        goes_out = self.thing in _PUT_OUT or all(device.kind is Kind.LIGHT for device in self.devices)
        if any("unveils" in part or ("outward" in part and not goes_out) for part in self.left):
            return None  # "take the coffee out" switches nothing
        if self.take("action", "toggle") and not self.peek_left(*ON, *OFF):
            return self.flipped()
        if has(self.left, "switching") and self.peek("step") == "down":
            self.take("action", "close", "open")
            return None
        if self.peek_left(*OFF):
            while self.take("action", *OFF):
                self.amount("full")
                self.left = [part for part in self.left if part.get("step") != "down" or "verb" in part]
            return False
        found = None
        while self.take("action", *ON):
            found = True
        return found

    def peek_left(self, *actions: str) -> bool:
        return any(part.get("action") in actions for part in self.left)

    def flipped(self) -> bool:
        powers = self.states(Trait.POWER)
        if None in powers:
            raise Incomplete("on_or_off")
        return True not in powers

    def states(self, trait: Trait) -> list[Value | None]:
        return [self.home.believed(device).get(trait) for device in self.devices]

    @property
    def is_wanted(self) -> bool:
        """ "I need light" and "coffee, please" ask for a thing with no word for what to do."""
        frame = self.frame
        # "No coffee, thanks" and "great coffee, thanks"
        declines = (frame.has("corrects") and not frame.has("mild")) or {"praises", "thanks"} <= frame.roles
        is_asked_for = frame.has("provide", "wish") or (frame.has("polite") and not declines)
        return frame.has("product") and is_asked_for and not frame.has("relation", "trait", "sets")
