"""A device that is worked through the broker takes the name and room that its user gave it in Home Assistant."""

from dataclasses import replace

from housecall_devices.device import Device, Kind
from housecall_devices.naming import GUARDED_CLASSES, has_serial_number
from housecall_devices.switchboard.overrides import DeviceOverrides, as_kind


def with_facts_of(twin: Device, device: Device) -> Device:
    """Before it is fitted. It keeps its announced name so far, as overrides may match that."""
    is_declared = device.source == "settings"
    if twin.kind in (Kind.LIGHT, Kind.FAN) and device.kind is Kind.SWITCH and not is_declared:
        device = as_kind(device, twin.kind)
    is_more_exact = twin.kind is device.kind and device.device_class not in GUARDED_CLASSES and not is_declared
    return replace(
        device,
        room=(device.room or twin.room) if is_declared else (twin.room or device.room),
        aliases=tuple(dict.fromkeys((*device.aliases, twin.name, *twin.aliases))),
        device_class=(twin.device_class if is_more_exact else None) or device.device_class,
        confirm=twin.confirm if device.confirm is None else device.confirm,
    )


def with_name_of(twin: Device, announced: Device, fitted: Device, overrides: DeviceOverrides) -> Device:
    """A name from the settings stays. The announced one can still be said, unless it tells of another room."""
    if fitted.name != announced.name or announced.source == "settings":
        return fitted
    is_true = not has_serial_number(announced.name) and overrides.room_in(announced.name) in (None, fitted.room)
    aliases = (*fitted.aliases, *[announced.name] * is_true)
    return replace(fitted, name=twin.name, aliases=tuple(alias for alias in aliases if alias != twin.name))
