"""The ways in and out: voice, terminal, the page, MQTT, MCP and the local socket."""
