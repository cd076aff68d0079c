"""Switching several plugs that nobody named needs a yes: one of them may be the freezer, or the iron."""

from housecall.calls.call import Call, Origin
from housecall.functions.plugs import feeds_a_light
from housecall.languages.text import has_run, tokens
from housecall_devices.device import Device, Kind

# Not routines, which the user wrote, nor schedules, which were asked about when they were made.
_ASKED = (Origin.RULES, Origin.MODEL, Origin.MCP)


def is_reached_unnamed(device: Device, call: Call, said: str) -> bool:
    """Whether a call reaches this plug though nobody named it. `said` is empty for a call that came as one."""
    if call.origin not in _ASKED or device.kind is not Kind.SWITCH or device.in_everything or feeds_a_light(device):
        return False
    if not said:
        return not call.arguments.get("device")
    # "All the plugs but the TV" comes as one call for each of the others, so only the words can tell.
    words = tokens(said)
    return not any(has_run(words, tokens(name)) for name in (device.name, device.spoken_name, *device.aliases))
