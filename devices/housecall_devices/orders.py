"""What is asked of devices, and what came of it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from housecall_devices.device import Device, State

Problem = Literal["unreachable", "refused_login", "tls"]


@dataclass(frozen=True, slots=True)
class Message:
    """What went out. Where there are no topics, `topic` is the command's name."""

    topic: str
    payload: str


@dataclass(frozen=True, slots=True)
class Order:
    """Absolute values for some of a device's settable traits."""

    device: Device
    change: State


class Status(StrEnum):
    DONE = "done"
    UNDERWAY = "underway"  # it reported that it is moving, as a blind does
    UNCONFIRMED = "unconfirmed"  # sent to a device that never reports this
    NO_ANSWER = "no_answer"
    DIFFERENT = "different"  # it answered, but not with what was asked: a jammed lock, say
    NOT_FOUND = "not_found"  # a player has no such music
    OFFLINE = "offline"  # nothing was sent
    NOT_SENT = "not_sent"  # its backend could not be reached, or the command could not be made
    IN_DOUBT = "in_doubt"  # written to a server that then fell silent, and may still pass it on


WENT_WELL = (Status.DONE, Status.UNDERWAY, Status.UNCONFIRMED)
UNSENT = (Status.OFFLINE, Status.NOT_SENT)


@dataclass(frozen=True, slots=True)
class Outage:
    backend: str  # its kind
    problem: Problem


@dataclass(frozen=True, slots=True)
class Outcome:
    order: Order
    status: Status
    before: State
    after: State
    reported: State = field(default_factory=dict)  # in answer to it
    outage: Outage | None = None  # of its backend, if that is why it was not sent or is in doubt


@dataclass(frozen=True, slots=True)
class Delivery:
    messages: tuple[Message, ...]  # only those that went out
    outcomes: tuple[Outcome, ...]  # one for each order, in the same order
