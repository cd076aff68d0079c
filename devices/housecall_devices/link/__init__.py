"""The connection to the MQTT broker."""

from housecall_devices.link.connection import Incoming
from housecall_devices.link.link import Link

__all__ = ["Incoming", "Link"]
