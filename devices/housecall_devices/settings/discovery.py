"""Where to look for devices, and what the user says about those that are found."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from housecall_devices import limits
from housecall_devices.section import AnyCase, OneOrMore, Section
from housecall_devices.topics import Topic


def _as_prefixes(given: Any) -> Any:
    if given is False or (isinstance(given, str) and given.strip().lower() in ("", "false")):
        return []
    if given is True:
        raise ValueError("give its topic prefix, or false to switch it off; it is on by default")
    return [given.strip().rstrip("/")] if isinstance(given, str) else given


Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_LENGTH)]
Names = OneOrMore[Name]
Prefixes = Annotated[tuple[Topic, ...], BeforeValidator(_as_prefixes)]


class DiscoverySettings(Section):
    """Each protocol's topic prefix, a list of them, or false."""

    homeassistant: Prefixes = ("homeassistant",)
    zigbee2mqtt: Prefixes = ("zigbee2mqtt",)
    tasmota: Prefixes = ("tasmota/discovery",)


class Override(Section):
    match: Annotated[Names, Field(min_length=1)]  # announced names or ids, with * and ? as wildcards
    name: Name | None = None
    aliases: Names = ()
    room: Name | None = None
    hide: bool | None = None
    kind: AnyCase[Literal["light", "switch", "fan"]] | None = None
    device_class: AnyCase[Name] | None = None
    in_everything: bool | None = None
    confirm: bool | None = None
