"""Each kind of device, described once: its word, how it is spoken of, its controls, and how it is put back.

Other code names a kind only in a rule that is about that one kind. For a set of kinds, it asks here.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto

from housecall_devices.device import Kind, Trait


@dataclass(frozen=True, slots=True)
class Setter:
    """The function and argument that set a trait. The limits are for a device that gives none."""

    trait: Trait
    call: str
    argument: str
    lowest: float | None = None
    highest: float | None = None


@dataclass(frozen=True, slots=True)
class KindAction:
    """A call that needs no value. A device has it if it can set one of `traits`, with the `choice` if there is one."""

    label: str
    call: str
    traits: tuple[Trait, ...] = ()
    choice: str | None = None
    unless: str | None = None  # a choice that makes it needless
    arguments: Mapping[str, object] = field(default_factory=dict)
    opposite: str | None = None  # the call that the same control makes while the device runs
    intents: tuple[str, ...] = ()  # that make this call, for a kind with no plan of its own in the resolver


class Stops(IntEnum):
    """How readily a stop that names no device is taken for it. Each takes in those above it."""

    NEVER = auto()
    AS_IT = auto()  # "stop it", just after it was worked
    AHEAD_OF_MUSIC = auto()  # then also "stop" or "pause", even while music plays
    WHILE_MOVING = auto()  # "stop", whatever has been said since it was set moving


@dataclass(frozen=True, slots=True, kw_only=True)
class KindDescription:
    word: str | None = None  # for any device of the kind: a key of each language's nouns
    implied_by: tuple[str, ...] = ()  # intents that are for it where no device is named
    states: tuple[str, ...] = ()  # that questions look for among all devices, as in "is anything open?"
    switched_as: str | None = None  # how the names of its functions turn_on_… and turn_off_… end
    actions: tuple[KindAction, ...] = ()
    levels: tuple[Setter, ...] = ()
    choices: tuple[Setter, ...] = ()
    flags: tuple[Setter, ...] = ()
    undo: Mapping[object, str] = field(default_factory=dict)  # for what it was doing, the order that brings that back
    measures: Trait | None = None  # the reading that can be compared with a number
    stops: Stops = Stops.NEVER
    morning_calls: tuple[str, ...] = ()  # for which "every day at seven" is in the morning. For others it asks
    how_often_named: int = 0  # ranks the devices that are offered for a sentence that was missed
    in_everything: bool | None = None  # whether "everything" takes it in unless the user says otherwise. None is never
    is_worked_together: bool = False  # a call that names none is for all in the room
    is_appliance: bool = False  # the answer to "what is running?" is among these
    is_varied: bool = False  # only its name or class tells what thing it is
    is_momentary: bool = False  # it is set off, and has no state to ask about
    is_setting: bool = False  # of some other device
    is_harmless: bool = False  # whatever an agent does with it
    is_in_help: bool = True  # with its line of the replies' table `help`
    roams: bool = False  # it serves any room, wherever it lives
    has_opposites: bool = True  # so a word in the sentence must say which way
    may_be_the_assistants: bool = False  # "your camera"
    needs_a_room: bool = True


def _percent(trait: Trait, call: str, argument: str) -> Setter:
    return Setter(trait, call, argument, 0, 100)


def _moving(noun: str) -> tuple[KindAction, ...]:
    either = (Trait.MOTION, Trait.POSITION)
    stop = KindAction("stop", f"stop_{noun}", (Trait.MOTION,), "stop")
    return KindAction("open", f"open_{noun}", either), stop, KindAction("close", f"close_{noun}", either)


_FAN_SPEED, _FAN_PRESET = _percent(Trait.SPEED, "turn_on_fan", "speed"), Setter(Trait.PRESET, "turn_on_fan", "preset")
_MOTION_BACK: Mapping[object, str] = {"open": "open", "opening": "open", "closed": "close", "closing": "close"}
_TURN = {"angle": 15}

# In the order in which "what can you do?" tells of them.
KINDS = {
    Kind.LIGHT: KindDescription(
        word="light",
        implied_by=("brighter", "dimmer"),
        states=("on", "running"),
        switched_as="light",
        levels=(
            _percent(Trait.BRIGHTNESS, "turn_on_light", "brightness"),
            Setter(Trait.KELVIN, "turn_on_light", "kelvin", 2000, 6500),
        ),
        choices=(Setter(Trait.COLOR, "turn_on_light", "color"),),
        how_often_named=14,
        in_everything=True,
        is_worked_together=True,
        is_harmless=True,
    ),
    Kind.SWITCH: KindDescription(
        states=("on", "running"),
        switched_as="switch",
        levels=(_percent(Trait.HUMIDITY, "set_humidifier", "humidity"),),
        choices=(Setter(Trait.PRESET, "set_humidifier", "preset"),),
        stops=Stops.AS_IT,
        morning_calls=("turn_on_switch",),
        how_often_named=12,
        in_everything=False,
        is_appliance=True,
        is_varied=True,
    ),
    Kind.CLIMATE: KindDescription(
        word="thermostat",
        states=("on", "running"),
        switched_as="thermostat",
        levels=(Setter(Trait.TARGET, "set_thermostat", "temperature"), _FAN_SPEED),
        choices=(Setter(Trait.MODE, "set_thermostat", "mode"), _FAN_PRESET),
        measures=Trait.TEMPERATURE,
        how_often_named=8,
        in_everything=False,
        is_worked_together=True,
        is_appliance=True,
    ),
    Kind.PLAYER: KindDescription(
        word="player",
        states=("on", "running"),
        switched_as="player",
        actions=(
            KindAction("previous", "previous_track", (Trait.PLAYBACK,), "previous"),
            KindAction("play", "resume_music", (Trait.PLAYBACK,), opposite="pause_music"),
            KindAction("next", "next_track", (Trait.PLAYBACK,), "next"),
        ),
        levels=(_percent(Trait.VOLUME, "set_player_volume", "volume"),),
        choices=(Setter(Trait.REPEAT, "set_repeat", "repeat"),),
        flags=(Setter(Trait.MUTED, "mute_player", "muted"), Setter(Trait.SHUFFLE, "set_shuffle", "shuffle")),
        undo={"playing": "play", "paused": "pause", "stopped": "stop"},
        morning_calls=("play_music",),
        in_everything=False,
        is_harmless=True,
    ),
    Kind.COVER: KindDescription(
        word="cover",
        states=("open",),
        actions=_moving("cover"),
        levels=(_percent(Trait.POSITION, "open_cover", "position"), _percent(Trait.TILT, "tilt_cover", "tilt")),
        undo=_MOTION_BACK,
        stops=Stops.WHILE_MOVING,
        morning_calls=("open_cover",),
        how_often_named=8,
        is_worked_together=True,
        is_varied=True,
    ),
    Kind.FAN: KindDescription(
        word="fan",
        implied_by=("faster", "slower"),
        states=("on", "running"),
        switched_as="fan",
        levels=(_FAN_SPEED,),
        choices=(_FAN_PRESET,),
        flags=(Setter(Trait.OSCILLATION, "set_fan_oscillation", "oscillate"),),
        stops=Stops.AHEAD_OF_MUSIC,
        how_often_named=8,
        in_everything=True,
        is_worked_together=True,
        is_appliance=True,
        is_harmless=True,
    ),
    Kind.LOCK: KindDescription(
        word="lock",
        implied_by=("lock", "unlock"),
        states=("locked",),
        actions=(
            KindAction("lock", "lock_door", (Trait.LOCKED,)),
            KindAction("unlock", "unlock_door", (Trait.LOCKED,)),
        ),
        in_everything=False,
    ),
    Kind.VACUUM: KindDescription(
        word="vacuum",
        implied_by=("clean", "dock"),
        states=("running",),
        actions=(
            KindAction("start", "start_vacuum", (Trait.ACTIVITY,), "start", intents=("on", "clean")),
            KindAction("pause", "pause_vacuum", (Trait.ACTIVITY,), "pause", intents=("pause",)),
            KindAction("stop", "stop_vacuum", (Trait.ACTIVITY,), "stop", unless="pause", intents=("off", "stop")),
            KindAction("dock", "dock_vacuum", (Trait.ACTIVITY,), "dock", intents=("dock",)),
        ),
        undo={"cleaning": "start", "paused": "pause", "idle": "stop", "docked": "dock", "returning": "dock"},
        stops=Stops.WHILE_MOVING,
        morning_calls=("start_vacuum", "clean_rooms"),
        is_appliance=True,
        roams=True,
        may_be_the_assistants=True,
    ),
    Kind.SCENE: KindDescription(
        word="scene",
        actions=(KindAction("activate", "activate_scene", intents=("on", "set", "fragment", "toggle")),),
        how_often_named=6,
        is_momentary=True,
        has_opposites=False,
        needs_a_room=False,
    ),
    Kind.MOUNT: KindDescription(
        word="mount",
        implied_by=("left", "right"),
        actions=(KindAction("left", "turn_left", arguments=_TURN), KindAction("right", "turn_right", arguments=_TURN)),
        is_harmless=True,
        may_be_the_assistants=True,
    ),
    Kind.SCREEN: KindDescription(
        word="screen", is_harmless=True, has_opposites=False, may_be_the_assistants=True, needs_a_room=False
    ),
    Kind.VALVE: KindDescription(
        word="valve",
        states=("open", "running"),
        actions=_moving("valve"),
        levels=(_percent(Trait.POSITION, "open_valve", "position"),),
        undo=_MOTION_BACK,
        stops=Stops.WHILE_MOVING,
        morning_calls=("open_valve",),
        in_everything=False,
    ),
    Kind.SENSOR: KindDescription(measures=Trait.VALUE, is_worked_together=True, is_varied=True),
    Kind.BINARY_SENSOR: KindDescription(states=("open",), is_worked_together=True, is_varied=True, is_in_help=False),
    Kind.BUTTON: KindDescription(
        word="button",
        actions=(KindAction("press", "press_button", intents=("on", "toggle")),),
        is_momentary=True,
        is_in_help=False,
        has_opposites=False,
    ),
    Kind.NUMBER: KindDescription(
        levels=(Setter(Trait.VALUE, "set_number", "value"),), measures=Trait.VALUE, is_setting=True, is_in_help=False
    ),
    Kind.SELECT: KindDescription(
        choices=(Setter(Trait.VALUE, "select_option", "option"),), is_setting=True, is_in_help=False
    ),
}


def kinds_that(fit: Callable[[KindDescription], object]) -> tuple[Kind, ...]:
    return tuple(kind for kind in Kind if fit(KINDS[kind]))
