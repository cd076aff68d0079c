"""What a backend says of its devices: which there are, and what they report."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum

from housecall_devices.device import Device, Trait, Value


class Between(Enum):
    """A report of neither one value nor the other, as from a lock."""

    MOVING = "moving"
    STUCK = "stuck"


Reading = Value | Between | None  # None: no longer known
Report = Mapping[Trait, Reading]


@dataclass(frozen=True, slots=True)
class Listing:
    """A device as it was announced. A backend's subclass adds what it needs to work it."""

    device: Device
    _: KW_ONLY
    hardware: Sequence[str] = ()  # addresses, which the other parts of the same hardware share
    marks: Sequence[str] = ()  # what else another source would have in common with this very device
    is_shortcut: bool = False  # a group that is not a target itself, but can carry its members' command
    is_named_by_user: bool = False  # so that its twin from another source takes its name and room
    also_works: Sequence[Device] = ()  # as a scene or a group does. If one of them lets someone in, it asks first


@dataclass(frozen=True, slots=True)
class Skipped:
    name: str
    source: str
    reason: str
    is_fault: bool = False  # worth a line in the log


@dataclass(frozen=True, slots=True)
class Layout:
    """What a backend knows of the home apart from its devices."""

    floors: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the rooms of each
    room_aliases: Mapping[str, str] = field(default_factory=dict)
    withholds_locks: bool = False  # it has locks that are not to be worked by voice


@dataclass(frozen=True, slots=True)
class Announcement:
    """Replaces whatever its backend announced under its key. An empty one withdraws that."""

    key: str
    items: Sequence[Listing | Skipped] = ()
