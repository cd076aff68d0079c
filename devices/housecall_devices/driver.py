"""What a protocol makes of a device: how to command it, and how to read what it reports."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from housecall_devices.announcement import Listing, Reading, Report
from housecall_devices.device import Ability, State, Trait, Value
from housecall_devices.orders import Message
from housecall_devices.payload import Payload

Encoder = Callable[[State, State], Sequence[Message]]  # from the change and the known state


@dataclass(frozen=True, slots=True)
class Expiry:
    """What holds once a device has not reported for a time."""

    seconds: float
    then: Report


@dataclass(frozen=True, slots=True)
class Feed:
    topic: str
    read: Callable[[Payload], Report]


@dataclass(frozen=True, slots=True)
class Presence:
    topic: str
    read: Callable[[Payload], bool | None]  # None: the message says nothing of it


@dataclass(frozen=True, slots=True)
class Driver(Listing):
    encode: Encoder
    feeds: Sequence[Feed] = ()
    presence: Sequence[Presence] = ()
    presence_mode: Literal["all", "any", "latest"] = "all"
    expiries: Sequence[Expiry] = ()
    queries: Sequence[Message] = ()  # these ask for state that the broker does not retain


@dataclass(slots=True)
class DriverBuilder:
    """Collects a device's abilities, for protocols with a topic or a message for each."""

    abilities: dict[Trait, Ability] = field(default_factory=dict)
    senders: dict[Trait, Callable[[Any], Message]] = field(default_factory=dict)
    feeds: list[Feed] = field(default_factory=list)

    def describe(self, trait: Trait, **facts: Any) -> None:
        self.abilities[trait] = replace(self.abilities.get(trait, Ability(settable=False)), **facts)

    def command(self, trait: Trait, send: Callable[[Any], Message], **facts: Any) -> None:
        self.describe(trait, settable=True, **facts)
        self.senders[trait] = send

    def feed(self, topic: str, read: Callable[[Payload], Report], traits: Iterable[Trait]) -> None:
        self.feeds.append(Feed(topic, read))
        for trait in traits:
            self.describe(trait, reported=True)

    def encode(self, change: State, _known: State) -> list[Message]:
        return [self.senders[trait](value) for trait, value in change.items()]


def json_message(topic: str, table: Mapping[str, Any]) -> Message:
    return Message(topic, json.dumps(table, ensure_ascii=False))


def without_power(change: State) -> dict[Trait, Value]:
    return {trait: value for trait, value in change.items() if trait is not Trait.POWER}


def position_report(percent: float) -> dict[Trait, Reading]:
    return {Trait.POSITION: percent, Trait.MOTION: "open" if percent else "closed"}
