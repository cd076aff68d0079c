"""What each of Home Assistant's platforms becomes. Lights, openings and thermostats have modules of their own."""

from collections.abc import Callable

from housecall_devices import units
from housecall_devices.announcement import Report
from housecall_devices.device import Kind, Trait
from housecall_devices.driver import Expiry
from housecall_devices.payload import Payload
from housecall_devices.protocols.homeassistant import climate, lights, openings
from housecall_devices.protocols.homeassistant.entity import COMMAND, STATE, Entity, command_keys, state_keys
from housecall_devices.protocols.readings import sensor_value, short_text

ACTIVITIES = ("cleaning", "docked", "paused", "idle", "returning", "error")
# Our name for a command, then its feature and its payload there.
_VACUUM_COMMANDS = {
    "start": ("start", "start"),
    "pause": ("pause", "pause"),
    "stop": ("stop", "stop"),
    "dock": ("return_home", "return_to_base"),
}


def _fan(entity: Entity) -> None:
    config = entity.config
    entity.on_off("state_value_template")
    below = round(config.number("speed_range_min", 1)) - 1
    if (gears := round(config.number("speed_range_max", 100)) - below) < 1:
        raise ValueError("speed_range_max is below speed_range_min")
    step = units.percent_step(gears)
    entity.command(Trait.SPEED, command_keys("percentage"), lambda to: below + units.to_gear(to, gears), step=step)
    entity.report_value(Trait.SPEED, state_keys("percentage"), lambda at: units.to_percent(at, below + gears, below))
    if presets := config.texts("preset_modes"):
        entity.command(Trait.PRESET, command_keys("preset_mode"), str, choices=presets)
        entity.report_value(Trait.PRESET, state_keys("preset_mode"), lambda text: text if text in presets else None)
    on, off = (config.word(f"payload_oscillation_{word}", f"oscillate_{word}") for word in ("on", "off"))
    entity.command(Trait.OSCILLATION, command_keys("oscillation"), lambda swings: on if swings else off)
    entity.report_words(Trait.OSCILLATION, state_keys("oscillation"), {on: True, off: False})


def _humidifier(entity: Entity) -> None:
    entity.on_off("state_value_template")
    low, high = sorted((entity.config.number("min_humidity", 0), entity.config.number("max_humidity", 100)))
    if entity.command(Trait.HUMIDITY, command_keys("target_humidity"), round, minimum=low, maximum=high, unit="%"):
        entity.report_value(
            Trait.HUMIDITY, ("target_humidity_state_topic", "target_humidity_state_template"), units.number
        )


def _vacuum(entity: Entity) -> None:
    config = entity.config
    features = config.texts("supported_features", ("start", "stop", "return_home"))
    payloads = {
        name: config.word(f"payload_{payload}", payload)
        for name, (feature, payload) in _VACUUM_COMMANDS.items()
        if feature in features
    }
    if payloads:
        entity.command(Trait.ACTIVITY, ("command_topic", ""), payloads.__getitem__, choices=tuple(payloads))

    def read(payload: Payload) -> Report:
        state = payload.table.get("state")
        return {Trait.ACTIVITY: state} if state in ACTIVITIES else {}

    if topic := config.topic("state_topic"):
        entity.builder.feed(topic, read, [Trait.ACTIVITY])


def _trigger(key: str, default: str) -> Callable[[Entity], None]:
    def wire(entity: Entity) -> None:
        payload = entity.config.word(key, default)
        entity.command(Trait.TRIGGER, COMMAND, lambda _: payload)

    return wire


def _number(entity: Entity) -> None:
    config = entity.config
    low, high = sorted((config.number("min", 0), config.number("max", 100)))
    entity.command(Trait.VALUE, COMMAND, units.neat, minimum=low, maximum=high, step=config.positive("step", 1))
    entity.report_value(Trait.VALUE, STATE, units.number)
    _describe_unit(entity)


def _select(entity: Entity) -> None:
    if not (options := entity.config.texts("options")):
        raise ValueError("it has no options")
    entity.command(Trait.VALUE, COMMAND, str, choices=options)
    entity.report_words(Trait.VALUE, STATE, {option: option for option in options})


def _sensor(entity: Entity) -> None:
    entity.report_value(Trait.VALUE, STATE, sensor_value)
    _describe_unit(entity)
    _expire(entity, "expire_after", None)


def _binary_sensor(entity: Entity) -> None:
    words = {entity.config.word("payload_on", "ON"): True, entity.config.word("payload_off", "OFF"): False}
    entity.report_words(Trait.VALUE, STATE, words)
    _expire(entity, "off_delay", False)
    _expire(entity, "expire_after", None)


def _describe_unit(entity: Entity) -> None:
    if (unit := entity.config.text("unit_of_measurement")) and entity.builder.abilities:
        entity.builder.describe(Trait.VALUE, unit=short_text(unit))


def _expire(entity: Entity, key: str, then: bool | None) -> None:
    if (seconds := entity.config.number(key, 0)) > 0:
        entity.expiries.append(Expiry(seconds, {Trait.VALUE: then}))


PLATFORMS: dict[str, tuple[Kind, Callable[[Entity], None]]] = {
    "binary_sensor": (Kind.BINARY_SENSOR, _binary_sensor),
    "button": (Kind.BUTTON, _trigger("payload_press", "PRESS")),
    "climate": (Kind.CLIMATE, climate.climate),
    "cover": (Kind.COVER, openings.cover),
    "fan": (Kind.FAN, _fan),
    "humidifier": (Kind.SWITCH, _humidifier),
    "light": (Kind.LIGHT, lights.light),
    "lock": (Kind.LOCK, openings.lock),
    "number": (Kind.NUMBER, _number),
    "scene": (Kind.SCENE, _trigger("payload_on", "ON")),
    "select": (Kind.SELECT, _select),
    "sensor": (Kind.SENSOR, _sensor),
    "switch": (Kind.SWITCH, lambda entity: entity.on_off("value_template")),
    "vacuum": (Kind.VACUUM, _vacuum),
    "valve": (Kind.VALVE, openings.valve),
}
