"""What a switch feeds and which sensor measures it."""

from housecall.functions.readings import drawn, is_a_meter
from housecall.languages.lexicon import nouns
from housecall.languages.text import singular, tokens
from housecall_devices.device import SENSORS, Device
from housecall_devices.home import Home

_LIGHTS = {"light", "lamp", "spotlight", "strip", "chandelier", "sconce"}
_PARTS_OF_A_PLUG = {"plug", "switch", "power_use"}


def feeds_a_light(switch: Device) -> bool:
    things = [thing for _, thing in _nouns(switch.name) if thing and thing not in _PARTS_OF_A_PLUG]
    return bool(things) and things[-1] in _LIGHTS


def power_sensor(plug: Device, home: Home) -> Device | None:
    """One that is part of it, or else one of its name: "Dryer power" for "Dryer plug". None unless just one."""
    meters = [device for device in home.devices if is_a_meter(device)]
    found = [meter for meter in meters if meter.part_of == plug.id] or [
        meter
        for meter in meters
        if (meter.room == plug.room or not (meter.room and plug.room)) and _stems(plug) & _stems(meter)
    ]
    return found[0] if len(found) == 1 else None


def watts(plug: Device, home: Home) -> float | None:
    sensor = power_sensor(plug, home)
    return drawn(sensor, home.state(sensor)) if sensor and home.is_available(sensor) else None


def parts_of(device: Device, home: Home) -> list[Device]:
    """The sensors that belong to it, or that bear its name: "Dryer status"."""
    name = tokens(device.name)
    return [
        other
        for other in home.devices
        if other.kind in SENSORS
        and (other.part_of == device.id or (other.room == device.room and tokens(other.name)[: len(name)] == name))
    ]


def _stems(device: Device) -> set[str]:
    return {
        "".join(text for text, thing in _nouns(name) if thing not in _PARTS_OF_A_PLUG and text != "power")
        for name in (device.name, *device.aliases)
    } - {""}


def _nouns(name: str) -> list[tuple[str, str | None]]:
    """The phrases of a name, each with the kind of thing that it stands for."""
    return [("".join(words), tags.get("thing")) for words, tags in nouns().cut(list(map(singular, tokens(name))))]
