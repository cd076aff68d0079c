"""Settings that do not fit the home as it was found. Devices come and go, so none of these stops the daemon."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from housecall.conversation.assistant import Assistant
from housecall.functions.device_function import plain
from housecall.naming.suggestions import seems_a_light
from housecall_devices.home import Home
from housecall_devices.link import Link

if TYPE_CHECKING:
    from housecall_devices.backends.hub import HubLink

EXPOSE = "Expose them in Home Assistant, under Settings > Voice assistants"
ANNOUNCE = "Switch on MQTT discovery in Zigbee2MQTT, ESPHome or Tasmota"


def broker_fault(link: Link) -> str:
    """The cause alone, for a command that has its own advice."""
    silent = f"The MQTT broker at {link.settings.host}:{link.settings.port} does not answer"
    return (link.fault or silent).rsplit(". Check ", 1)[0]


def hub_fault(link: "HubLink") -> str:
    return (link.fault or f"Home Assistant at {link.url} is slow to answer").rsplit(". Check ", 1)[0]


def room_faults(home: Home, area: str | None) -> Iterator[str]:
    rooms = set(map(plain, home.rooms))
    if rooms and area and plain(area) not in rooms:
        yield f"No device is in the microphone's room, {area!r}."
    for floor, its_rooms in home.own_floors.items():
        yield from (
            f"No device is in {room!r}, of the floor {floor!r}." for room in its_rooms if plain(room) not in rooms
        )


def routine_faults(assistant: Assistant) -> Iterator[str]:
    for routine, why in assistant.dialogue.routine_faults(assistant.area):
        yield f"The routine {routine!r} will not run in full: {assistant.language.say(why)}"


def lights_hint(home: Home) -> str | None:
    switches = [d.name for d in home.devices if seems_a_light(d)]
    if not switches:
        return None
    return (
        f'"The lights" leaves out these switches: {", ".join(map(repr, switches[:10]))}. '
        'Mark them on the page or in `housecall init`, or give them kind = "light" under [[overrides]].'
    )
