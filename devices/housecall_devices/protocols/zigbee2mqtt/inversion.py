"""Covers with `invert_cover`, whose position and tilt are 0 when open. OPEN and CLOSE keep their meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from housecall_devices.announcement import Report, Skipped
from housecall_devices.device import Kind, Trait
from housecall_devices.driver import Driver, Feed, position_report
from housecall_devices.payload import Payload


def inverted(items: Sequence[Driver | Skipped]) -> list[Driver | Skipped]:
    return [_driver(item) if isinstance(item, Driver) and item.device.kind is Kind.COVER else item for item in items]


def _driver(plain: Driver) -> Driver:
    feeds = [_feed(feed) for feed in plain.feeds]
    return replace(plain, encode=lambda change, known: plain.encode(_flipped(change), known), feeds=feeds)


def _feed(plain: Feed) -> Feed:
    def read(payload: Payload) -> Report:
        report = _flipped(plain.read(payload))
        if Trait.POSITION in report and report[Trait.MOTION] in ("open", "closed"):
            report |= position_report(report[Trait.POSITION])
        return report

    return Feed(plain.topic, read)


def _flipped(values: Mapping[Trait, Any]) -> dict[Trait, Any]:
    return {trait: 100 - value if trait in (Trait.POSITION, Trait.TILT) else value for trait, value in values.items()}
