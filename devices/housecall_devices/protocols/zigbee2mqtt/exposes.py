"""Which of a device's exposes people speak of. The rest are its settings and diagnostics, and are left out."""

import re
from collections.abc import Iterator
from typing import Any

from housecall_devices import limits, units
from housecall_devices.device import Kind, Trait
from housecall_devices.naming import tidy
from housecall_devices.protocols.readings import sensor_value, short_text
from housecall_devices.protocols.zigbee2mqtt import controls
from housecall_devices.protocols.zigbee2mqtt.listing import Expose
from housecall_devices.protocols.zigbee2mqtt.parts import Part, by_name

# An expose's name and its device class, in order of which is a sensor's main reading.
_ALARMS = {
    **{"contact": "door", "garage_door_contact": "garage_door", "water_leak": "moisture", "smoke": "smoke"},
    **{"gas": "gas", "carbon_monoxide": "carbon_monoxide", "occupancy": "motion", "presence": "occupancy"},
    **{"vibration": "vibration", "rain": "rain"},
}
_MEASURES = {
    **{"soil_moisture": "moisture", "co2": "carbon_dioxide", "temperature": "temperature", "humidity": "humidity"},
    **{"illuminance": "illuminance", "pressure": "pressure", "pm25": "pm25", "pm10": "pm10", "air_quality": "aqi"},
    **{"voc": "volatile_organic_compounds", "voc_index": "aqi", "co": "carbon_monoxide", "formaldehyd": "formaldehyde"},
    **{"power": "power", "energy": "energy", "water_consumed": "water", "liquid_level_percent": "level"},
}
_BATTERIES = ("battery", "battery_low")  # diagnostics, but people ask about them. The first that a device has counts
_LABELS = {"occupancy": "motion", "water_leak": "leak", "liquid_level_percent": "level"}
# Generic exposes that are what a device is for.
_GENERIC = re.compile(
    r"(?:state|switch|valve)(?:_?l?\d+)?|light_switch|alarm|alarm_switch|siren_on|trigger|feed|pilot_wire_mode|serving_size"
)
# Other spellings of a reading: an alarm's first zone, and a meter's channel.
_VARIANT = re.compile(r"(?P<name>\w+?)_alarm_1|(?P<metered>power|energy)_(?P<channel>[abc]|l\d)")
_WAY_IN = re.compile(r"\b(garage|gate)\b")
_INDICATOR = re.compile(r"led|indicator|backlight")
_VALVE = re.compile(r"\bvalve\b|irrigation|阀", re.IGNORECASE)
_SPOKEN = (*controls.CONTROLS, *_ALARMS, *_MEASURES)


def spoken_parts(exposes: list[Any], name: str, description: str) -> tuple[list[Part], list[str]]:
    """The parts, the main one first, and the names of the exposes that were left out."""
    wanted, batteries, left_out = [], [], []
    has_climate = any(isinstance(given, dict) and given.get("type") == "climate" for given in exposes)
    for given in exposes:
        if not isinstance(given, dict):
            raise ValueError("an expose is not a JSON object")
        own_name = str(given.get("name") or given.get("type"))[: limits.NAME_LENGTH]
        if (variant := _VARIANT.fullmatch(own_name)) and (plain := variant["name"] or variant["metered"]) in _SPOKEN:
            own_name = plain
            given = given | {"name": plain, "endpoint": variant["channel"] or given.get("endpoint")}
        is_setting = given.get("category") in ("config", "diagnostic")
        is_spoken = own_name in _SPOKEN or given.get("type") in _SPOKEN or (own_name == "fan_mode" and has_climate)
        if not is_setting and (is_spoken or _GENERIC.fullmatch(own_name)):
            wanted.append(Expose.model_validate(given))
        elif own_name in _BATTERIES:
            batteries.append(Expose.model_validate(given))
        else:
            left_out.append(tidy(own_name))
    is_valve = bool(_VALVE.search(f"{name} {description:.500}"))
    parts = _usable(_specific(wanted, is_valve, left_out)) or _usable(_generic(wanted, is_valve))
    for part in parts:
        part.device_class = part.device_class or _guarded_class(part.kind, name.lower(), description.lower())
    distinct = {(part.label, part.endpoint): part for part in reversed(parts + _usable(_sensors(wanted, name)))}
    return [*reversed(distinct.values()), *_usable(_batteries(batteries))[:1]], left_out


def _guarded_class(kind: Kind, name: str, description: str) -> str | None:
    """What the maker says that it is for. In doubt, it is better to ask before opening it."""
    if kind is Kind.VALVE:
        return "gas" if "gas" in description and not re.search("water|水", name) else None
    way_in = _WAY_IN.search(description) if kind in (Kind.COVER, Kind.SWITCH) else None
    return way_in[1] if way_in else None


def _usable(parts: Iterator[Part]) -> list[Part]:
    return [part for part in list(parts) if part.builder.abilities]


def _endpoint(expose: Expose) -> str | None:
    return None if expose.endpoint is None else str(expose.endpoint)


def _specific(exposes: list[Expose], is_valve: bool, left_out: list[str]) -> Iterator[Part]:
    specific = [expose for name in controls.CONTROLS for expose in exposes if expose.type == name]
    thermostats: dict[str | None, Part] = {}
    for expose in specific:
        kind, wire = controls.CONTROLS[expose.type]
        features, endpoint = by_name(expose.features), _endpoint(expose)
        key = features["state"].key if "state" in features else "state"
        # Settings such as window detection and child locks are dressed as switches and locks.
        if (kind in (Kind.SWITCH, Kind.LOCK) and not key.startswith("state")) or (
            len(specific) > 1 and _INDICATOR.match(endpoint or "")
        ):
            left_out.append(tidy(key))
        elif kind is Kind.SWITCH and endpoint in thermostats:
            wire(thermostats[endpoint], features)
        else:
            part = Part(Kind.VALVE if kind is Kind.SWITCH and is_valve else kind, endpoint, expose.type)
            wire(part, features)
            if kind is Kind.CLIMATE:
                thermostats[endpoint] = part
                beside = by_name(each for each in exposes if _endpoint(each) == endpoint)
                part.bind_binary(Trait.POWER, beside.get("state"))
                if "fan_mode" in beside:
                    controls.fan_modes(part, beside["fan_mode"])
            yield part
    yield from (_choice(expose) for expose in exposes if expose.name == "pilot_wire_mode" and specific)


def _generic(exposes: list[Expose], is_valve: bool) -> Iterator[Part]:
    has_sensors = any(expose.name in _ALARMS for expose in exposes)
    for expose in exposes:
        if not (expose.is_settable and _GENERIC.fullmatch(expose.name)) or ("alarm" in expose.name and has_sensors):
            continue
        channel = _endpoint(expose) or re.sub(r"\D", "", expose.name) or None
        if expose.name in ("trigger", "feed"):
            yield _button(expose, is_garage=any(each.name == "garage_door_contact" for each in exposes))
        elif expose.type == "binary":
            controls.switch(part := Part(Kind.VALVE if is_valve else Kind.SWITCH, channel, "switch"), {"state": expose})
            yield part
        elif expose.type == "enum" and "OPEN" in expose.values:
            controls.cover(part := Part(Kind.COVER, channel, "cover"), {"state": expose})
            yield part
        elif expose.name == "pilot_wire_mode":
            yield _choice(expose)
        elif expose.name == "serving_size":
            part = Part(Kind.NUMBER, channel, tidy(expose.name))
            part.bind(Trait.VALUE, expose, units.neat, units.number, minimum=expose.value_min, maximum=expose.value_max)
            yield part


def _button(expose: Expose, is_garage: bool) -> Part:
    part = Part(Kind.BUTTON, _endpoint(expose), expose.name, "garage" if is_garage else None)
    if (press := expose.values[-1] if expose.values else expose.value_on) is not None:
        part.bind(Trait.TRIGGER, expose.model_copy(update={"access": 2}), lambda _: press, None)
    return part


def _choice(expose: Expose) -> Part:
    part = Part(Kind.SELECT, _endpoint(expose), "mode")
    if options := {short_text(value): value for value in expose.values}:
        part.bind(Trait.VALUE, expose, options.__getitem__, short_text, choices=tuple(options))
    return part


def _sensors(exposes: list[Expose], name: str) -> Iterator[Part]:
    readings = [each for each in exposes if each.is_published and (each.name in _ALARMS or each.name in _MEASURES)]
    for expose in sorted(readings, key=lambda each: _SPOKEN.index(each.name)):
        expose = expose.model_copy(update={"access": expose.access & ~2})
        label = _LABELS.get(expose.name, tidy(expose.name))
        if expose.name in _MEASURES and expose.type in ("numeric", "enum"):
            part = Part(Kind.SENSOR, _endpoint(expose), label, _MEASURES[expose.name])
            part.bind(Trait.VALUE, expose, None, sensor_value, unit=expose.unit and short_text(expose.unit))
            yield part
        elif expose.name in _ALARMS and expose.type == "binary":
            is_window = expose.name == "contact" and re.search("window|窗", name, re.IGNORECASE)
            part = Part(Kind.BINARY_SENSOR, _endpoint(expose), label, "window" if is_window else _ALARMS[expose.name])
            part.bind_binary(Trait.VALUE, expose)
            yield part


def _batteries(exposes: list[Expose]) -> Iterator[Part]:
    for expose in sorted((each for each in exposes if each.is_published), key=lambda each: each.name):
        expose = expose.model_copy(update={"access": 1})  # asking would only wake it
        part = Part(Kind.BINARY_SENSOR if expose.type == "binary" else Kind.SENSOR, None, "battery", "battery")
        if expose.type == "binary":
            part.bind_binary(Trait.VALUE, expose)
        elif expose.type == "numeric":
            part.bind(Trait.VALUE, expose, None, sensor_value, unit="%")
        yield part
