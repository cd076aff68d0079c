"""The tables `[alerts]` and `[automations]`."""

from pydantic import Field

from housecall.settings.functions import Text
from housecall.settings.section import Section


class AlertSettings(Section):
    sensors: bool = Field(True, description="Announce smoke, gas, carbon monoxide and leaks.")
    routine: Text | None = Field(None, description="A phrase of the routine to run after a cry for help.")


class AutomationSettings(Section):
    idle_watts: float = Field(10, gt=0, le=1000, description="An appliance that draws less than this is at rest.")
    done_after_seconds: int = Field(
        180, ge=1, le=3600, description="How long a washer, dryer or dishwasher must rest to be done."
    )
