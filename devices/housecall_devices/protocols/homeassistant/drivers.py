"""From one entity's configuration to a driver with a name that can be said."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from housecall_devices.announcement import Skipped
from housecall_devices.device import Device
from housecall_devices.driver import Driver, Presence
from housecall_devices.marks import entity_mark, named_part_mark
from housecall_devices.naming import is_chinese, stands_alone, tidy
from housecall_devices.protocols.homeassistant.config import Config, expanded, listed
from housecall_devices.protocols.homeassistant.entity import Entity
from housecall_devices.protocols.homeassistant.platforms import PLATFORMS
from housecall_devices.protocols.protocol import faulty

SOURCE = "homeassistant"

_NAMED_BY_CLASS = ("sensor", "binary_sensor", "button", "number")
_UPKEEP_CLASSES = ("restart", "identify", "update", "signal_strength")
# Much firmware does not mark its settings as such.
_SETTING = re.compile(
    r"(?:^| )(?:child lock|power.on (?:behaviou?r|state)|(?:status|indicator) (?:led|light)|led indicat\w+|restart"
    r"|reboot|factory reset|safe mode|uptime|link ?quality|rssi|wi.?fi signal|童锁|指示灯)$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class DeviceBlock:
    """The piece of hardware that an entity belongs to."""

    name: str = ""
    room: str = ""
    hardware: tuple[str, ...] = ()


def entity_driver(platform: str, place: str, config: Config, owner: DeviceBlock) -> Driver | Skipped:
    """`place` tells it apart from other entities, where it has no unique id."""
    name = tidy(place)
    try:
        name, *aliases = _names(platform, place, config, owner)
        if reason := _why_not(platform, config, owner):
            return Skipped(name, SOURCE, reason)
        kind, wire = PLATFORMS[platform]
        wire(entity := Entity(config))
        if not entity.builder.abilities:
            raise ValueError("it has neither a command topic nor a state topic")
        device = Device(
            f"{SOURCE}:{platform}:{_identity(platform, place, config):.200}",
            name,
            kind,
            entity.builder.abilities,
            owner.room or None,
            tuple(aliases),
            tidy(config.word("device_class", "")).lower().replace(" ", "_") or None,
            SOURCE,
        )
        presence, mode = _presence(config), _presence_mode(config)
        driver = Driver(device, entity.encode, entity.builder.feeds, presence, mode, entity.expiries)
        return replace(driver, hardware=owner.hardware, marks=_marks(platform, config, owner))
    except ValueError as error:
        return faulty(name, SOURCE, error)


def _identity(platform: str, place: str, config: Config) -> str:
    return _unique_id(platform, config) or place


def _unique_id(platform: str, config: Config) -> str | None:
    """By default ESPHome makes its "unique" id from the entity's name alone, so every board's Relay has the same."""
    unique_id = config.text("unique_id")
    return unique_id if unique_id and not unique_id.startswith(f"ESP{platform}") else None


def _marks(platform: str, config: Config, owner: DeviceBlock) -> list[str]:
    marks = [
        named_part_mark(one, platform, config.word("name", "")) for one in owner.hardware if one.startswith("mac:")
    ]
    return marks + [entity_mark(platform, unique_id) for unique_id in [_unique_id(platform, config)] if unique_id]


def _why_not(platform: str, config: Config, owner: DeviceBlock) -> str | None:
    if platform not in PLATFORMS:
        return f"the platform {tidy(platform)} is not supported"
    is_a_battery = config.text("device_class") == "battery"  # people ask which are low
    if (category := config.text("entity_category")) in ("config", "diagnostic") and not is_a_battery:
        return f"it is a {category} entity"
    if not config.flag("enabled_by_default", True):
        return "it is disabled by default"
    is_part = owner.name and (own := tidy(config.word("name", ""))) != owner.name
    if config.text("device_class") in _UPKEEP_CLASSES or (is_part and _SETTING.search(own)):
        return "it is a setting of its device"
    if any(address.startswith("zigbee:bridge") for address in owner.hardware):
        return "it belongs to the Zigbee2MQTT bridge itself"
    return None


def _names(platform: str, place: str, config: Config, owner: DeviceBlock) -> list[str]:
    by_class = config.word("device_class", "") if platform in _NAMED_BY_CLASS else ""
    own = tidy(config.text("name", by_class) or "")
    if not own or not owner.name:
        return [own or owner.name or tidy(place.rpartition("/")[2]) or platform]
    if own.casefold().startswith(owner.name.casefold()):
        return [own]
    if owner.name.casefold().endswith(f" {own.casefold()}"):
        return [owner.name]
    joint = "" if is_chinese(owner.name) and is_chinese(own) else " "
    return [owner.name + joint + own, *([own] if stands_alone(own) else [])]


def _presence(config: Config) -> list[Presence]:
    items = [expanded(item) for item in listed(config.table.get("availability"))]
    if config.text("availability_topic"):
        items = [{"topic": config.text("availability_topic"), "value_template": config.text("availability_template")}]
    inherited = {key: config.text(key) for key in ("~", "payload_available", "payload_not_available")}
    return [_sign(Config(inherited | item)) for item in items]


def _sign(item: Config) -> Presence:
    template = item.template("value_template")
    meanings = {item.word("payload_available", "online"): True, item.word("payload_not_available", "offline"): False}
    return Presence(item.needed_topic("topic"), lambda payload: meanings.get(payload.through(template)))


def _presence_mode(config: Config) -> Literal["all", "any", "latest"]:
    mode = config.text("availability_mode")
    return "all" if mode == "all" else "any" if mode == "any" else "latest"
