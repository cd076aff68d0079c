"""A request to run one function."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from housecall.calls.when import When

WHOLE_HOME = "all"  # as a call's `room`
RESTORE = "restore"  # ends a command that was for a while; its arguments are the traits to set


class Origin(StrEnum):
    RULES = "rules"
    MODEL = "model"
    ROUTINE = "routine"
    UNDO = "undo"
    SCHEDULE = "schedule"
    AUTOMATION = "automation"
    MCP = "mcp"
    PAGE = "page"


@dataclass(frozen=True, slots=True)
class Pinned:
    """What was settled when a call was put off, or when a control on the page was worked."""

    devices: Mapping[str, str]  # names by id; with none, the call's own targets count
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    origin: Origin = Origin.RULES
    start: When | None = None  # None is now
    end: When | None = None  # when its devices are to be put back, counted from its start
    pinned: Pinned | None = None

    @property
    def is_timed(self) -> bool:
        """It is for later, or for a while."""
        return bool(self.start or self.end)

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "arguments": dict(self.arguments)} | ({"until": str(self.end)} if self.end else {})

    def as_scheduled(self) -> "Call":
        """For a turn's record, where a call for later must not look like one that ran."""
        return Call("schedule", {"when": str(self.start), "call": self.as_json()}, self.origin)
