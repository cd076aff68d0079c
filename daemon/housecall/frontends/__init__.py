"""The ways in and out: voice, terminal, MQTT and the local socket."""
