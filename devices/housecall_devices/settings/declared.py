"""A device that the user describes: `[[devices]]`, with a small table for each thing that it can do."""

from collections import Counter
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from housecall_devices.device import SENSORS, Kind, Trait
from housecall_devices.section import AnyCase, Section
from housecall_devices.settings.discovery import Name, Names
from housecall_devices.templates import PayloadTemplate, Template, TemplateFault
from housecall_devices.topics import StateTopic, Topic

SCREEN_TOPIC = "housecall/browser"

# What each kind can have. The first is its main control, which it has without being told.
CONTROLS: dict[Kind, tuple[Trait, ...]] = {
    Kind.LIGHT: (Trait.POWER, Trait.BRIGHTNESS, Trait.COLOR, Trait.KELVIN),
    Kind.SWITCH: (Trait.POWER,),
    Kind.FAN: (Trait.POWER, Trait.SPEED, Trait.PRESET, Trait.OSCILLATION),
    Kind.COVER: (Trait.MOTION, Trait.POSITION, Trait.TILT),
    Kind.VALVE: (Trait.MOTION, Trait.POSITION),
    Kind.LOCK: (Trait.LOCKED,),
    Kind.CLIMATE: (Trait.TARGET, Trait.MODE, Trait.POWER, Trait.TEMPERATURE),
    Kind.VACUUM: (Trait.ACTIVITY,),
    Kind.SCENE: (Trait.TRIGGER,),
    Kind.BUTTON: (Trait.TRIGGER,),
    Kind.NUMBER: (Trait.VALUE,),
    Kind.SELECT: (Trait.VALUE,),
    Kind.SENSOR: (Trait.VALUE,),
    Kind.BINARY_SENSOR: (Trait.VALUE,),
    Kind.MOUNT: (Trait.TURN, Trait.ANGLE),
    Kind.SCREEN: (Trait.URL,),
}


def _as_text(given: Any) -> Any:
    return str(given).lower() if isinstance(given, bool | int | float) else given


def _compiles(source: str) -> str:
    Template(source).check()
    return source


Word = Annotated[str, BeforeValidator(_as_text)]
Source = Annotated[Word, AfterValidator(_compiles)]


class Control(Section):
    topic: Topic | None = None  # these two default to the device's own
    state_topic: StateTopic | None = None
    payload: Source = "{{ value }}"
    state: Source | None = None
    turns_on: bool = False  # setting it switches the device on, so no other message is needed


class OnOff(Control):
    on: Word = "ON"
    off: Word = "OFF"


class Level(Control):
    scale: Annotated[float, Field(gt=0)] = 100  # what the device takes for 100%
    reverse: bool = False


class Range(Control):
    min: float | None = None
    max: float | None = None
    step: Annotated[float, Field(gt=0)] | None = None
    unit: str | None = None

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise ValueError("min must be less than max")
        return self


class Angle(Range):
    min: float = 0
    max: float = 180
    reverse: bool = False  # for a servo whose larger angles lie to the left


class TurnControl(Control):
    left: Source | None = None  # payloads for a device that takes no signed angle
    right: Source | None = None
    reverse: bool = False

    @model_validator(mode="after")
    def _check_pair(self) -> Self:
        if (self.left is None) != (self.right is None):
            raise ValueError("give both left and right, or neither")
        return self


class Choice(Control):
    choices: Annotated[Names, Field(min_length=1)]


class ValueControl(Range, OnOff):
    choices: Names = ()


class Motion(Control):
    open: Word = "OPEN"
    close: Word = "CLOSE"
    stop: Word = "STOP"


class Locking(Control):
    lock: Word = "LOCK"
    unlock: Word = "UNLOCK"


class Cleaning(Control):
    start: Word = "start"
    pause: Word = "pause"
    stop: Word = "stop"
    dock: Word = "return_to_base"


class TriggerControl(Control):
    payload: Source = "PRESS"


class Page(Control):
    payload: Source = '{"url": "{{ value }}"}'


class Availability(Section):
    topic: StateTopic
    state: Source | None = None
    online: Word = "online"
    offline: Word = "offline"


def _check_variables(trait: Trait, control: Control) -> None:
    """A misspelt variable is best found now, not when the command is spoken."""
    names = ("value", "red", "green", "blue", "hex") if trait is Trait.COLOR else ("value",)
    for key in ("payload", "left", "right"):
        try:
            PayloadTemplate(getattr(control, key, None) or "").render(**dict.fromkeys(names, 1))
        except TemplateFault as fault:
            if str(fault).endswith("is undefined"):
                raise ValueError(f"in {trait}.{key}, {fault}; there is only {', '.join(names)}") from None


class DeclaredDevice(Section):
    name: Name
    kind: AnyCase[Kind]
    room: Name | None = None
    aliases: Names = ()
    device_class: AnyCase[Name] | None = None
    in_everything: bool | None = None
    confirm: bool | None = None
    topic: Topic | None = None
    state_topic: StateTopic | None = None
    availability: Availability | None = None

    power: OnOff | None = None
    brightness: Level | None = None
    color: Control | None = None
    kelvin: Range | None = None
    speed: Level | None = None
    preset: Choice | None = None
    oscillation: OnOff | None = None
    motion: Motion | None = None
    position: Level | None = None
    tilt: Level | None = None
    locked: Locking | None = None
    target: Range | None = None
    temperature: Range | None = None
    mode: Choice | None = None
    activity: Cleaning | None = None
    trigger: TriggerControl | None = None
    value: ValueControl | None = None
    turn: TurnControl | None = None
    angle: Angle | None = None
    url: Page | None = None

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if not isinstance(given, dict) or (kind := str(given.get("kind")).strip().lower()) not in CONTROLS:
            return given
        table = {key: value for key, value in given.items() if value is not None}
        if "angle" not in table:
            table.setdefault(CONTROLS[Kind(kind)][0].value, {})
        if kind == Kind.SCREEN:
            table.setdefault("topic", SCREEN_TOPIC)
        if isinstance(table.get("availability"), str):
            table["availability"] = {"topic": table["availability"]}
        return table

    @model_validator(mode="after")
    def _check_controls(self) -> Self:
        if self.kind not in CONTROLS:
            raise ValueError(f"a {self.kind} is declared under [[players]]")
        for trait, control in self.controls.items():
            if trait not in CONTROLS[self.kind]:
                raise ValueError(f"a {self.kind} has no {trait}; it can have: {', '.join(CONTROLS[self.kind])}")
            if self.can_set(trait) and not (control.topic or self.topic):
                raise ValueError(f'"{self.name}" needs a topic to send its commands to')
            _check_variables(trait, control)
            if (control.state or not self.can_set(trait)) and not (control.state_topic or self.state_topic):
                raise ValueError(f'"{self.name}" needs a state_topic to read its {trait} from')
        if self.turn and self.angle:
            raise ValueError("a mount takes either turn (relative) or angle (absolute), not both")
        if self.kind is Kind.SELECT and not (self.value and self.value.choices):
            raise ValueError('a select needs its options, as in value.choices = ["low", "high"]')
        return self

    @property
    def controls(self) -> dict[Trait, Control]:
        return {trait: control for trait in Trait if (control := getattr(self, trait, None))}

    def can_set(self, trait: Trait) -> bool:
        return trait is not Trait.TEMPERATURE and self.kind not in SENSORS

    @property
    def id(self) -> str:
        words = ("".join(filter(str.isalnum, text.casefold())) or text for text in (self.room, self.name) if text)
        return ":".join(("settings", *words))


def _all_different(devices: list[DeclaredDevice]) -> list[DeclaredDevice]:
    counts = Counter(device.id for device in devices)
    for device in devices:
        if counts[device.id] > 1:
            raise ValueError(f'duplicate device "{device.name}": give one of them another name or room')
    return devices


DeclaredDevices = Annotated[list[DeclaredDevice], AfterValidator(_all_different)]
