"""What a device is and what it can do, in units that no protocol shows through."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Kind(StrEnum):
    LIGHT = "light"
    SWITCH = "switch"
    FAN = "fan"
    COVER = "cover"
    VALVE = "valve"
    LOCK = "lock"
    CLIMATE = "climate"
    VACUUM = "vacuum"
    SCENE = "scene"
    BUTTON = "button"
    NUMBER = "number"
    SELECT = "select"
    SENSOR = "sensor"
    BINARY_SENSOR = "binary_sensor"
    MOUNT = "mount"
    SCREEN = "screen"
    PLAYER = "player"


SENSORS = (Kind.SENSOR, Kind.BINARY_SENSOR)


class Trait(StrEnum):
    """One thing about a device that can be set or read."""

    POWER = "power"  # bool
    BRIGHTNESS = "brightness"  # percent
    COLOR = "color"  # Rgb
    KELVIN = "kelvin"
    SPEED = "speed"  # percent
    PRESET = "preset"  # one of the ability's choices
    OSCILLATION = "oscillation"  # bool
    MOTION = "motion"  # set: open, close, stop. Read: open, opening, closed, closing, stopped
    POSITION = "position"  # percent open
    TILT = "tilt"  # percent open
    LOCKED = "locked"  # bool
    JAMMED = "jammed"  # read only: True in place of LOCKED, while a lock is stuck
    TARGET = "target"  # degrees, in the ability's unit
    TEMPERATURE = "temperature"  # what a thermostat measures, in the ability's unit
    MODE = "mode"  # off, heat, cool, auto, heat_cool, dry, fan_only
    ACTIVITY = "activity"  # set: start, pause, stop, dock. Read: cleaning, paused, idle, returning, docked, error
    ROOMS = "rooms"  # set only, beside the activity start: those of the ability's choices that a vacuum is to clean
    HUMIDITY = "humidity"  # the percentage that a humidifier keeps
    TRIGGER = "trigger"  # True: activate a scene or press a button
    VALUE = "value"  # a number's or sensor's value, a select's option, a binary sensor's bool (True is open)
    TURN = "turn"  # degrees from where it points now; positive is to the right
    ANGLE = "angle"  # degrees; larger is further right
    URL = "url"
    PLAYBACK = "playback"  # set: play, pause, stop, next, previous, restart. Read: playing, paused, stopped
    # A player whose choices have put_back goes back with that to what the last MEDIA or STREAM replaced.
    TRACKS = "tracks"  # set only, beside the playback next or previous: how many, if not one
    VOLUME = "volume"  # percent
    MUTED = "muted"  # bool
    SHUFFLE = "shuffle"  # bool
    REPEAT = "repeat"  # off, one, all
    MEDIA = "media"  # set only: words for the player to find in its library and play. With none, it plays anything
    MEDIA_TYPE = "media_type"  # set only, beside MEDIA: song, artist, album, genre or playlist
    STREAM = "stream"  # the address of a stream to play
    STATION = "station"  # the name of that stream
    TITLE = "title"  # read only, as are the next two: of what plays
    ARTIST = "artist"
    ALBUM = "album"


Rgb = tuple[int, int, int]
Value = bool | float | str | Rgb | tuple[str, ...]
State = Mapping[Trait, Value]


@dataclass(frozen=True, slots=True)
class Ability:
    settable: bool = True
    reported: bool = False
    minimum: float | None = None
    maximum: float | None = None
    step: float | None = None
    choices: tuple[str, ...] = ()  # when given, only these can be set
    unit: str | None = None  # "°C" or "°F" for temperatures


@dataclass(frozen=True, slots=True)
class Device:
    id: str
    name: str
    kind: Kind
    abilities: Mapping[Trait, Ability] = field(hash=False)
    room: str | None = None
    aliases: tuple[str, ...] = ()
    device_class: str | None = None  # in Home Assistant's terms: outlet, garage, blind, gas, temperature, window...
    source: str = "settings"
    in_everything: bool | None = None  # whether "everything" takes it in; None leaves that to its kind
    confirm: bool | None = None  # whether opening, unlocking or starting it needs a yes; None leaves that to its kind
    members: tuple[str, ...] = ()  # ids, if it is a group: meant only by name, as its members stand for themselves
    part_of: str | None = None  # for a sensor, the id of the device whose room and name it follows
    short_name: str | None = None  # if its name holds a serial number or a node's name

    @property
    def spoken_name(self) -> str:
        return self.short_name or self.name

    @property
    def speeds(self) -> int | None:
        """How many speeds its fan has, unless it is stepless."""
        step = self.abilities[Trait.SPEED].step if Trait.SPEED in self.abilities else None
        return round(100 / step) if step else None

    def can_set(self, trait: Trait) -> bool:
        return trait in self.abilities and self.abilities[trait].settable
