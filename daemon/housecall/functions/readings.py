"""What sensors read, in the terms in which people ask."""

from housecall.functions.kinds import KINDS
from housecall.languages.lexicon import lexicon
from housecall.languages.text import sentence_of, tokens
from housecall_devices.device import Device, Kind, State, Trait
from housecall_devices.home import Home
from housecall_devices.units import to_celsius, to_fahrenheit

LOW_BATTERY = 20  # percent
_WATTS = {"mW": 0.001, "W": 1, "kW": 1000, None: 1}


def measured(device: Device) -> Trait:
    return KINDS[device.kind].measures or Trait.VALUE


def unit_of(device: Device) -> str | None:
    ability = device.abilities.get(measured(device))
    return ability.unit if ability else None


def number(device: Device, state: State) -> float | None:
    value = state.get(measured(device))
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def is_a_meter(device: Device) -> bool:
    return device.kind is Kind.SENSOR and device.device_class == "power"


def drawn(meter: Device, state: State) -> float | None:
    """In watts."""
    value, unit = number(meter, state), unit_of(meter)
    return value * _WATTS[unit] if value is not None and unit in _WATTS else None


def converted(value: float, unit: str | None, device: Device) -> float:
    """From a unit that was said to the device's own."""
    match unit, unit_of(device):
        case "°C", "°F":
            return round(to_fahrenheit(value), 1)
        case "°F", "°C":
            return round(to_celsius(value), 1)
        case "W" | "kW", own if own in _WATTS:
            return value * _WATTS[unit] / _WATTS[own]
        case _:
            return value


def is_low(battery: Device, state: State) -> bool | None:
    if isinstance(value := state.get(Trait.VALUE), bool):
        return value
    if isinstance(value, str):
        return "low" in roles_in(value, "status")
    return (
        None
        if (level := number(battery, state)) is None or unit_of(battery) not in ("%", None)
        else level < LOW_BATTERY
    )


def name_of_the_measured(sensor: Device, home: Home) -> str:
    """ "Dryer", for "Dryer power"."""
    if whole := home.get(sensor.part_of or ""):
        return whole.spoken_name
    name = sentence_of(sensor.spoken_name)
    *rest, (last, tags) = [*lexicon("events").cut(name.words)] or [([], {})]
    is_its_reading = tags.get("sensor") in ("reading", "progress")
    return name.quote(0, len(name.words) - len(last)) if rest and is_its_reading else sensor.spoken_name


def roles_in(text: str, table: str) -> set[str]:
    """The keys of a table of `events.toml` whose words are in a name, or in what a sensor says."""
    return {tags[table] for _, tags in lexicon("events").cut(tokens(text)) if table in tags}
