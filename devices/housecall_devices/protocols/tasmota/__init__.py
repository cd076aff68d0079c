"""Tasmota's own discovery."""

from housecall_devices.protocols.tasmota.discovery import Tasmota

__all__ = ["Tasmota"]
