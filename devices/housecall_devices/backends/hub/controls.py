"""What an entity can do, how it stands, and the service calls that would change that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from housecall_devices.announcement import Reading
from housecall_devices.backends.hub.entity import HubEntity
from housecall_devices.backends.hub.registries import HubRegistries
from housecall_devices.device import Ability, State, Trait


@dataclass(slots=True)
class ServiceCall:
    service: str  # of the entity's own domain
    data: dict[str, Any] = field(default_factory=dict)
    is_apart: bool = False  # it is not joined to the call before it


def call(service: str, **data: Any) -> ServiceCall:
    return ServiceCall(service, data)


Command = Callable[[Any], ServiceCall | None]


@dataclass(slots=True)
class Controls:
    """Made afresh from each state, since an entity's abilities are among its attributes."""

    entity: HubEntity
    registries: HubRegistries
    wanted: State = field(default_factory=dict)  # the change that calls are about to be made for
    abilities: dict[Trait, Ability] = field(default_factory=dict)
    report: dict[Trait, Reading] = field(default_factory=dict)
    _commands: dict[Trait, Command] = field(default_factory=dict)

    @property
    def platform(self) -> str | None:
        entry = self.registries.entities.get(self.entity.id)
        return entry.platform if entry else None

    def option(self, name: str) -> Any:
        """One that the user has set for this entity."""
        entry = self.registries.entities.get(self.entity.id)
        return entry.option(self.entity.domain, name) if entry else None

    def add(self, trait: Trait, now: Reading, command: Command | None = None, **facts: Any) -> None:
        """A state that Home Assistant only assumes, as of an infrared device, confirms nothing."""
        self.abilities[trait] = Ability(bool(command), not self.entity.flag("assumed_state"), **facts)
        self.report[trait] = now
        if command:
            self._commands[trait] = command

    def add_unreported(self, trait: Trait, command: Command, **facts: Any) -> None:
        self.abilities[trait], self._commands[trait] = Ability(**facts), command

    def add_choice(self, trait: Trait, now: Reading, services: Mapping[str, tuple[int, str]]) -> None:
        """For each choice, the feature that it needs and its service."""
        able = {choice: service for choice, (feature, service) in services.items() if self.entity.has(feature)}
        self.add(trait, now, (lambda choice: call(able[choice])) if able else None, choices=tuple(able))

    def add_power(self) -> None:
        self.add(Trait.POWER, self.entity.is_on, switch)

    def calls(self) -> list[ServiceCall]:
        """In the order in which the traits were added. Neighbours of one service become one call."""
        calls: list[ServiceCall] = []
        if missing := self.wanted.keys() - self._commands.keys():
            raise ValueError(f"it cannot set its {min(missing)} now")
        for trait, command in self._commands.items():
            if trait in self.wanted and (new := command(self.wanted[trait])):
                if calls and calls[-1].service == new.service and not new.is_apart:
                    calls[-1].data |= new.data
                else:
                    calls.append(new)
        return calls


def switch(on: bool) -> ServiceCall:
    return call("turn_on" if on else "turn_off")
