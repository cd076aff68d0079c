"""What each of Home Assistant's domains becomes. The numbers are bits of `supported_features`."""

from collections.abc import Callable
from contextlib import suppress

from housecall_devices import units
from housecall_devices.announcement import Reading
from housecall_devices.backends.hub.climate import climate
from housecall_devices.backends.hub.controls import Controls, ServiceCall, call, switch
from housecall_devices.backends.hub.player import player
from housecall_devices.device import Kind, Trait
from housecall_devices.protocols.homeassistant.openings import LOCK_STATES
from housecall_devices.protocols.homeassistant.platforms import ACTIVITIES
from housecall_devices.protocols.readings import sensor_value

_RGB_MODES = {"rgb", "rgbw", "rgbww"}
_COLOR_MODES = {"hs", "xy", *_RGB_MODES}
_MOTIONS = ("open", "opening", "closed", "closing")


def _light(controls: Controls) -> None:
    entity = controls.entity
    modes, mode = set(entity.texts("supported_color_modes")) - {"onoff", "unknown"}, entity.text("color_mode")
    controls.add_power()
    if modes & _COLOR_MODES:
        color: Reading = None
        with suppress(ValueError, TypeError):
            color = units.rgb(entity.attributes.get("rgb_color")) if mode in _COLOR_MODES else None
        controls.add(Trait.COLOR, color, lambda to: call("turn_on", rgb_color=list(to)))
    if "color_temp" in modes:
        controls.add(
            Trait.KELVIN,
            entity.positive("color_temp_kelvin") if mode == "color_temp" else None,
            lambda to: call("turn_on", color_temp_kelvin=round(to)),
            minimum=entity.positive("min_color_temp_kelvin") or 2000,
            maximum=entity.positive("max_color_temp_kelvin") or 6535,
        )
    # Given both at once, Home Assistant folds the brightness of some MQTT lights into their colour, and it is lost.
    is_apart = Trait.COLOR in controls.wanted and controls.platform == "mqtt" and bool(modes & _RGB_MODES)
    if modes:
        controls.add(
            Trait.BRIGHTNESS,
            units.to_brightness(entity.number("brightness") or 0, 255),
            lambda to: ServiceCall("turn_on", {"brightness": units.from_brightness(to, 255)}, is_apart),
        )


def _fan(controls: Controls) -> None:
    entity, wanted = controls.entity, controls.wanted
    step = entity.positive("percentage_step") or 1
    gears = max(round(100 / step), 1)
    # Started first and set afterwards, it would run at its old speed for a moment.
    starts = wanted.get(Trait.POWER) is True and not entity.is_on and entity.has(32)

    def power(on: bool) -> ServiceCall | None:
        return None if on and not starts and wanted.keys() & {Trait.SPEED, Trait.PRESET} else switch(on)

    def speed(percent: float) -> ServiceCall:
        return call("turn_on" if starts else "set_percentage", percentage=units.to_gear(percent, gears) * 100 // gears)

    controls.add(Trait.POWER, entity.is_on, power)
    if entity.has(1):
        now = entity.positive("percentage")
        gear = now and units.to_percent(units.to_gear(now, gears), gears)
        controls.add(Trait.SPEED, gear, speed, step=units.percent_step(gears))
    if entity.has(1 | 8) and (presets := entity.texts("preset_modes")):
        service = "turn_on" if starts else "set_preset_mode"
        controls.add(
            Trait.PRESET, entity.text("preset_mode"), lambda to: call(service, preset_mode=to), choices=presets
        )
    if entity.has(2):
        controls.add(Trait.OSCILLATION, entity.flag("oscillating"), lambda to: call("oscillate", oscillating=to))


def _opening(controls: Controls) -> None:
    entity, noun = controls.entity, controls.entity.domain
    services = {"open": (1, f"open_{noun}"), "close": (2, f"close_{noun}"), "stop": (8, f"stop_{noun}")}
    controls.add_choice(Trait.MOTION, entity.state if entity.state in _MOTIONS else None, services)
    for trait, feature, name in ((Trait.POSITION, 4, "position"), (Trait.TILT, 128, "tilt_position")):

        def move(percent: float, name: str = name) -> ServiceCall:
            return call(f"set_{noun}_{name}", **{name: round(percent)})

        if (now := entity.number(f"current_{name}")) is not None or entity.has(feature):
            controls.add(trait, None if now is None else units.to_percent(now), move if entity.has(feature) else None)


def _lock(controls: Controls) -> None:
    lacks_code = controls.entity.text("code_format") and not controls.option("default_code")
    command = None if lacks_code else lambda locked: call("lock" if locked else "unlock")
    controls.add(Trait.LOCKED, LOCK_STATES.get(controls.entity.state), command)


def _vacuum(controls: Controls) -> None:
    entity = controls.entity
    services = {"start": (8192, "start"), "pause": (4, "pause"), "stop": (8, "stop"), "dock": (16, "return_to_base")}
    controls.add_choice(Trait.ACTIVITY, entity.state if entity.state in ACTIVITIES else None, services)
    mapping = controls.option("area_mapping")
    if entity.has(16384) and isinstance(mapping, dict):
        areas = {name: key for key, parts in mapping.items() if parts and (name := controls.registries.room_name(key))}

        def clean(rooms: tuple[str, ...]) -> ServiceCall:
            return call("clean_area", cleaning_area_id=[areas[room] for room in rooms])

        if areas:
            controls.add(Trait.ROOMS, None, clean, choices=tuple(areas))
        if Trait.ROOMS in controls.wanted:  # which starts it
            controls.wanted = {Trait.ROOMS: controls.wanted[Trait.ROOMS]}


def _humidifier(controls: Controls) -> None:
    entity = controls.entity
    controls.add_power()
    if entity.has(1) and (modes := entity.texts("available_modes")):
        controls.add(Trait.PRESET, entity.text("mode"), lambda to: call("set_mode", mode=to), choices=modes)
    controls.add(
        Trait.HUMIDITY,
        entity.number("humidity"),
        lambda to: call("set_humidity", humidity=round(to)),
        minimum=entity.number("min_humidity") or 0,
        maximum=entity.number("max_humidity") or 100,
        step=entity.positive("target_humidity_step"),
        unit="%",
    )


def _water_heater(controls: Controls) -> None:
    """As a switch: "turn up the heating" is not meant for it."""
    state = controls.entity.state
    is_on = None if state in ("unknown", "unavailable") else state != "off"
    controls.add(Trait.POWER, is_on, switch if controls.entity.has(8) else None)


def _trigger(service: str) -> Callable[[Controls], None]:
    return lambda controls: controls.add_unreported(Trait.TRIGGER, lambda _: call(service))


def _number(controls: Controls) -> None:
    entity, now = controls.entity, sensor_value(controls.entity.state)
    controls.add(
        Trait.VALUE,
        now if isinstance(now, float) else None,
        lambda to: call("set_value", value=units.neat(to)),
        minimum=entity.number("min"),
        maximum=entity.number("max"),
        step=entity.positive("step"),
        unit=entity.text("unit_of_measurement"),
    )


def _select(controls: Controls) -> None:
    options, state = controls.entity.texts("options"), controls.entity.state
    command = (lambda to: call("select_option", option=to)) if options else None
    controls.add(Trait.VALUE, state if state in options else None, command, choices=options)


def _sensor(controls: Controls) -> None:
    value = sensor_value(controls.entity.state)
    digits = (controls.option("display_precision"), controls.option("suggested_display_precision"))
    if isinstance(value, float) and (shown := [each for each in digits if isinstance(each, int)]):
        value = round(value, shown[0])
    controls.add(Trait.VALUE, value, unit=controls.entity.text("unit_of_measurement"))


DOMAINS: dict[str, tuple[Kind, Callable[[Controls], None]]] = {
    "binary_sensor": (Kind.BINARY_SENSOR, lambda controls: controls.add(Trait.VALUE, controls.entity.is_on)),
    "climate": (Kind.CLIMATE, climate),
    "cover": (Kind.COVER, _opening),
    "fan": (Kind.FAN, _fan),
    "humidifier": (Kind.SWITCH, _humidifier),
    "light": (Kind.LIGHT, _light),
    "lock": (Kind.LOCK, _lock),
    "media_player": (Kind.PLAYER, player),
    "sensor": (Kind.SENSOR, _sensor),
    "vacuum": (Kind.VACUUM, _vacuum),
    "valve": (Kind.VALVE, _opening),
    "water_heater": (Kind.SWITCH, _water_heater),
    **dict.fromkeys(("switch", "input_boolean", "siren"), (Kind.SWITCH, Controls.add_power)),
    **dict.fromkeys(("scene", "script"), (Kind.SCENE, _trigger("turn_on"))),
    **dict.fromkeys(("button", "input_button"), (Kind.BUTTON, _trigger("press"))),
    **dict.fromkeys(("number", "input_number"), (Kind.NUMBER, _number)),
    **dict.fromkeys(("select", "input_select"), (Kind.SELECT, _select)),
}
