"""The table `[web]`."""

from pydantic import Field

from housecall.settings.section import Section


class WebSettings(Section):
    port: int | None = Field(None, ge=1, le=65535, description="The page is off without it.")
