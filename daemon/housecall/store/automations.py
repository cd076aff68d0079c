"""What was asked for with "when"."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from housecall.calls.when import When
from housecall.store.json_file import read_json
from housecall.store.schedules import Step
from housecall.store.whole_file import write_whole

Event = Literal[
    "on", "off", "open", "closed", "locked", "unlocked", "detected", "clear", "running", "done", "docked", "error",
    "above", "below", "at_least", "at_most", "low", "offline", "online",
]  # fmt: skip
COMPARISONS: tuple[Event, ...] = ("above", "below", "at_least", "at_most")


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Trigger(_Stored):
    devices: dict[str, str]  # names by id. A meter has the name of what it measures
    event: Event
    value: float = 0  # of a comparison, in the unit of the devices
    seconds: int = 0  # for how long it must hold
    hours: tuple[str, str] | None = None  # from and to, each a `When`

    @field_validator("hours")
    @classmethod
    def _are_times(cls, hours: tuple[str, str] | None) -> tuple[str, str] | None:
        return hours and (str(When.parse(hours[0])), str(When.parse(hours[1])))


class DelayedStep(Step):
    delay: int = 0  # seconds


class Automation(_Stored):
    id: int
    title: str  # "when Gate opens, turn on Lamp", in the language in which it was made
    trigger: Trigger
    steps: tuple[DelayedStep, ...] = ()
    label: str = ""  # what the steps do
    labels: dict[str, str] = {}  # the same, by language
    room: str | None = None  # "here", for the steps
    tells: bool = False
    text: str = ""  # a reminder, told after the event
    area: str | None = None  # the room that asked, and is told
    is_for_everyone: bool = False
    language: str | None = None  # in which it was asked for, and tells
    once: bool = False
    made: float = 0  # seconds since the epoch
    asked_for: tuple[str, ...] = Field((), exclude=True)  # the event and the devices, as the call gave them
    ends: float | None = None
    paused: bool = False
    ran_away: bool = False  # it was paused because it kept firing

    @property
    def devices(self) -> dict[str, str]:
        """Those that it watches or works."""
        return {key: name for step in self.steps for key, name in step.devices.items()} | self.trigger.devices

    def but(self, **changes: Any) -> "Automation":
        return self.model_copy(update=changes)


class _File(_Stored):
    version: Literal[1]
    automations: tuple[Automation, ...]


class AutomationStore:
    """Every method blocks, and raises `HousecallError`."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load(self) -> tuple[Automation, ...]:
        found = read_json(self._path, _File, "No automation runs meanwhile. Move it away to start afresh.")
        return found.automations if found else ()

    def save(self, automations: Iterable[Automation]) -> None:
        write_whole(self._path, _File(version=1, automations=(*automations,)).model_dump_json(exclude_defaults=True))
