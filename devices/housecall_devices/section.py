"""The base of the tables that describe devices in the settings file."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

T = TypeVar("T")
AnyCase = Annotated[T, BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)]
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Section(BaseModel):
    model_config = ConfigDict(
        defer_build=True, extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False
    )
