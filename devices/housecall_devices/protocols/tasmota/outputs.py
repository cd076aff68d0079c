"""Relays, lights, shutters and fans."""

from collections.abc import Iterator, Mapping
from typing import Any

from housecall_devices import naming, units
from housecall_devices.announcement import Reading, Report
from housecall_devices.device import Kind, State, Trait
from housecall_devices.driver import Driver, DriverBuilder, position_report, without_power
from housecall_devices.orders import Message
from housecall_devices.protocols.tasmota.board import Board

_RELAY, _LIGHT, _SHUTTER = 1, 2, 3
_DIMMER, _CT, _RGB, _RGBW, _RGBCT = 1, 2, 3, 4, 5
_FAN_GEARS = 3
# SetOption numbers.
_STAYS_OFF, _RELAYS_ARE_LIGHTS, _SEPARATE_CHANNELS, _NARROW_WHITES = 20, 30, 68, 82


def output_drivers(board: Board) -> Iterator[Driver]:
    if board.is_fan:
        yield _fan(board)
        yield board.driver("power1", Kind.LIGHT, [naming.with_part(board.name, "light")], _power(board, 1))
        return
    shutters = [index for index, output in enumerate(board.outputs) if output == _SHUTTER][::2]
    switched = [index for index, output in enumerate(board.outputs) if output in (_RELAY, _LIGHT)]
    is_alone = len(shutters) + len(switched) == 1
    for index in switched:
        names = board.output_names(index, None if is_alone else str(index + 1))
        if board.outputs[index] == _LIGHT:
            yield _light(board, index, names)
        else:
            kind = Kind.LIGHT if board.option(_RELAYS_ARE_LIGHTS) else Kind.SWITCH
            yield board.driver(f"power{index + 1}", kind, names, _power(board, index + 1))
    for number, index in enumerate(shutters, 1):
        yield _shutter(board, number, board.output_names(index, None if is_alone else str(number)))


def _power(board: Board, number: int, *other_commands: str) -> DriverBuilder:
    builder = DriverBuilder()
    off, on = board.state_words[:2]
    meanings = {on: True, off: False}
    keys = ("POWER1", "POWER") if number == 1 else (f"POWER{number}",)

    def read(table: Mapping[str, Any]) -> Report:
        word = str(table.get(keys[0]) or table.get(keys[-1]))
        return {Trait.POWER: meanings[word]} if word in meanings else {}

    builder.command(Trait.POWER, lambda wanted: board.command(keys[0], on if wanted else off))
    board.follow(builder, ["POWER", *other_commands], read, Trait.POWER)
    for key in keys:  # these are the topics that PowerRetain keeps
        builder.feed(board.stat(key), lambda payload: read({keys[0]: payload.text}), [Trait.POWER])
    return builder


def _light_plan(board: Board, index: int) -> tuple[str | None, int]:
    """The command that dims one light output, and what sort of light it is."""
    lights = [each for each, output in enumerate(board.outputs) if output == _LIGHT]
    if not board.light_type:
        return None, 0
    if board.option(_SEPARATE_CHANNELS):
        return f"Channel{index + 1}", _DIMMER
    if not board.is_linked and board.light_type >= _RGBW and len(lights) > 1:
        if index == lights[-2]:
            return "Dimmer1", _RGB
        return ("Dimmer2", _CT if board.light_type == _RGBCT else _DIMMER) if index == lights[-1] else (None, 0)
    return ("Dimmer", board.light_type) if index == lights[-1] else (None, 0)  # the others are relays, by SetOption30


def _light(board: Board, index: int, names: tuple[str, ...]) -> Driver:
    dimmer, sort = _light_plan(board, index)
    own_commands = (dimmer, "CT", "Color") if dimmer else ()
    builder = _power(board, index + 1, *own_commands)
    if dimmer:
        builder.command(Trait.BRIGHTNESS, lambda percent: board.command(dimmer, units.from_brightness(percent, 100)))
    if sort in (_CT, _RGBCT):
        coolest, warmest = (200, 380) if board.option(_NARROW_WHITES) else (153, 500)
        ends = {"minimum": units.mireds(warmest), "maximum": units.mireds(coolest)}
        builder.command(Trait.KELVIN, lambda kelvin: board.command("CT", units.mireds(kelvin)), **ends)
    if sort >= _RGB:  # plain Color would also set the brightness, to full
        rest = "=" if dimmer == "Dimmer1" else ""  # which leaves the white half of a split light as it is
        builder.command(Trait.COLOR, lambda color: board.command("Color2", ",".join(map(str, color)) + rest))

    def read(table: Mapping[str, Any]) -> Report:
        report: dict[Trait, Reading] = {}
        if dimmer and table.get(dimmer) is not None:
            report[Trait.BRIGHTNESS] = units.to_brightness(table[dimmer], 100)
        if table.get("CT"):
            report[Trait.KELVIN] = units.mireds(table["CT"])
        if sort >= _RGB and table.get("HSBColor"):
            hue, saturation, _ = str(table["HSBColor"]).split(",")
            if units.number(table.get("White") or 0) and sort > _RGB:
                return report | {Trait.COLOR: None}
            report |= {Trait.COLOR: units.from_hs(hue, saturation), Trait.KELVIN: None}
        return report

    def encode(change: State, known: State) -> list[Message]:
        rest = without_power(change)
        if rest and change.get(Trait.POWER) is not False:
            change = rest | {Trait.POWER: True} if board.option(_STAYS_OFF) else rest
        return builder.encode(change, known)

    board.follow(builder, own_commands, read, *builder.abilities)
    return board.driver(f"power{index + 1}", Kind.LIGHT, names, builder, encode)


def _shutter(board: Board, number: int, names: tuple[str, ...]) -> Driver:
    builder = DriverBuilder()
    is_inverted = any(options & 1 for options in board.shutter_options[number - 1 : number])
    opened, closed = (0, 100) if is_inverted else (100, 0)
    tilt = next(iter(board.shutter_tilts[number - 1 : number]), [])
    flat, tilted = tilt[:2] if len(tilt) > 2 and tilt[2] else (0, 0)

    def command(name: str, payload: object = "") -> Message:
        return board.command(f"Shutter{name}{number}", payload)

    builder.command(Trait.MOTION, lambda motion: command(motion.title()), choices=("open", "close", "stop"))
    builder.command(Trait.POSITION, lambda percent: command("Position", units.from_percent(percent, opened, closed)))
    if flat != tilted:
        builder.command(Trait.TILT, lambda percent: command("Tilt", units.from_percent(percent, tilted, flat)))

    def read(table: Mapping[str, Any]) -> Report:
        if not isinstance(shutter := table.get(f"Shutter{number}"), dict):
            return {}
        report = position_report(units.to_percent(shutter.get("Position"), opened, closed))
        if direction := units.number(shutter.get("Direction", 0)):
            report[Trait.MOTION] = "opening" if direction > 0 else "closing"
        if flat != tilted and "Tilt" in shutter:
            report[Trait.TILT] = units.to_percent(shutter["Tilt"], tilted, flat)
        return report

    board.follow(builder, ["Shutter"], read, *builder.abilities)
    board.follow_sensors(builder, read)
    return board.driver(f"shutter{number}", Kind.COVER, names, builder)


def _fan(board: Board) -> Driver:
    builder = DriverBuilder()
    builder.describe(Trait.POWER, settable=True)
    builder.describe(Trait.SPEED, settable=True, step=units.percent_step(_FAN_GEARS))

    def encode(change: State, known: State) -> list[Message]:
        speed = change.get(Trait.SPEED) or known.get(Trait.SPEED) or 50
        return [board.command("FanSpeed", units.to_gear(speed, _FAN_GEARS) if change.get(Trait.POWER, True) else 0)]

    def read(table: Mapping[str, Any]) -> Report:
        if table.get("FanSpeed") is None:
            return {}
        speed = units.to_percent(table["FanSpeed"], _FAN_GEARS)
        return {Trait.POWER: True, Trait.SPEED: speed} if speed else {Trait.POWER: False}

    board.follow(builder, ["FanSpeed"], read, *builder.abilities)
    return board.driver("fan", Kind.FAN, [board.name], builder, encode)
