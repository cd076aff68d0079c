"""One thing that a Zigbee device does. Its commands are fields of one JSON object, and so are its reports."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from housecall_devices.announcement import Reading, Report
from housecall_devices.device import Kind, State, Trait
from housecall_devices.driver import DriverBuilder
from housecall_devices.protocols.zigbee2mqtt.listing import Feature

Table = Mapping[str, Any]


@dataclass(slots=True)
class Part:
    kind: Kind
    endpoint: str | None = None
    label: str = ""  # what tells it from the device's main feature
    device_class: str | None = None
    builder: DriverBuilder = field(default_factory=DriverBuilder)
    writers: dict[Trait, Callable[[Any, State], Table]] = field(default_factory=dict)
    readers: list[Callable[[Table], Report]] = field(default_factory=list)
    gettable: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)  # of all its features
    on_is_implied: bool = False  # by any other command, which "on" would spoil

    def bind(
        self,
        trait: Trait,
        feature: Feature | None,
        out: Callable[[Any], Any] | None,
        back: Callable[[Any], Reading] | None,
        **facts: Any,
    ) -> None:
        """Ties a trait to a feature, as far as the feature's access allows."""
        if not feature or not feature.key or not (feature.is_settable or feature.is_published):
            return
        self.keys.append(key := feature.key)
        self.builder.describe(trait, **facts)
        if out and feature.is_settable:
            self.builder.describe(trait, settable=True)
            self.writers[trait] = lambda value, _state: {key: out(value)}
        if feature.is_published:
            self.builder.describe(trait, reported=True)
            if back:
                self.readers.append(lambda table: {trait: back(table[key])} if table.get(key) is not None else {})
        if feature.is_gettable and key not in self.gettable:
            self.gettable.append(key)

    def bind_binary(
        self, trait: Trait, feature: Feature | None, yes: Any = True, no: Any = False, **facts: Any
    ) -> None:
        if feature and feature.value_on is not None and feature.value_off is not None:
            on, off = feature.value_on, feature.value_off
            reported_no = "closed" if no == "close" else no
            self.bind(
                trait,
                feature,
                lambda value: {yes: on, no: off}[value],
                lambda value: yes if value == on else reported_no if value == off else None,
                **facts,
            )

    def command(self, change: State, known: State) -> dict[str, Any]:
        implied = self.on_is_implied and len(change) > 1 and change.get(Trait.POWER)
        state = {**known, **change}
        traits = [trait for trait in change if not (implied and trait is Trait.POWER)]
        return {key: value for trait in traits for key, value in self.writers[trait](change[trait], state).items()}

    def read(self, table: Table) -> Report:
        return {trait: value for reader in self.readers for trait, value in reader(table).items()}


def by_name(features: Iterable[Feature]) -> dict[str, Feature]:
    return {feature.name: feature for feature in features}
