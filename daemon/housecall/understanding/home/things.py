"""Which devices the everyday words of `nouns.toml` stand for."""

from dataclasses import dataclass

from housecall.functions.kinds import KINDS
from housecall_devices.device import SENSORS, Kind

_LIGHT = (Kind.LIGHT,)
_COVER = (Kind.COVER,)
_AIR = (Kind.FAN, Kind.SWITCH)
_HEAT = (Kind.CLIMATE, Kind.SWITCH)
_FLOW = (Kind.VALVE, Kind.SWITCH)


@dataclass(frozen=True, slots=True)
class Thing:
    """A device of `kinds` is this thing if its name or its class says so. With no kinds, it is an appliance."""

    kinds: tuple[Kind, ...] = (Kind.SWITCH, Kind.FAN, Kind.BUTTON, Kind.CLIMATE)
    classes: tuple[str, ...] = ()
    every: Kind | None = None  # all of this kind are it, whatever their names
    includes: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    like: tuple[str, ...] = ()  # what people may mean by the word where there is no such device
    mode: str | None = None  # those others must have this mode
    together: bool = False  # the singular means all of them in a room


THINGS = {
    "light": Thing(_LIGHT, every=Kind.LIGHT, like=("lighting_switch",), together=True),
    "lighting_switch": Thing((Kind.SWITCH,), includes=("light", "lamp", "spotlight", "strip", "chandelier")),
    "lamp": Thing((Kind.LIGHT, Kind.SWITCH), like=("light",)),
    "spotlight": Thing((Kind.LIGHT, Kind.SWITCH), together=True),
    "strip": Thing((Kind.LIGHT, Kind.SWITCH)),
    "chandelier": Thing((Kind.LIGHT, Kind.SWITCH)),
    "sconce": Thing((Kind.LIGHT, Kind.SWITCH)),
    "fan": Thing(_AIR, every=Kind.FAN, excludes=("purifier", "humidifier", "dehumidifier"), together=True),
    "humidifier": Thing(classes=("humidifier",)),
    "dehumidifier": Thing(classes=("dehumidifier",)),
    "plug": Thing((Kind.SWITCH, Kind.LIGHT), ("outlet",)),
    "switch": Thing((Kind.SWITCH, Kind.LIGHT), ("switch",)),
    "curtain": Thing(_COVER, ("curtain",), like=("blind", "shade", "plain_cover"), together=True),
    "blind": Thing(_COVER, ("blind",), like=("shade", "shutter", "curtain", "plain_cover"), together=True),
    "shade": Thing(_COVER, ("shade",), like=("blind", "curtain", "shutter", "plain_cover"), together=True),
    "shutter": Thing(_COVER, ("shutter",), like=("blind", "shade", "plain_cover"), together=True),
    "awning": Thing(_COVER, ("awning",)),
    "plain_cover": Thing(_COVER, ("unspecified",)),
    "cover": Thing(
        _COVER,
        ("curtain", "blind", "shade", "shutter", "unspecified"),
        includes=("curtain", "blind", "shade", "shutter"),
        together=True,
    ),
    "window": Thing((Kind.COVER, Kind.BINARY_SENSOR), ("window",)),
    "garage": Thing((Kind.COVER, Kind.LOCK, Kind.BINARY_SENSOR), ("garage", "garage_door")),
    "gate": Thing((Kind.COVER, Kind.LOCK, Kind.BINARY_SENSOR), ("gate",)),
    "door": Thing((Kind.COVER, Kind.BINARY_SENSOR), ("door", "garage", "garage_door"), Kind.LOCK, ("garage",)),
    "valve": Thing(_FLOW, every=Kind.VALVE, includes=("water", "gas")),
    "water": Thing((Kind.VALVE,), ("water",)),
    "gas": Thing((Kind.VALVE,), ("gas",)),
    "sprinkler": Thing(_FLOW, together=True),
    "thermostat": Thing((Kind.CLIMATE,), every=Kind.CLIMATE, together=True),
    "heating": Thing(
        _HEAT, includes=("heater", "thermostat"), like=("thermostat", "boiler"), mode="heat", together=True
    ),
    "heater": Thing(_HEAT, like=("heating", "thermostat"), mode="heat"),
    "cooler": Thing(_HEAT, like=("thermostat",), mode="cool", together=True),
    "robot": Thing((Kind.VACUUM, Kind.MOUNT, Kind.SWITCH), like=("vacuum",)),
    "mount": Thing((Kind.MOUNT, Kind.SWITCH), every=Kind.MOUNT),
    "player": Thing((Kind.PLAYER, Kind.SWITCH), every=Kind.PLAYER),
    "music": Thing((Kind.PLAYER,), every=Kind.PLAYER),
    "tv": Thing((Kind.SWITCH, Kind.PLAYER, Kind.BUTTON), ("tv",)),
    "radio": Thing((Kind.PLAYER, Kind.SWITCH), like=("music",)),
    "sensor": Thing(SENSORS, every=Kind.SENSOR, together=True),
    "thermometer": Thing(SENSORS, ("temperature",), Kind.CLIMATE, together=True),
    "humidity": Thing(SENSORS, ("humidity",), together=True),
    "battery": Thing(SENSORS, ("battery",), together=True),
    "motion": Thing(SENSORS, ("motion", "occupancy", "presence"), together=True),
    "leak": Thing(SENSORS, ("moisture",), together=True),
    "smoke": Thing(SENSORS, ("smoke",), together=True),
    "power_use": Thing(SENSORS, ("power", "energy"), together=True),
    "air_quality": Thing(SENSORS, ("aqi", "pm25"), together=True),
    "co2": Thing(SENSORS, ("carbon_dioxide",), together=True),
    "everything": Thing(tuple(Kind), together=True),
}
# A kind's own word stands for all its devices, unless it is listed above.
THINGS |= {one.word: Thing((kind,), every=kind) for kind, one in KINDS.items() if one.word and one.word not in THINGS}
_APPLIANCE = Thing()
IMPLIED_BY = {intent: one.word for one in KINDS.values() if one.word for intent in one.implied_by}
ROAMING = tuple(one.word for one in KINDS.values() if one.word and one.roams)
CLEANERS = ("vacuum", "robot")

# "The bedroom" may be any of these, and "the master bedroom" the only bedroom.
ROOMS_WITHIN = {
    "bedroom": ("master_bedroom", "guest_room", "kids_room"),
    "bathroom": ("toilet", "ensuite"),
    "toilet": ("bathroom",),
    "master_bedroom": ("bedroom",),
    "living_room": ("family_room",),
    "family_room": ("living_room",),
    "hallway": ("entrance",),
    "entrance": ("hallway",),
    "kids_room": ("nursery",),
    "outside": ("porch", "patio", "garden", "driveway", "balcony"),
}
# Rooms that may lie within another: "the bedroom closet" is one place.
INNER_ROOMS = frozenset({"bathroom", "toilet", "ensuite", "closet", "balcony", "hallway", "pantry", "stairs"})
ZONES = frozenset({"upstairs", "downstairs", "outside"})
WAYS_IN = ("garage", "gate", "door")


def thing(name: str) -> Thing:
    return THINGS.get(name, _APPLIANCE)
