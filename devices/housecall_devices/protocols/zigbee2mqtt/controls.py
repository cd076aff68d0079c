"""Zigbee2MQTT's specific exposes: light, switch, fan, cover, lock and climate."""

from collections.abc import Callable, Mapping
from typing import Any

from housecall_devices import units
from housecall_devices.announcement import Between, Reading, Report
from housecall_devices.device import Kind, State, Trait
from housecall_devices.driver import position_report
from housecall_devices.protocols.fan_modes import FanModes
from housecall_devices.protocols.readings import color_report, short_text
from housecall_devices.protocols.zigbee2mqtt.listing import Feature
from housecall_devices.protocols.zigbee2mqtt.parts import Part, Table

Features = Mapping[str, Feature]

_LOCK_STATES: dict[str, Reading] = {"locked": True, "unlocked": False, "not_fully_locked": Between.STUCK}
_DIRECTIONS = {"UP": "opening", "DOWN": "closing", "opening": "opening", "closing": "closing"}


def _at_least(value: float | None, least: float, otherwise: float) -> float:
    return value if value is not None and least <= value < 1e9 else otherwise


def light(part: Part, features: Features) -> None:
    part.bind_binary(Trait.POWER, features.get("state"))
    if level := features.get("brightness"):
        full = _at_least(level.value_max, 1, 254)
        part.bind(
            Trait.BRIGHTNESS,
            level,
            lambda percent: units.from_brightness(percent, full),
            lambda value: units.to_brightness(value, full),
        )
    if white := features.get("color_temp"):
        warmest, coolest = _at_least(white.value_max, 1, 500), _at_least(white.value_min, 50, 150)
        part.bind(
            Trait.KELVIN,
            white,
            lambda kelvin: round(min(max(units.mireds(kelvin), coolest), warmest)),
            None,
            minimum=units.mireds(warmest),
            maximum=units.mireds(coolest),
        )
    color = features.get("color_xy") or features.get("color_hs")
    keys, convert = (("x", "y"), units.to_xy) if "color_xy" in features else (("hue", "saturation"), units.to_hs)
    part.bind(Trait.COLOR, color, lambda rgb: dict(zip(keys, convert(rgb), strict=True)), None)
    mode_key = f"color_mode_{part.endpoint}" if part.endpoint else "color_mode"
    white_key, color_key = white.key if white else "", color.key if color else ""

    def read_color(table: Table) -> Report:
        kelvin = units.mireds(table[white_key]) if table.get(white_key) else None
        return color_report(table.get(mode_key), table.get(color_key), kelvin)

    if white or color:
        part.readers.append(read_color)


def switch(part: Part, features: Features) -> None:
    if part.kind is Kind.VALVE:
        part.bind_binary(Trait.MOTION, features.get("state"), "open", "close", choices=("open", "close"))
    else:
        part.bind_binary(Trait.POWER, features.get("state"))


def fan(part: Part, features: Features) -> None:
    part.bind_binary(Trait.POWER, features.get("state"))
    if speed := features.get("speed"):
        top = round(_at_least(speed.value_max, 1, 254))
        step = units.percent_step(top)
        part.bind(
            Trait.SPEED, speed, lambda to: units.to_gear(to, top), lambda at: units.to_percent(at, top), step=step
        )
    if not (mode := features.get("mode")):
        return
    part.on_is_implied = not speed
    if part.on_is_implied:  # a report of the state itself, read after this, has the last word
        part.readers.insert(0, lambda table: {Trait.POWER: table[mode.key] != "off"} if table.get(mode.key) else {})
    fan_modes(part, mode, has_speed=bool(speed))


def fan_modes(part: Part, mode: Feature, has_speed: bool = False) -> None:
    modes = FanModes(value for value in mode.values if isinstance(value, str))
    if modes.speeds and not has_speed:
        part.bind(Trait.SPEED, mode, modes.at, modes.percent, step=modes.step)
    if modes.presets:
        part.bind(Trait.PRESET, mode, str, modes.preset, choices=modes.presets)


def cover(part: Part, features: Features) -> None:
    state, position = features.get("state"), features.get("position")
    spellings = {str(value).lower(): value for value in (state.values if state else ())}
    commands = {name: spellings[name] for name in ("open", "close", "stop") if name in spellings}
    # Its state only repeats the last command, so the position is believed wherever there is one.
    has_position = bool(position and position.is_published)
    told = {"open": "open", "close": "closed", "closed": "closed", "stop": "stopped"}
    if commands:
        back = None if has_position else lambda value: told.get(str(value).lower())
        part.bind(Trait.MOTION, state, commands.__getitem__, back, choices=tuple(commands))
    part.bind(Trait.POSITION, position, units.from_percent, None)
    part.bind(Trait.TILT, features.get("tilt"), units.from_percent, units.to_percent)
    suffix, key = f"_{part.endpoint}" if part.endpoint else "", position.key if position else ""

    def read(table: Table) -> Report:
        report = position_report(units.to_percent(table[key])) if table.get(key) is not None else {}
        if direction := _DIRECTIONS.get(str(table.get(f"moving{suffix}") or table.get(f"motor_state{suffix}"))):
            report[Trait.MOTION] = direction
        return report

    part.readers.append(read)


def lock(part: Part, features: Features) -> None:
    part.bind_binary(Trait.LOCKED, features.get("state"))
    part.bind(Trait.LOCKED, features.get("lock_state"), None, lambda state: _LOCK_STATES.get(str(state)))


def climate(part: Part, features: Features) -> None:
    heating = features.get("occupied_heating_setpoint") or features.get("current_heating_setpoint")
    cooling, mode = features.get("occupied_cooling_setpoint"), features.get("system_mode")
    if target := heating or cooling:
        step = _at_least(target.value_step, 0.01, 0) or None
        facts = {"minimum": target.value_min, "maximum": target.value_max, "step": step, "unit": _degrees(target)}
        part.bind(Trait.TARGET, target, units.neat, units.number, **facts)
    if measured := features.get("local_temperature"):
        part.bind(Trait.TEMPERATURE, measured, None, units.number, unit=_degrees(measured))
    if mode and (modes := tuple(short_text(value) for value in mode.values)):
        part.bind(Trait.MODE, mode, str, short_text, choices=modes)
    if fan_mode := features.get("fan_mode"):
        fan_modes(part, fan_mode)
    if heating and cooling and mode and Trait.TARGET in part.writers:
        _follow_the_mode(part, heating.key, cooling.key, mode.key)


def _degrees(feature: Feature) -> str:
    return "°F" if "F" in (feature.unit or "") else "°C"


def _follow_the_mode(part: Part, heating: str, cooling: str, mode: str) -> None:
    """With a setpoint for each, the target is that of the mode it is in."""

    def write(degrees: Any, state: State) -> Table:
        return {cooling if state.get(Trait.MODE) == "cool" else heating: units.neat(degrees)}

    def read(table: Table) -> Report:
        is_cooling = table.get(mode) == "cool" and table.get(cooling) is not None
        return {Trait.TARGET: units.number(table[cooling])} if is_cooling else {}

    part.writers[Trait.TARGET] = write
    part.readers.append(read)
    part.gettable.append(cooling)


# In order of which is a device's main feature, where it has several.
CONTROLS: dict[str, tuple[Kind, Callable[[Part, Features], None]]] = {
    "climate": (Kind.CLIMATE, climate),
    "lock": (Kind.LOCK, lock),
    "cover": (Kind.COVER, cover),
    "fan": (Kind.FAN, fan),
    "light": (Kind.LIGHT, light),
    "switch": (Kind.SWITCH, switch),
}
