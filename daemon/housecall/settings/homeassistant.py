"""The table `[homeassistant]`."""

from pydantic import Field

from housecall.settings.section import Section


class HomeAssistantSettings(Section):
    announce: bool = Field(False, description="Show this daemon in Home Assistant.")
