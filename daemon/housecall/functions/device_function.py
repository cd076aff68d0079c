"""Functions that work devices. Each only says what a device's state should become; none publishes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field

from housecall.calls.call import WHOLE_HOME
from housecall.calls.function import Fields, Function, fields_of, summary_of
from housecall.calls.refusal import Refusal, Unable
from housecall.languages.language import phrase
from housecall_devices.device import Device, Kind, State, Trait

Percent = Annotated[float, Field(ge=0, le=100)]
PercentStep = Annotated[float, Field(ge=-100, le=100)]

TARGET_FIELDS: Fields = {
    "device": (Annotated[str | None, Field(description="The device's name, if one was named")], None),
    "room": (Annotated[str | None, Field(description=f"The room, if one was named, or '{WHOLE_HOME}'")], None),
}


@dataclass(frozen=True, slots=True)
class Subject:
    """One device that a call addresses, and its state as far as it is known."""

    device: Device
    state: State
    last_mode: str | None = None  # a thermostat's, from before it was switched off

    def number(self, trait: Trait) -> float | None:
        value = self.state.get(trait)
        return float(value) if isinstance(value, int | float) else None

    def need(self, trait: Trait) -> None:
        if not self.device.can_set(trait):
            raise Unable("unable", device=self.device.spoken_name, what=phrase(f"trait.{trait}"))

    def clamp(self, trait: Trait, value: float) -> float:
        self.need(trait)
        ability = self.device.abilities[trait]
        value = value if ability.minimum is None else max(value, ability.minimum)
        return value if ability.maximum is None else min(value, ability.maximum)

    def stepped(self, trait: Trait, by: float) -> float:
        """The present value plus `by`. With no value known, a guess could move it the wrong way."""
        self.need(trait)
        if (now := self.number(trait)) is None:
            raise Unable("unknown_level", device=self.device.spoken_name, what=phrase(f"trait.{trait}"))
        return now + by

    def choice(self, trait: Trait, wanted: str) -> str:
        """The device's own spelling of one of its choices."""
        self.need(trait)
        for choice in self.device.abilities[trait].choices:
            if plain(choice) == plain(wanted):
                return choice
        raise Refusal(
            "no_such_choice", device=self.device.spoken_name, choices=[*self.device.abilities[trait].choices[:6]]
        )


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold())) or name


class DeviceFunction(Function):
    """`plan(subject, **arguments)` gives the change for one device. Every such function takes `device` and `room`."""

    def __init__(
        self,
        plan: Callable[..., State],
        kinds: tuple[Kind, ...],
        own_fields: Fields | None = None,
        also: Callable[[Device], bool] = lambda _: False,
        needs: Trait | None = None,
    ) -> None:
        super().__init__(plan.__name__, summary_of(plan))
        self.plan = plan
        self.kinds = kinds
        self.also = also  # whether it works a device of another kind, which then has to be named
        self._needs = needs
        self._own_fields = own_fields

    def suits(self, device: Device) -> bool:
        """Most switches are no humidifiers."""
        return device.kind in self.kinds and (self._needs is None or device.can_set(self._needs))

    def fields(self) -> Fields:
        return (self._own_fields or fields_of(self.plan, skip=1)) | TARGET_FIELDS

    def change(self, subject: Subject, arguments: Mapping[str, Any]) -> State:
        return self.plan(subject, **{name: value for name, value in arguments.items() if name not in TARGET_FIELDS})


def works(
    *kinds: Kind, also: Callable[[Device], bool] = lambda _: False, needs: Trait | None = None
) -> Callable[[Callable[..., State]], DeviceFunction]:
    return lambda plan: DeviceFunction(plan, kinds, also=also, needs=needs)
