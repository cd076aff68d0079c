"""The devices on an MQTT broker."""

from housecall_devices.backends.mqtt.backend import MqttBackend

__all__ = ["MqttBackend"]
