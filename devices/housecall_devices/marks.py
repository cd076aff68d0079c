"""What a device on the broker has in common with its entity in Home Assistant, by which the two are known to be one."""

import re

from housecall_devices.naming import tidy


def mac_address(given: object) -> str:
    return "mac:" + re.sub(r"[:.-]", "", f"{given!s:.50}").lower()


def entity_mark(domain: str, unique_id: str) -> str:
    return f"entity:{domain}:{unique_id:.200}".lower()


def named_part_mark(hardware: str, domain: str, own_name: str) -> str:
    """For ESPHome, whose entities have one unique id over MQTT and another over its own protocol."""
    return f"{hardware} {domain} {tidy(own_name).casefold()}"
