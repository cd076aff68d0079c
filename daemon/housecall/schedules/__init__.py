"""Timers, alarms and commands for later."""
