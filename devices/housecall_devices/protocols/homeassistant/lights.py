"""Lights, in their three schemas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from housecall_devices import units
from housecall_devices.announcement import Reading, Report
from housecall_devices.device import Rgb, State, Trait
from housecall_devices.driver import json_message, without_power
from housecall_devices.orders import Message
from housecall_devices.payload import Payload
from housecall_devices.protocols.homeassistant.config import Config
from housecall_devices.protocols.homeassistant.entity import Entity, command_keys, state_keys
from housecall_devices.protocols.readings import color_report

_WHITE = (255, 255, 255)


@dataclass(frozen=True, slots=True)
class _Form:
    """One way to write a colour."""

    keys: str
    variables: tuple[str, ...]
    out: Callable[[Any], tuple[float, ...]]
    back: Callable[[list[str]], Rgb]


def _pair(convert: Callable[[Any, Any], Rgb]) -> Callable[[list[str]], Rgb]:
    def back(parts: list[str]) -> Rgb:
        first, second = parts
        return convert(first, second)

    return back


_RGB = ("red", "green", "blue")
_FORMS = {
    "rgb": _Form("rgb", _RGB, tuple, units.rgb),
    "rgbw": _Form("rgbw", (*_RGB, "white"), lambda color: (*color, 0), units.rgb),
    "rgbww": _Form("rgbcw", (*_RGB, "cold_white", "warm_white"), lambda color: (*color, 0, 0), units.rgb),
    "hs": _Form("hs", ("hue", "sat"), units.to_hs, _pair(units.from_hs)),
    "xy": _Form("xy", ("x", "y"), units.to_xy, _pair(units.from_xy)),
}


def _whites(config: Config) -> tuple[Callable[[Any], int], dict[str, Any]]:
    """The conversion between kelvin and the light's unit, which is its own inverse, and the light's range."""
    # ESPHome announces 0 mireds for a light whose range was never given.
    warmest = config.positive("min_kelvin", units.mireds(config.number("max_mireds", 0) or 500))
    coolest = config.positive("max_kelvin", units.mireds(config.number("min_mireds", 0) or 153))
    convert = (lambda kelvin: round(units.number(kelvin))) if config.flag("color_temp_kelvin") else units.mireds
    return convert, {"minimum": round(min(warmest, coolest)), "maximum": round(max(warmest, coolest))}


def light(entity: Entity) -> None:
    schemas = {"default": _default, "basic": _default, "json": _json, "template": _template}
    if (schema := entity.config.word("schema", "default").lower()) not in schemas:
        raise ValueError(f"{schema!r:.40} is not a light schema")
    schemas[schema](entity)


def _default(entity: Entity) -> None:
    config, builder = entity.config, entity.builder
    entity.on_off("state_value_template")
    scale, order = config.positive("brightness_scale", 255), config.word("on_command_type", "last")
    dims = entity.command(
        Trait.BRIGHTNESS,
        command_keys("brightness"),
        lambda to: units.from_brightness(to, scale),
        step=units.percent_step(scale),
    )
    entity.report_value(Trait.BRIGHTNESS, state_keys("brightness"), lambda text: units.to_brightness(text, scale))
    white, whites = _whites(config)
    entity.command(Trait.KELVIN, command_keys("color_temp"), white, **whites)
    entity.report_value(Trait.KELVIN, state_keys("color_temp"), lambda text: white(text) if text != "0" else None)
    mode = next((mode for mode in _FORMS if config.topic(f"{mode}_command_topic")), "")
    dims_by_color = mode.startswith("rgb") and not dims
    if mode:
        _color_topics(entity, mode, dims_by_color)

    def encode(change: State, known: State) -> list[Message]:
        rest = without_power(change)
        power = builder.encode({Trait.POWER: change.get(Trait.POWER, True)}, known)
        if change.get(Trait.POWER) is False:
            return power
        now: dict[Trait, Any] = {Trait.COLOR: _WHITE, Trait.BRIGHTNESS: 100, **known, **change}
        if dims_by_color and rest.keys() & {Trait.BRIGHTNESS, Trait.COLOR}:
            rest.pop(Trait.BRIGHTNESS, None)
            red, green, blue = (round(part * now[Trait.BRIGHTNESS] / 100) for part in now[Trait.COLOR])
            rest[Trait.COLOR] = (red, green, blue)
        if order == "brightness" and dims:
            return builder.encode(rest | {Trait.BRIGHTNESS: now[Trait.BRIGHTNESS]}, known)
        return power + builder.encode(rest, known) if order == "first" else builder.encode(rest, known) + power

    entity.encode = encode


def _color_topics(entity: Entity, mode: str, dims_by_color: bool) -> None:
    form = _FORMS[mode]
    entity.command(
        Trait.COLOR,
        command_keys(mode),
        lambda color: ",".join(map(str, form.out(color))),
        lambda color: dict(zip(form.variables, form.out(color), strict=True)),
    )

    def parse(text: str) -> Report:
        parts = text.split(",")
        report: dict[Trait, Reading] = {Trait.COLOR: form.back(parts)}
        if dims_by_color:
            report[Trait.BRIGHTNESS] = units.to_brightness(max(map(units.number, parts)), 255)
        return report

    entity.report((Trait.COLOR, Trait.BRIGHTNESS) if dims_by_color else (Trait.COLOR,), state_keys(mode), parse)
    if dims_by_color:
        entity.builder.describe(Trait.BRIGHTNESS, settable=True)


def _json(entity: Entity) -> None:
    config, builder = entity.config, entity.builder
    topic, scale = config.needed_topic("command_topic"), config.positive("brightness_scale", 255)
    old_flags = (mode for mode in ("brightness", "color_temp", *_FORMS) if config.flag(mode))
    modes = {*config.texts("supported_color_modes"), *old_flags} - {"onoff"}
    form = next((form for mode, form in _FORMS.items() if mode in modes), None)
    white, whites = _whites(config)
    writers: dict[Trait, tuple[str, Callable[[Any], Any]]] = {Trait.POWER: ("state", lambda on: "ON" if on else "OFF")}
    if modes:
        writers[Trait.BRIGHTNESS] = "brightness", lambda percent: units.from_brightness(percent, scale)
    if form:
        writers[Trait.COLOR] = "color", lambda color: dict(zip(form.keys, form.out(color), strict=True))
    if "color_temp" in modes:
        writers[Trait.KELVIN] = "color_temp", white
    facts = {Trait.KELVIN: whites, Trait.BRIGHTNESS: {"step": units.percent_step(scale)}}
    for trait in writers:
        builder.describe(trait, settable=True, **facts.get(trait, {}))

    def encode(change: State, _known: State) -> list[Message]:
        fields = {writers[trait][0]: writers[trait][1](value) for trait, value in change.items()}
        return [json_message(topic, {"state": "ON"} | fields)]

    def read(payload: Payload) -> Report:
        table = payload.table
        kelvin = white(table["color_temp"]) if table.get("color_temp") else None
        report = color_report(table.get("color_mode"), table.get("color"), kelvin)
        if "state" in table:
            report[Trait.POWER] = {"ON": True, "OFF": False}.get(str(table["state"]))
        if table.get("brightness"):
            report[Trait.BRIGHTNESS] = units.to_brightness(table["brightness"], scale)
        return report

    entity.encode = encode
    if state_topic := config.topic("state_topic"):
        builder.feed(state_topic, read, writers)


def _template(entity: Entity) -> None:
    config, builder = entity.config, entity.builder
    topic = config.needed_topic("command_topic")
    on, off = config.template("command_on_template"), config.template("command_off_template")
    if not (on and off):
        raise ValueError("it needs command_on_template and command_off_template")
    white, whites = _whites(config)
    builder.describe(Trait.POWER, settable=True)
    entity.report_words(Trait.POWER, ("state_topic", "state_template"), {"on": True, "off": False})
    if config.text("brightness_template"):
        builder.describe(Trait.BRIGHTNESS, settable=True)
        keys = ("state_topic", "brightness_template")
        entity.report_value(Trait.BRIGHTNESS, keys, lambda text: units.to_brightness(text, 255))
    if config.text("color_temp_template"):
        builder.describe(Trait.KELVIN, settable=True, **whites)
        keys = ("state_topic", "color_temp_template")
        entity.report_value(Trait.KELVIN, keys, lambda text: white(text) if text != "0" else None)
    if all(primaries := [config.template(f"{name}_template") for name in _RGB]):
        builder.describe(Trait.COLOR, settable=True)

        def read_color(payload: Payload) -> Report:
            parts = [payload.through(template) for template in primaries]
            return {} if {"", "None"} & set(parts) else {Trait.COLOR: units.rgb(parts)}

        if state_topic := config.topic("state_topic"):
            builder.feed(state_topic, read_color, [Trait.COLOR])

    def encode(change: State, _known: State) -> list[Message]:
        if change.get(Trait.POWER) is False:
            return [Message(topic, off.render(state=False))]
        values: dict[str, Any] = {"state": True}
        if Trait.BRIGHTNESS in change:
            values["brightness"] = units.from_brightness(change[Trait.BRIGHTNESS], 255)
        if Trait.KELVIN in change:
            values["color_temp"] = white(change[Trait.KELVIN])
        if color := change.get(Trait.COLOR):
            values |= zip((*_RGB, "hue", "sat"), (*units.rgb(color), *units.to_hs(color)), strict=True)
        return [Message(topic, on.render(**values))]

    entity.encode = encode
