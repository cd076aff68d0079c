"""The table `[place]`: where the home is, for the weather and the sun."""

from typing import Self

from pydantic import Field, model_validator

from housecall.settings.functions import Text
from housecall.settings.section import Section


class PlaceSettings(Section):
    name: Text | None = Field(None, description="The home's town.")
    latitude: float | None = Field(None, ge=-90, le=90)
    longitude: float | None = Field(None, ge=-180, le=180)

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("give both latitude and longitude, or neither")
        return self
