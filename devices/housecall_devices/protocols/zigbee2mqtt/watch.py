"""Whose availability the bridge checks. When it stops checking, its last word on a device stays retained for good."""

from dataclasses import dataclass
from typing import Any

from housecall_devices import limits
from housecall_devices.payload import Payload


@dataclass(frozen=True, slots=True)
class Watch:
    by_default: bool = True
    exceptions: frozenset[str] = frozenset()  # hardware addresses

    def covers(self, address: str) -> bool:
        return self.by_default != (address in self.exceptions)


def read_watch(data: bytes) -> Watch:
    """From `bridge/info`. Where that does not say, availability is believed."""
    config = _table(Payload(data or b"{}", limits.BRIDGE_INFO_BYTES).table.get("config"))
    setting = config.get("availability")
    by_default = setting is not False and _table(setting).get("enabled") is not False
    if (for_all := _table(config.get("device_options")).get("availability")) is not None:
        by_default = for_all is not False
    own = {address: _table(options).get("availability") for address, options in _table(config.get("devices")).items()}
    differing = (address for address, value in own.items() if value is not None and (value is not False) != by_default)
    return Watch(by_default, frozenset(differing))


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
