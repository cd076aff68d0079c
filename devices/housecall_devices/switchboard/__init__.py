"""Keeps the home in step with its backends, and carries orders to its devices."""

from housecall_devices.switchboard.switchboard import Switchboard

__all__ = ["Switchboard"]
