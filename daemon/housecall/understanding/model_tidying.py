"""Takes a small model's inventions out of a call, where what is left is exactly what was said.

Anything else that is wrong with a call is left in it, so that the guard refuses it and gives the reason.
"""

from collections.abc import Collection, Mapping
from typing import Any

from housecall.calls.evidence import Evidence
from housecall.calls.refusal import Refusal
from housecall.functions.device_function import TARGET_FIELDS, DeviceFunction, plain
from housecall.functions.questions import StateQuestion
from housecall.guard.grounding import was_said
from housecall.understanding.model_offer import Offered, Offers, Target


class Tidier:
    """For one sentence."""

    def __init__(self, offers: Offers, blanks: Collection[str], text: str, here: str | None, evidence: Evidence):
        self._offers = offers
        self._blanks = blanks
        self._text = plain(text)
        self._here = here
        self._evidence = evidence

    def tidy(self, offered: Offered, arguments: Mapping[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in arguments.items() if not self._is_blank(offered, name, value)}
        try:
            valid = offered.function.validate(given)
        except Refusal:
            return given
        if not isinstance(offered.function, DeviceFunction | StateQuestion):
            return {name: value for name, value in given.items() if not self._is_invented(offered, name, valid[name])}
        target = self._target(offered, {key: valid[key] for key in TARGET_FIELDS if valid[key]})
        values = {name: value for name, value in given.items() if name not in TARGET_FIELDS}
        return {name: v for name, v in values.items() if not self._is_invented(offered, name, valid[name])} | target

    def _is_blank(self, offered: Offered, name: str, value: object) -> bool:
        """Models write "none" or "null" for an argument that they mean to leave out."""
        parameter = offered.function.parameters.get(name)
        if value is None or value == "":
            return True
        return bool(parameter and value not in parameter.choices) and str(value).lower() in self._blanks

    def _is_invented(self, offered: Offered, name: str, value: Any) -> bool:
        """In a guess the values stay: they are part of what the user will be asked about."""
        function = offered.function
        if function.parameters[name].required or function.name not in self._evidence.stated:
            return False
        if isinstance(function, StateQuestion) or isinstance(value, bool):
            return False
        return not was_said(value, self._evidence)

    def _target(self, offered: Offered, target: Target) -> Target:
        meant = {device.id for device in offered.devices}
        addressed = self._addressed(offered, target)
        if offered.target is None or addressed == meant:
            return target
        if addressed and addressed < meant and any(plain(name) in self._text for name in target.values()):
            if "device" not in target or plain(target["device"]) in self._text:
                return target  # one of several that were named
        return offered.target if all(self._is_loose(offered, *item) for item in target.items()) else target

    def _is_loose(self, offered: Offered, key: str, name: str) -> bool:
        """Whether a name is only another way to speak of what was pointed at, and not of something else."""
        if key == "room":
            alike = ["all", self._here or "", *(device.room or "" for device in offered.devices)]
        else:
            alike = [word for device in offered.devices for word in (device.name, device.kind, f"{device.kind}s")]
        return plain(name) in map(plain, alike) or (
            plain(name) in self._text and not self._addressed(offered, {key: name})
        )

    def _addressed(self, offered: Offered, target: Target) -> set[str]:
        try:
            return self._offers.addressed(offered.function, target, self._here)
        except Refusal:
            return set()
