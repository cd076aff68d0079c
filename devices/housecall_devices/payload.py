"""A message's content, decoded once however many devices read it."""

from functools import cached_property
from typing import Any

from pydantic_core import from_json

from housecall_devices import limits
from housecall_devices.templates import Template
from housecall_devices.templates.fault import MissingValue


class Payload:
    def __init__(self, data: bytes, limit: int = limits.STATE_BYTES) -> None:
        if len(data) > limit:
            raise ValueError(f"it is larger than {limit} bytes")
        self.text = data.decode(errors="replace").strip()

    @cached_property
    def json(self) -> Any:
        try:
            return from_json(self.text)  # refuses more than 200 levels of nesting
        except ValueError as error:
            raise ValueError(f"it is not usable JSON: {error}") from None

    @property
    def table(self) -> dict[str, Any]:
        if not isinstance(self.json, dict):
            raise ValueError("it is not a JSON object")
        return self.json

    def through(self, template: Template | None) -> str:
        """What the template makes of it: nothing, if the message is about something else."""
        if template is None:
            return self.text
        values = {"value": self.text}
        if "value_json" in template.source:
            try:
                values["value_json"] = self.json
            except ValueError:
                if self.text.startswith(("{", "[")):
                    raise
        try:
            return template.render(**values)
        except MissingValue:
            return ""
