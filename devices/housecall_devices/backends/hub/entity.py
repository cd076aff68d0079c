"""An entity's state and attributes, read with checks: an integration may put anything there."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from housecall_devices import limits, units
from housecall_devices.naming import tidy
from housecall_devices.protocols.readings import short_text


@dataclass(slots=True)
class HubEntity:
    id: str
    state: str = "unknown"
    attributes: dict[str, Any] = field(default_factory=dict)
    features: int = 0

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]

    @property
    def name(self) -> str:
        return tidy(self.text("friendly_name") or "") or tidy(self.id.partition(".")[2]) or self.domain

    @property
    def is_available(self) -> bool:
        return self.state != "unavailable"

    @property
    def is_on(self) -> bool | None:
        return {"on": True, "off": False}.get(self.state)

    def update(self, added: dict[str, Any], dropped: list[str]) -> None:
        """`added` is in the short form of `subscribe_entities`."""
        self.state = str(added.get("s", self.state))
        self.attributes |= added.get("a") or {}
        for name in dropped:
            self.attributes.pop(name, None)
        features = int(self.number("supported_features") or 0)
        # What a player can do comes and goes with what it plays.
        self.features = features | (self.features if self.domain == "media_player" else 0)

    def has(self, feature: int) -> bool:
        return bool(self.features & feature)

    def number(self, name: str) -> float | None:
        with suppress(ValueError):
            return None if (given := self.attributes.get(name)) is None else units.number(given)
        return None

    def positive(self, name: str) -> float | None:
        return number if (number := self.number(name)) and number > 1e-6 else None

    def text(self, name: str) -> str | None:
        return short_text(given) or None if isinstance(given := self.attributes.get(name), str) else None

    def flag(self, name: str) -> bool | None:
        return given if isinstance(given := self.attributes.get(name), bool) else None

    def texts(self, name: str) -> tuple[str, ...]:
        given = self.attributes.get(name)
        items = given[: limits.CHOICES] if isinstance(given, list) else []
        return tuple(item for item in items if isinstance(item, str) and item == short_text(item))
