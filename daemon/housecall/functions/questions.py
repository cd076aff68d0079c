"""Asking about devices. A question reads what is known and changes nothing."""

from typing import Annotated, Literal

from pydantic import Field

from housecall.calls.function import Fields, Function
from housecall.functions.climate import Unit
from housecall.functions.device_function import TARGET_FIELDS

About = Literal[
    "brightness", "color", "kelvin", "speed", "position", "tilt", "target", "temperature", "mode", "angle", "volume"
]
Condition = Literal["on", "off", "open", "closed", "locked", "unlocked", "running"]
Form = Literal["any", "which", "count"]


class StateQuestion(Function):
    def fields(self) -> Fields:
        kind = "What to look at, if no device was named: light, lock, window, temperature, humidity and so on"
        return {
            "kind": (Annotated[str | None, Field(description=kind)], None),
            "about": (Annotated[About | None, Field(description="The value asked for")], None),
            "state": (Annotated[Condition | None, Field(description="The state asked about")], None),
            "every": (Annotated[bool, Field(description="Whether it was asked if all are in that state")], False),
            "ask": (Annotated[Form | None, Field(description="If it was asked whether any, which or how many")], None),
            "unit": (Annotated[Unit | None, Field(description="Only if it was said")], None),
        } | TARGET_FIELDS


get_state = StateQuestion("get_state", "Answer a question about the state of devices, or what a sensor reads.")
