"""The tables of the settings file that describe the broker and the home."""

from housecall_devices.settings.broker import BrokerSettings
from housecall_devices.settings.declared import DeclaredDevice, DeclaredDevices
from housecall_devices.settings.discovery import DiscoverySettings, Override

__all__ = ["BrokerSettings", "DeclaredDevice", "DeclaredDevices", "DiscoverySettings", "Override"]
