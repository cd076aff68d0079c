"""`housecall mcp`."""

from housecall.cli.options import with_settings
from housecall.settings.root import Settings


@with_settings
def mcp(settings: Settings) -> None:
    """Offer the home's functions to other agents, over MCP."""
