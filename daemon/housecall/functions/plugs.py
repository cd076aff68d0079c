"""What a switch feeds and which sensor measures it, as far as their names tell."""

from housecall.languages.lexicon import nouns
from housecall.languages.text import singular, tokens
from housecall_devices.device import Device, Kind, Trait
from housecall_devices.home import Home

_LIGHTS = {"light", "lamp", "spotlight", "strip", "chandelier", "sconce"}
_PARTS_OF_A_PLUG = {"plug", "switch", "power_use"}
_WATTS = {"mW": 0.001, "W": 1, "kW": 1000, None: 1}


def feeds_a_light(switch: Device) -> bool:
    things = [thing for _, thing in _nouns(switch.name) if thing and thing not in _PARTS_OF_A_PLUG]
    return bool(things) and things[-1] in _LIGHTS


def power_sensor(plug: Device, home: Home) -> Device | None:
    """ "Dryer power" for "Dryer plug". None unless there is just one."""
    stems = _stems(plug)
    found = [
        sensor
        for sensor in home.devices
        if sensor.kind is Kind.SENSOR
        and sensor.device_class == "power"
        and (sensor.room == plug.room or not (sensor.room and plug.room))
        and stems & _stems(sensor)
    ]
    return found[0] if len(found) == 1 else None


def watts(plug: Device, home: Home) -> float | None:
    sensor = power_sensor(plug, home)
    if not (sensor and home.is_available(sensor)):
        return None
    value = home.state(sensor).get(Trait.VALUE)
    if not isinstance(value, int | float) or (unit := sensor.abilities[Trait.VALUE].unit) not in _WATTS:
        return None
    return value * _WATTS[unit]


def _stems(device: Device) -> set[str]:
    return {
        "".join(text for text, thing in _nouns(name) if thing not in _PARTS_OF_A_PLUG and text != "power")
        for name in (device.name, *device.aliases)
    } - {""}


def _nouns(name: str) -> list[tuple[str, str | None]]:
    """The phrases of a name, each with the kind of thing that it stands for."""
    return [("".join(words), tags.get("thing")) for words, tags in nouns().cut(list(map(singular, tokens(name))))]
