"""Thermostats, with one target or with a low and a high one."""

from housecall_devices.backends.hub.controls import Controls, ServiceCall, call, switch
from housecall_devices.device import Trait
from housecall_devices.protocols.band import Band
from housecall_devices.protocols.fan_modes import FanModes

_TARGET, _RANGE, _FAN, _OFF, _ON = 1, 2, 8, 128, 256


def climate(controls: Controls) -> None:
    entity = controls.entity
    modes, unit = entity.texts("hvac_modes"), entity.text("temperature_unit") or controls.registries.temperature_unit
    mode = entity.state if entity.state in modes else None
    # Where "off" is a mode, Housecall goes back to the last one. Home Assistant would choose heating.
    if "off" not in modes and entity.has(_OFF) and entity.has(_ON):
        controls.add_unreported(Trait.POWER, switch)
    controls.add(Trait.MODE, mode, (lambda to: call("set_hvac_mode", hvac_mode=to)) if modes else None, choices=modes)
    controls.add(Trait.TEMPERATURE, entity.number("current_temperature"), unit=unit)
    if entity.has(_TARGET | _RANGE):
        _target(controls, mode, unit)
    if entity.has(_FAN):
        _fan(controls, FanModes(entity.texts("fan_modes")), entity.text("fan_mode") or "")


def _target(controls: Controls, mode: str | None, unit: str) -> None:
    entity, is_fahrenheit = controls.entity, unit == "°F"
    usual = (45, 95) if is_fahrenheit else (7, 35)
    given = entity.number("min_temp"), entity.number("max_temp")
    lowest, highest = sorted(other if one is None else one for one, other in zip(given, usual, strict=True))
    step = entity.positive("target_temp_step") or (1 if is_fahrenheit else None)
    ends = {end: now for end in ("low", "high") if (now := entity.number(f"target_temp_{end}")) is not None}
    band = Band(lowest, highest, step or 0.1, 4 if is_fahrenheit else 2, ends=ends)
    band.note_mode(mode)
    single = entity.number("temperature")

    def has_band(in_mode: object) -> bool:
        is_shown = in_mode == mode and single is None and bool(ends)
        return entity.has(_RANGE) and (not entity.has(_TARGET) or in_mode == "heat_cool" or is_shown)

    def set_target(degrees: float) -> ServiceCall:
        if not has_band(new_mode := controls.wanted.get(Trait.MODE, mode)):
            return call("set_temperature", temperature=degrees)
        band.note_mode(new_mode)
        both = {"low": lowest, "high": highest} | ends | band.moved_to(degrees)
        return call("set_temperature", target_temp_low=both["low"], target_temp_high=both["high"])

    now = band.target if has_band(mode) else single
    controls.add(Trait.TARGET, now, set_target, minimum=lowest, maximum=highest, step=step, unit=unit)


def _fan(controls: Controls, modes: FanModes, now: str) -> None:
    if modes.speeds:
        controls.add(
            Trait.SPEED, modes.percent(now), lambda to: call("set_fan_mode", fan_mode=modes.at(to)), step=modes.step
        )
    if modes.presets:
        controls.add(
            Trait.PRESET, modes.preset(now), lambda to: call("set_fan_mode", fan_mode=to), choices=modes.presets
        )
