"""The devices of a Home Assistant, over its WebSocket. It is called the hub, to tell it from its MQTT discovery."""

from housecall_devices.backends.hub.backend import HubBackend
from housecall_devices.backends.hub.connection import CommandRefused, HubFault
from housecall_devices.backends.hub.link import HubLink

__all__ = ["CommandRefused", "HubBackend", "HubFault", "HubLink"]
