"""Takes a small model's inventions out of a call, where what is left is exactly what was said.

Anything else that is wrong with a call is left in it, so that the guard refuses it and gives the reason.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from housecall.calls.call import WHOLE_HOME
from housecall.calls.evidence import Evidence
from housecall.calls.refusal import Refusal
from housecall.functions.device_function import TARGET_FIELDS, DeviceFunction, plain
from housecall.guard.grounding import STEP, numbers_said, usual_step, was_said
from housecall.understanding.model.offer import Offered, Offers, Target


@dataclass(frozen=True, slots=True)
class ArgumentCleaner:
    offers: Offers
    blanks: Collection[str]  # what models write for an argument that they mean to leave out
    text: str
    here: str | None
    evidence: Evidence

    def cleaned(self, offered: Offered, arguments: Mapping[str, Any]) -> dict[str, Any]:
        function = offered.function
        given = {name: value for name, value in arguments.items() if not self._is_blank(offered, name, value)}
        try:
            valid = function.validate(given)
        except Refusal:
            return given
        target: Target = {}
        if isinstance(function, DeviceFunction):
            target = self._target(
                offered, {key: valid[key] for key in TARGET_FIELDS if given.pop(key, None) and valid[key]}
            )
        if function.name not in self.evidence.stated:
            return given | target  # a guess keeps its values: the user will be asked about them
        needed = {name for name, parameter in function.parameters.items() if parameter.required}
        kept = {name: value for name, value in given.items() if name in needed or was_said(valid[name], self.evidence)}
        if STEP in kept and offered.devices and not numbers_said(self.evidence):
            largest = usual_step(function.name)
            kept[STEP] = min(max(valid[STEP], -largest), largest)
        return kept | target

    def question(self, offered: Offered, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments of `get_state`, which is held to the devices that were asked about."""
        said = {
            parameter.name: choice
            for parameter in offered.function.parameters.values()
            for choice in ((True,) if parameter.type == "boolean" else parameter.choices)
            if was_said(choice, self.evidence)
        }
        if not offered.devices:
            return {name: v for name, v in arguments.items() if not self._is_blank(offered, name, v)} | said
        if offered.target:
            return said | offered.target
        devices = offered.devices
        kind = _shared({device.device_class for device in devices}) or _shared({str(device.kind) for device in devices})
        room = _shared({device.room for device in devices}) or WHOLE_HOME
        return said | {"room": room} | ({"kind": kind} if kind else {})

    def _is_blank(self, offered: Offered, name: str, value: object) -> bool:
        parameter = offered.function.parameters.get(name)
        if value is None or value == "":
            return True
        return parameter is not None and value not in parameter.choices and str(value).lower() in self.blanks

    def _target(self, offered: Offered, target: Target) -> Target:
        meant = {device.id for device in offered.devices}
        addressed = self._addressed(offered, target)
        if offered.target is None or addressed == meant:
            return target
        if target and addressed and addressed < meant:
            is_named = plain(target.get("device") or target["room"]) in plain(self.text)
            if is_named or offered.function.name not in self.evidence.stated:
                return target  # one of several that were named, or that could be meant
        return offered.target if all(self._is_loose(offered, *item) for item in target.items()) else target

    def _is_loose(self, offered: Offered, key: str, name: str) -> bool:
        """Whether a name is only another way to speak of what was pointed at, and not of something else."""
        if key == "room":
            alike = [WHOLE_HOME, self.here or "", *(device.room or "" for device in offered.devices)]
        else:
            alike = [word for device in offered.devices for word in (device.name, device.kind, f"{device.kind}s")]
        is_from_the_sentence = all(word in plain(self.text) for word in re.split(r"[\W_]+", name.casefold()))
        return plain(name) in map(plain, alike) or (is_from_the_sentence and not self._addressed(offered, {key: name}))

    def _addressed(self, offered: Offered, target: Target) -> set[str]:
        try:
            return self.offers.addressed(offered.function, target, self.here)
        except Refusal:
            return set()


def _shared(values: set[str | None]) -> str | None:
    return values.pop() if len(values) == 1 else None
