"""Thermostats, with one target or with a low and a high one."""

from functools import partial

from housecall_devices import units
from housecall_devices.device import State, Trait
from housecall_devices.orders import Message
from housecall_devices.protocols.band import Band
from housecall_devices.protocols.fan_modes import FanModes
from housecall_devices.protocols.homeassistant.config import Config
from housecall_devices.protocols.homeassistant.entity import Entity, command_keys

_MODES = ("auto", "off", "cool", "heat", "dry", "fan_only")
_FAN_MODES = ("auto", "low", "medium", "high")


def _state_keys(config: Config, name: str) -> tuple[str, str]:
    return f"{name}_topic", f"{name}_template" if config.text(f"{name}_template") else "value_template"


def climate(entity: Entity) -> None:
    config, builder = entity.config, entity.builder
    no_room_is_so_hot = config.number("min_temp", 0) >= 40
    is_fahrenheit = config.word("temperature_unit", "F" if no_room_is_so_hot else "C").upper().endswith("F")
    low, high, unit = (45, 95, "°F") if is_fahrenheit else (7, 35, "°C")
    lowest, highest = sorted(config.span(("min_temp", low), ("max_temp", high)))
    step = config.positive("temp_step", 1) if config.text("temp_step") else None
    modes = config.texts("modes", _MODES)
    on, off = config.word("payload_on", "ON"), config.word("payload_off", "OFF")
    if entity.command(Trait.TARGET, command_keys("temperature"), float, step=step) or not _has_band(config):
        entity.report_value(Trait.TARGET, _state_keys(config, "temperature_state"), units.number)
    else:
        _wire_band(entity, Band(lowest, highest, step or 0.1, 4 if is_fahrenheit else 2), modes)
        builder.describe(Trait.TARGET, settable=True, step=step)
    entity.report_value(Trait.TEMPERATURE, _state_keys(config, "current_temperature"), units.number)
    if Trait.TARGET in builder.abilities:
        builder.describe(Trait.TARGET, minimum=lowest, maximum=highest, unit=unit)
    if Trait.TEMPERATURE in builder.abilities:
        builder.describe(Trait.TEMPERATURE, unit=unit)
    entity.command(Trait.MODE, command_keys("mode"), str, choices=modes)
    has_power = entity.command(Trait.POWER, command_keys("power"), lambda wanted: on if wanted else off)
    # With no "off" among its modes, it shows the same mode whether it runs or not.
    told = (Trait.MODE, Trait.POWER) if has_power and "off" in modes else (Trait.MODE,)
    entity.report(
        told,
        _state_keys(config, "mode_state"),
        lambda mode: dict(zip(told, (mode, mode != "off"), strict=False)) if mode in modes else {},
    )
    if config.topic("fan_mode_command_topic"):
        _wire_fan(entity, FanModes(config.texts("fan_modes", _FAN_MODES)))


def _wire_fan(entity: Entity, modes: FanModes) -> None:
    commands, states = command_keys("fan_mode"), _state_keys(entity.config, "fan_mode_state")
    if modes.speeds:
        entity.command(Trait.SPEED, commands, modes.at, step=modes.step)
        entity.report_value(Trait.SPEED, states, modes.percent)
    if modes.presets:
        entity.command(Trait.PRESET, commands, str, choices=modes.presets)
        entity.report_value(Trait.PRESET, states, modes.preset)


def _has_band(config: Config) -> bool:
    return all(config.topic(f"temperature_{end}_command_topic") for end in ("low", "high"))


def _wire_band(entity: Entity, band: Band, modes: tuple[str, ...]) -> None:
    config, senders = entity.config, {}
    if len(working := set(modes) - {"off", "dry", "fan_only"}) == 1:
        band.note_mode(*working)
    for end in ("low", "high"):
        entity.command(Trait.TARGET, command_keys(f"temperature_{end}"), float)
        senders[end] = entity.builder.senders.pop(Trait.TARGET)
        entity.report((Trait.TARGET,), _state_keys(config, f"temperature_{end}_state"), partial(band.note_end, end))
    if entity.builder.abilities[Trait.TARGET].reported:
        entity.report((), _state_keys(config, "mode_state"), lambda mode: band.note_mode(mode) if mode in modes else {})

    def encode(change: State, known: State) -> list[Message]:
        band.note_mode(change.get(Trait.MODE))
        messages = entity.builder.encode(
            {trait: to for trait, to in change.items() if trait is not Trait.TARGET}, known
        )
        ends = band.moved_to(units.number(change[Trait.TARGET])) if Trait.TARGET in change else {}
        return messages + [senders[end](degrees) for end, degrees in ends.items()]

    entity.encode = encode
