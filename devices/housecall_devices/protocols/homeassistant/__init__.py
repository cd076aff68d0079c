"""Home Assistant's MQTT discovery, which ESPHome and many others speak."""

from housecall_devices.protocols.homeassistant.discovery import HomeAssistant

__all__ = ["HomeAssistant"]
