"""Covers, valves and locks."""

from collections.abc import Mapping
from typing import Any

from housecall_devices import units
from housecall_devices.announcement import Between, Reading, Report
from housecall_devices.device import Trait
from housecall_devices.driver import position_report
from housecall_devices.payload import Payload
from housecall_devices.protocols.homeassistant.config import Config
from housecall_devices.protocols.homeassistant.entity import COMMAND, STATE, Entity, command_keys


def _motions(config: Config) -> dict[str, Reading]:
    names = ("open", "opening", "closed", "closing", "stopped")
    # ESPHome says "unknown" of one that stands half-way and has no position.
    return {"unknown": "stopped", **{config.word(f"state_{name}", name): name for name in names}}


def _command_motions(entity: Entity, payloads: Mapping[str, Any], keys: tuple[str, str]) -> None:
    if able := {name: payload for name, payload in payloads.items() if payload is not None}:
        entity.command(Trait.MOTION, keys, able.__getitem__, choices=tuple(able))


def _fields(text: str, bare: str) -> dict[str, Any]:
    return Payload(text.encode()).table if text.startswith("{") else {bare: text}


def cover(entity: Entity) -> None:
    config = entity.config
    payloads = {name: config.text(f"payload_{name}", name.upper()) for name in ("open", "close", "stop")}
    _command_motions(entity, payloads, ("command_topic", ""))
    tells_motion = entity.report_words(Trait.MOTION, STATE, _motions(config))
    closed, opened = config.span(("position_closed", 0), ("position_open", 100))
    flat, tilted = config.span(("tilt_min", 0), ("tilt_max", 100))
    ends = {"position_open": opened, "position_closed": closed, "tilt_min": flat, "tilt_max": tilted}
    constants = {name: units.neat(value) for name, value in ends.items()}
    entity.command(
        Trait.POSITION,
        ("set_position_topic", "set_position_template"),
        lambda percent: units.from_percent(percent, opened, closed),
        lambda percent: constants | {"position": round(percent)},
        step=None if config.text("set_position_template") else units.percent_step(abs(opened - closed)),
    )
    entity.command(
        Trait.TILT,
        command_keys("tilt"),
        lambda percent: units.from_percent(percent, tilted, flat),
        lambda percent: constants | {"tilt_position": round(percent)},
        step=None if config.text("tilt_command_template") else units.percent_step(abs(tilted - flat)),
    )

    def parse_position(text: str) -> Report:
        fields, report = _fields(text, "position"), {}
        if fields.get("position") is not None:
            report = position_report(units.to_percent(fields["position"], opened, closed))
        if tells_motion:
            report.pop(Trait.MOTION, None)
        if fields.get("tilt_position") is not None:
            report[Trait.TILT] = units.to_percent(fields["tilt_position"], tilted, flat)
        return report

    traits = (Trait.POSITION,) if tells_motion else (Trait.POSITION, Trait.MOTION)
    entity.report(traits, ("position_topic", "position_template"), parse_position)
    tilt_keys = ("tilt_status_topic", "tilt_status_template")
    entity.report_value(Trait.TILT, tilt_keys, lambda text: units.to_percent(text, tilted, flat))


def valve(entity: Entity) -> None:
    config = entity.config
    motions, stop = _motions(config), config.text("payload_stop")
    closed, opened = config.span(("position_closed", 0), ("position_open", 100))
    if has_position := config.flag("reports_position"):
        _command_motions(entity, {"open": round(opened), "close": round(closed), "stop": stop}, COMMAND)
        entity.command(
            Trait.POSITION,
            COMMAND,
            lambda percent: units.from_percent(percent, opened, closed),
            step=units.percent_step(abs(opened - closed)),
        )
    else:
        payloads = {name: config.text(f"payload_{name}", name.upper()) for name in ("open", "close")}
        _command_motions(entity, payloads | {"stop": stop}, COMMAND)

    def parse(text: str) -> Report:
        fields, report = _fields(text, "state" if text in motions else "position"), {}
        if has_position and fields.get("position") is not None:
            report = position_report(units.to_percent(fields["position"], opened, closed))
        if motion := motions.get(str(fields.get("state"))):
            report[Trait.MOTION] = motion
        return report

    entity.report((Trait.MOTION, Trait.POSITION) if has_position else (Trait.MOTION,), STATE, parse)


LOCK_STATES: dict[str, Reading] = {
    "locked": True,
    "unlocked": False,
    "open": False,
    "opening": False,
    "locking": Between.MOVING,
    "unlocking": Between.MOVING,
    "jammed": Between.STUCK,
}


def lock(entity: Entity) -> None:
    config = entity.config
    payloads = {True: config.word("payload_lock", "LOCK"), False: config.word("payload_unlock", "UNLOCK")}
    if payloads[True] == payloads[False]:
        raise ValueError("payload_lock and payload_unlock are equal, so locking could unlock")
    if not config.text("code_format"):  # we have no code to give
        entity.command(Trait.LOCKED, COMMAND, payloads.__getitem__, lambda _: {"code": None})
    states = {config.word(f"state_{name}", name.upper()): meaning for name, meaning in LOCK_STATES.items()}
    entity.report_words(Trait.LOCKED, STATE, states)
