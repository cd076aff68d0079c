"""The bridge's settings that change what its messages mean, from `bridge/info`."""

from dataclasses import dataclass
from typing import Any

from housecall_devices import limits
from housecall_devices.payload import Payload


@dataclass(frozen=True, slots=True)
class Flag:
    by_default: bool
    exceptions: frozenset[str] = frozenset()  # hardware addresses, or the ids of groups

    def is_set_for(self, address: str) -> bool:
        return self.by_default != (address in self.exceptions)


@dataclass(frozen=True, slots=True)
class BridgeOptions:
    # When the bridge stops checking a device's availability, its last word on that stays retained for good.
    availability: Flag = Flag(True)
    invert_cover: Flag = Flag(False)
    invert_group: Flag = Flag(False)  # a command to a group is converted by the group's own options


def read_options(data: bytes) -> BridgeOptions:
    config = _table(Payload(data or b"{}", limits.BRIDGE_INFO_BYTES).table.get("config"))
    setting, for_all = config.get("availability"), _table(config.get("device_options"))
    is_checked = setting is not False and _table(setting).get("enabled") is not False
    return BridgeOptions(
        _flag("availability", is_checked, for_all, config.get("devices")),
        _flag("invert_cover", False, for_all, config.get("devices")),
        _flag("invert_cover", False, {}, config.get("groups")),
    )


def _flag(name: str, by_default: bool, for_all: dict[str, Any], for_each: Any) -> Flag:
    if for_all.get(name) is not None:
        by_default = for_all[name] is not False
    own = {address: _table(options).get(name) for address, options in _table(for_each).items()}
    differing = (address for address, value in own.items() if value is not None and (value is not False) != by_default)
    return Flag(by_default, frozenset(differing))


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
