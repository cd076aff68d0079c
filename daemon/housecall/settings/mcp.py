"""The tables `[[mcp_servers]]`."""

from housecall.settings.section import Section


class McpServerSettings(Section):
    name: str
