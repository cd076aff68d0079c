"""Devices from the settings file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from housecall_devices import units
from housecall_devices.announcement import Between, Reading, Report
from housecall_devices.device import Device, Kind, State, Trait
from housecall_devices.driver import Driver, DriverBuilder, Presence, without_power
from housecall_devices.orders import Message
from housecall_devices.payload import Payload
from housecall_devices.protocols.readings import sensor_value
from housecall_devices.settings import declared
from housecall_devices.settings.declared import CONTROLS, Control, DeclaredDevice
from housecall_devices.templates import PayloadTemplate, Template

_YES_OR_NO = dict.fromkeys(("on", "true", "1"), True) | dict.fromkeys(("off", "false", "0"), False)
_MOTIONS = {word: word for word in ("open", "opening", "closed", "closing", "stopped")}
_LOCKS: dict[str, Reading] = {
    **{"locked": True, "true": True, "unlocked": False, "false": False, "jammed": Between.STUCK},
    **{"locking": Between.MOVING, "unlocking": Between.MOVING},
}


@dataclass(frozen=True, slots=True)
class _Codec:
    """From our value to the template's `value`, and from reported text back."""

    out: Callable[[Any], Any] = str
    back: Callable[[str], Reading] | None = str
    facts: dict[str, Any] = field(default_factory=dict)
    is_word: bool = False


def _words(words: dict[Any, str], reports: dict[str, Any], **facts: Any) -> _Codec:
    meanings = {word.casefold(): meaning for word, meaning in reports.items()}
    return _Codec(words.__getitem__, lambda text: meanings.get(text.casefold()), facts, is_word=True)


def _on_off(control: declared.OnOff, extra: dict[str, bool] | None = None) -> _Codec:
    reports = _YES_OR_NO | (extra or {}) | {control.on: True, control.off: False}
    return _words({True: control.on, False: control.off}, reports)


def _level(trait: Trait, level: declared.Level) -> _Codec:
    if trait is Trait.SPEED and level.scale.is_integer() and not level.reverse:
        gears = int(level.scale)
        facts = {"step": units.percent_step(gears)}
        return _Codec(lambda value: units.to_gear(value, gears), lambda text: units.to_percent(text, gears), facts)
    if trait is Trait.BRIGHTNESS and level.scale > 1 and not level.reverse:
        return _Codec(
            lambda value: units.from_brightness(value, level.scale),
            lambda text: units.to_brightness(text, level.scale),
            {"step": units.percent_step(level.scale)},
        )
    full, empty = (0, level.scale) if level.reverse else (level.scale, 0)
    digits = 2 if level.scale <= 1 else 0  # a scale of 1 means a fraction
    return _Codec(
        lambda value: units.neat(round(empty + value * (full - empty) / 100, digits)),
        lambda text: units.to_percent(text, full, empty),
        {"step": units.percent_step(level.scale) if digits == 0 and trait is not Trait.SPEED else None},
    )


def _range(trait: Trait, control: declared.Range) -> _Codec:
    facts = {"minimum": control.min, "maximum": control.max, "step": control.step, "unit": control.unit}
    unit = (control.unit or "").casefold().lstrip("°")
    if trait in (Trait.TARGET, Trait.TEMPERATURE):
        low, high, facts["unit"] = (41, 95, "°F") if unit.startswith("f") else (5, 35, "°C")
        if trait is Trait.TARGET and control.min is None and control.max is None:
            facts |= {"minimum": low, "maximum": high}
    if trait is Trait.KELVIN and unit.startswith("mired"):
        return _Codec(units.mireds, units.mireds, facts | {"unit": None})
    if isinstance(control, declared.Angle) and control.reverse:
        ends = control.min + control.max
        return _Codec(lambda value: units.neat(ends - value), lambda text: ends - units.number(text), facts)
    return _Codec(units.neat, units.number, facts)


def _choice(choices: tuple[str, ...], lower: bool = False) -> _Codec:
    ours = {choice.lower() if lower else choice: choice for choice in choices}
    return _words(ours, {theirs: own for own, theirs in ours.items()}, choices=tuple(ours))


def _value(kind: Kind, control: declared.ValueControl) -> _Codec:
    if kind is Kind.BINARY_SENSOR:
        return _on_off(control, {"open": True, "closed": False})
    if kind is Kind.SENSOR:
        return _Codec(back=sensor_value, facts={"unit": control.unit})
    return _choice(control.choices) if kind is Kind.SELECT else _range(Trait.VALUE, control)


def _color(text: str) -> Reading:
    return units.rgb(text.strip("[]()").split(",") if "," in text else bytes.fromhex(text.removeprefix("#")))


def _commands(control: Control, names: tuple[str, ...], reports: dict[str, Any]) -> _Codec:
    words = {name: word for name in names if (word := getattr(control, name))}  # an empty word: it cannot
    return _words(words, reports, choices=tuple(words))


def _codec(kind: Kind, trait: Trait, control: Control) -> _Codec:
    match control:
        case declared.ValueControl():
            return _value(kind, control)
        case declared.OnOff():
            return _on_off(control)
        case declared.Level():
            return _level(trait, control)
        case declared.Range():
            return _range(trait, control)
        case declared.Choice():
            return _choice(control.choices, lower=trait is Trait.MODE)
        case declared.Motion(open=opened, close=closed, stop=stopped):
            reports = {opened: "open", closed: "closed", stopped: "stopped"} | _MOTIONS
            return _commands(control, ("open", "close", "stop"), reports)
        case declared.Locking(lock=lock, unlock=unlock):
            return _words({True: lock, False: unlock}, _LOCKS | {lock: True, unlock: False})
        case declared.Cleaning():
            states = {word: word for word in ("cleaning", "paused", "idle", "returning", "docked", "error")}
            return _commands(control, ("start", "pause", "stop", "dock"), states)
        case declared.TurnControl(reverse=reverse):
            sign = -1 if reverse else 1
            return _Codec(lambda degrees: units.neat(sign * degrees), lambda text: sign * units.number(text))
        case declared.TriggerControl():
            return _Codec(back=None)
    return _Codec(lambda color: ",".join(map(str, color)), _color) if trait is Trait.COLOR else _Codec()


def _sender(topic: str, trait: Trait, control: Control, codec: _Codec) -> Callable[[Any], Message]:
    def send(value: Any) -> Message:
        source, values = control.payload, {"value": codec.out(value)}
        if codec.is_word and "payload" not in control.model_fields_set:
            return Message(topic, values["value"])
        if isinstance(control, declared.TurnControl) and control.left and control.right:
            source, values = control.left if values["value"] < 0 else control.right, {"value": abs(values["value"])}
        elif trait is Trait.COLOR:
            values |= dict(zip(("red", "green", "blue"), value, strict=True), hex=bytes(value).hex().upper())
        return Message(topic, PayloadTemplate(source).render(**values))

    return send


def _reader(trait: Trait, control: Control, back: Callable[[str], Reading]) -> Callable[[Payload], Report]:
    source = control.state or ("{{ value_json.url }}" if trait is Trait.URL else None)
    template = Template(source) if source else None

    def read(payload: Payload) -> Report:
        text = payload.through(template)
        return {} if text in ("", "None") or (value := back(text)) is None else {trait: value}

    return read


def _presence(availability: declared.Availability) -> Presence:
    template = Template(availability.state) if availability.state else None
    meanings = {availability.online.casefold(): True, availability.offline.casefold(): False}
    return Presence(availability.topic, lambda payload: meanings.get(payload.through(template).casefold()))


def declared_driver(given: DeclaredDevice) -> Driver:
    builder, controls = DriverBuilder(), given.controls
    for trait, control in controls.items():
        codec = _codec(given.kind, trait, control)
        builder.describe(trait, **codec.facts)
        if given.can_set(trait):
            builder.command(trait, _sender(control.topic or given.topic or "", trait, control, codec))
        main = Trait.ANGLE if given.kind is Kind.MOUNT else CONTROLS[given.kind][0]
        is_main = trait is main or not given.can_set(trait)
        topic = control.state_topic or (given.state_topic if is_main or control.state else None)
        if topic and codec.back:
            builder.feed(topic, _reader(trait, control, codec.back), [trait])

    def encode(change: State, known: State) -> list[Message]:
        if change.get(Trait.POWER) and any(controls[trait].turns_on for trait in without_power(change)):
            change = without_power(change)
        return builder.encode(change, known)

    device = Device(
        given.id,
        given.name,
        given.kind,
        builder.abilities,
        given.room,
        given.aliases,
        given.device_class,
        in_everything=given.in_everything,
        confirm=given.confirm,
    )
    return Driver(device, encode, builder.feeds, [_presence(given.availability)] if given.availability else ())
