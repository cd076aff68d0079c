"""The table `[history]`."""

from pydantic import Field

from housecall.settings.section import Section


class HistorySettings(Section):
    days: float = Field(7, ge=0, le=3650, description="How long turns are kept. 0 keeps nothing on the disk.")
    audio: bool = Field(False, description="Also keep the recording of each spoken turn.")

    @property
    def seconds(self) -> float:
        return self.days * 86400
