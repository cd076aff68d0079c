"""A request to run one function."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

WHOLE_HOME = "all"  # as a call's `room`


class Origin(StrEnum):
    RULES = "rules"
    MODEL = "model"
    ROUTINE = "routine"
    UNDO = "undo"
    SCHEDULE = "schedule"
    MCP = "mcp"


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    origin: Origin = Origin.RULES

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "arguments": dict(self.arguments)}
