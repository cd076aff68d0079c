"""The few functions and targets that one sentence could mean, however large the home."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from housecall.calls.call import WHOLE_HOME
from housecall.calls.evidence import Evidence
from housecall.calls.function import Function, Parameter
from housecall.calls.refusal import Refusal
from housecall.functions.catalog import Catalog
from housecall.functions.device_function import DeviceFunction, plain
from housecall.functions.questions import StateQuestion
from housecall.functions.user_functions import UserFunction
from housecall.guard.targets import Targets
from housecall.languages.language import phrase
from housecall_devices.device import Device
from housecall_devices.home import Home

MOST_FUNCTIONS = 8
MOST_NAMES = 12
LARGEST_OFFER = 6000  # bytes of JSON, which is about 2,000 tokens
Target = dict[str, str]  # a call's `device` and `room`


@dataclass(frozen=True, slots=True)
class Offered:
    function: Function
    devices: tuple[Device, ...] = ()  # those that the words point at, of the kinds that it works
    target: Target | None = None  # what stands for just these devices, if one call can

    @property
    def parameters(self) -> list[Parameter]:
        """The function's own, with `device` and `room` narrowed to what is pointed at, or left out."""
        own = self.function.parameters
        if not isinstance(self.function, DeviceFunction | StateQuestion):
            return list(own.values())
        choices = {key: [name] for key, name in (self.target or {}).items()}
        if self.target is None:
            choices["device"] = [device.name for device in self.devices]
            choices["room"] = [device.room for device in self.devices if device.room]
        narrowed = (
            replace(own[key], choices=tuple(dict.fromkeys(names))[:MOST_NAMES])
            for key, names in choices.items()
            if names
        )
        return [*(parameter for name, parameter in own.items() if name not in ("device", "room")), *narrowed]

    def tool(self) -> dict[str, Any]:
        tool = self.function.tool()
        tool["function"]["parameters"]["properties"] = {each.name: each.schema() for each in self.parameters}
        return tool


class Offers:
    def __init__(self, home: Home, catalog: Catalog) -> None:
        self._home = home
        self._catalog = catalog
        self._targets = Targets(home)

    def for_sentence(self, text: str, here: str | None, evidence: Evidence) -> list[Offered]:
        """The likeliest first. Empty if no call could pass the guard."""
        offer: list[Offered] = []
        size = 0
        for function in self._functions(text, evidence)[:MOST_FUNCTIONS]:
            offered = self.of(function, here, evidence)
            size += len(json.dumps(offered.tool(), ensure_ascii=False).encode(errors="replace"))
            if offer and size > LARGEST_OFFER:
                break
            offer.append(offered)
        return offer

    def of(self, function: Function, here: str | None, evidence: Evidence) -> Offered:
        if not isinstance(function, DeviceFunction | StateQuestion):
            return Offered(function)
        pointed_at = (self._home.get(device_id) for device_id in sorted(evidence.devices))
        devices = tuple(device for device in pointed_at if device and _works(function, device, is_named=True))
        return Offered(function, devices, self._target(function, devices, here))

    def addressed(self, function: Function, target: Mapping[str, Any], here: str | None) -> set[str]:
        """The ids of the devices that a target stands for. Raises `Refusal`."""
        name, room = target.get("device"), target.get("room")
        found = self._targets.find(
            lambda device: _works(function, device, bool(name)), phrase("kind.such"), name, room, here
        )
        return {device.id for device in found}

    def _functions(self, text: str, evidence: Evidence) -> list[Function]:
        def rank(function: Function) -> tuple[bool, bool, int]:
            shared = _terms(f"{function.name} {function.description}") & said
            is_likely = function.name in evidence.plausible or function.name in evidence.tools
            return function.name not in evidence.stated, not is_likely, -len(shared)

        def could_pass(function: Function) -> bool:
            # The rules know little of what a user's function is for: that is for the model to read in its description.
            is_likely = function.name in evidence.plausible or isinstance(function, UserFunction)
            is_allowed = not evidence.veto or isinstance(function, StateQuestion)
            return function.name in evidence.tools or (is_likely and is_allowed)

        said = _terms(text)
        return sorted(filter(could_pass, self._catalog.values()), key=rank)

    def _target(self, function: Function, devices: tuple[Device, ...], here: str | None) -> Target | None:
        if not devices:
            return None
        name, room = devices[0].name, devices[0].room or WHOLE_HOME
        if len(devices) == 1:
            candidates: list[Target] = [{"device": name}, {"device": name, "room": room}]
        else:
            candidates = [{"room": place} for place in (room, *self._home.floors, WHOLE_HOME)]
        for target in candidates:
            try:
                if self.addressed(function, target, here) == {device.id for device in devices}:
                    return target
            except Refusal:
                continue
        return None


def _works(function: Function, device: Device, is_named: bool) -> bool:
    return not isinstance(function, DeviceFunction) or function.suits(device) or (is_named and function.also(device))


def _terms(text: str) -> set[str]:
    """The starts of the longer words, and single characters of a script that has no spaces."""
    return {plain(word)[:4] for word in re.findall(r"[a-z]{4,}|[^\W\x00-\x7f]", text.casefold())}
