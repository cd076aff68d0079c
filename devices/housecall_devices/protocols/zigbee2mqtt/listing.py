"""The parts of `bridge/devices` and `bridge/groups` that we read."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from housecall_devices import limits

_BETWEEN_ITEMS = re.compile(r"\s*[,\[]?\s*")
_Short = Annotated[str, Field(max_length=limits.NAME_LENGTH)]
_Scalar = _Short | bool | int | float | None
_Few = Field(max_length=limits.CHOICES)


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False, coerce_numbers_to_str=False)


class Feature(_Part):
    type: _Short
    name: _Short = ""
    key: _Short = Field("", alias="property")
    endpoint: _Short | int | None = None
    access: int = 0
    category: _Short | None = None
    unit: _Short | None = None
    value_on: Any = None
    value_off: Any = None
    value_min: float | None = None
    value_max: float | None = None
    value_step: float | None = None
    values: Annotated[list[_Scalar], _Few] = []

    @property
    def is_published(self) -> bool:
        return bool(self.access & 1)

    @property
    def is_settable(self) -> bool:
        return bool(self.access & 2)

    @property
    def is_gettable(self) -> bool:
        return bool(self.access & 4)


class Expose(Feature):
    features: Annotated[list[Feature], _Few] = []


class Definition(_Part):
    description: str | None = None
    exposes: Annotated[list[Any], Field(max_length=2000)] = []  # checked one by one, and only if they are used


class Scene(_Part):
    id: int
    name: _Short | None = None


class Endpoint(_Part):
    name: _Short | None = None
    scenes: Annotated[list[Scene], _Few] = []


class Node(_Part):
    ieee_address: _Short
    friendly_name: _Short
    type: str = "Router"
    disabled: bool = False
    power_source: str | None = None
    definition: Definition | None = None
    endpoints: Annotated[dict[_Short, Endpoint], _Few] = {}


class Member(_Part):
    ieee_address: _Short
    endpoint: int | _Short = 1


class Group(_Part):
    id: int
    friendly_name: _Short
    scenes: Annotated[list[Scene], _Few] = []
    members: Annotated[list[Member], Field(max_length=2000)] = []


def items(data: bytes) -> Iterator[tuple[Any, int]]:
    """Each item of a JSON list with a hash of its text. One at a time, several megabytes take little memory."""
    if len(data) > limits.MESSAGE_BYTES or sum(map(data.count, b",{[")) > limits.JSON_VALUES:
        raise ValueError(f"it has more than {limits.MESSAGE_BYTES} bytes or {limits.JSON_VALUES} values")
    text, decoder, end = data.decode(errors="replace").strip() or "[]", json.JSONDecoder(), 0
    if not (text.startswith("[") and text.endswith("]")):
        raise ValueError("it is not a JSON list")
    for _ in range(limits.DEVICES + 1):
        start = gap.end() if (gap := _BETWEEN_ITEMS.match(text, end)) else end
        if start == len(text) - 1:
            return
        try:
            item, end = decoder.raw_decode(text, start)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
        yield item, hash(text[start:end])
    raise ValueError(f"it lists more than {limits.DEVICES} items")
