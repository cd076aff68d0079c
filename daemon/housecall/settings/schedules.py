"""The table `[schedules]`."""

from typing import Annotated

from pydantic import AfterValidator, Field

from housecall.settings.functions import Text
from housecall.settings.section import Section


def _known_zone(name: str) -> str:
    from zoneinfo import available_timezones

    wanted = name.strip().replace(" ", "_").casefold()
    if zone := next((zone for zone in available_timezones() if zone.casefold() == wanted), None):
        return zone
    raise ValueError("use a name such as Europe/London or Asia/Shanghai; `timedatectl list-timezones` lists them")


class ScheduleSettings(Section):
    timezone: Annotated[Text, AfterValidator(_known_zone)] | None = Field(None, description="If not the system's.")
    grace_seconds: int = Field(60, ge=5, le=3600, description="Anything later than this is reported, not run.")
    ring_minutes: int = Field(15, ge=1, le=240, description="How long it rings if nobody stops it.")
    snooze_minutes: int = Field(9, ge=1, le=120)
