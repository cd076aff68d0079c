"""An entity's announced configuration, read with checks: nothing in it is sure to have the right type."""

from collections.abc import Mapping
from typing import Any

from housecall_devices import limits, units
from housecall_devices.protocols.homeassistant import abbreviations
from housecall_devices.templates import Template
from housecall_devices.topics import check_filter, check_topic


def expanded(given: Any, names: Mapping[str, str] = abbreviations.GENERAL) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError(f"{given!r:.40} is not a JSON object")
    return {names.get(key, key): value for key, value in given.items()}


def listed(given: Any) -> list[Any]:
    items = given if isinstance(given, list) else [] if given is None else [given]
    if len(items) > limits.CHOICES:
        raise ValueError(f"a list has more than {limits.CHOICES} items")
    return items


class Config:
    def __init__(self, table: dict[str, Any]) -> None:
        self.table = table

    def text(self, key: str, default: str | None = None) -> str | None:
        """An explicit null gives None even where there is a default, since it switches a payload off."""
        value = self.table.get(key, default)
        if isinstance(value, dict | list):
            raise ValueError(f"{key} is not text")
        return None if value is None else str(value)

    def word(self, key: str, default: str) -> str:
        return default if (value := self.text(key)) is None else value

    def texts(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        texts = default if self.table.get(key) is None else tuple(map(str, listed(self.table[key])))
        if any(len(text) > limits.NAME_LENGTH or not text.isprintable() for text in texts):
            raise ValueError(f"{key} holds an item that is too long or not printable")
        return texts

    def number(self, key: str, default: float) -> float:
        return default if self.table.get(key) is None else units.number(self.table[key])

    def positive(self, key: str, default: float) -> float:
        if (value := self.number(key, default)) < 1e-6:
            raise ValueError(f"{key} must be above 0")
        return value

    def span(self, low: tuple[str, float], high: tuple[str, float]) -> tuple[float, float]:
        ends = self.number(*low), self.number(*high)
        if abs(ends[0] - ends[1]) < 1e-6:
            raise ValueError(f"{low[0]} and {high[0]} are equal")
        return ends

    def flag(self, key: str, default: bool = False) -> bool:
        return self.word(key, str(default)).lower() in ("true", "1", "on", "yes")

    def topic(self, key: str) -> str | None:
        if not (topic := self.text(key)):
            return None
        if (base := self.text("~")) and topic.startswith("~"):
            topic = base + topic[1:]
        elif base and topic.endswith("~"):
            topic = topic[:-1] + base
        try:
            return check_topic(topic) if "command" in key or key.startswith("set_") else check_filter(topic)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None

    def needed_topic(self, key: str) -> str:
        if not (topic := self.topic(key)):
            raise ValueError(f"it has no {key}")
        return topic

    def template(self, key: str) -> Template | None:
        return Template(source) if (source := self.text(key)) else None
