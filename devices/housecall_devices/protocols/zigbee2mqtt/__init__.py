"""Zigbee2MQTT's own topics."""

from housecall_devices.protocols.zigbee2mqtt.bridge import Zigbee2Mqtt

__all__ = ["Zigbee2Mqtt"]
