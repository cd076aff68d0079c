"""Makes up cases for one home from the wordings in `evaluation.toml`. The same seed and home give the same cases."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from typing import Any, Literal

from housecall.calls.function import Function
from housecall.calls.tool import Tool
from housecall.evaluation.cases import CaseKind
from housecall.evaluation.user_sentences import SentenceAndArguments, UserFunctionSentences
from housecall.functions.catalog import Catalog
from housecall.functions.described import DescribedTool
from housecall.functions.device_function import DeviceFunction, plain
from housecall.functions.questions import StateQuestion
from housecall.languages.language import Language
from housecall_devices.device import Device
from housecall_devices.home import Home

Split = Literal["train", "held_out"]
CommandTable = dict[str, Any]  # a table of `[[commands]]`
_OWN_WEIGHT = 4  # the parser helps least with these, so a model has most to learn


class SentenceWriter:
    def __init__(self, home: Home, catalog: Catalog, language: Language, split: Split, seed: int) -> None:
        self._catalog = catalog
        self._split = split
        self._words = language.data("evaluation")
        self._random = random.Random(f"{seed} {split}")
        self._devices = sorted(home.devices, key=lambda device: device.id)
        self._names = Counter(plain(device.name) for device in self._devices)
        self._own = UserFunctionSentences(language.code, self._words, self._random)
        commands = [each for each in self._words["commands"] if self._is_built_in(each["call"])]
        described = (name for name, function in catalog.items() if isinstance(function, DescribedTool))
        commands += [{"call": name, "is_own": True} for name in described] * _OWN_WEIGHT
        self._commands = [command for command in commands if self._is_possible(command)]
        # Taking turns, no function is left out by chance.
        self._in_turn: Iterator[CommandTable] = cycle(self._random.sample(self._commands, len(self._commands)))

    def draw(self, kind: CaseKind) -> dict[str, Any] | None:
        """The fields of a case. Nothing has checked that its devices can comply."""
        if not self._commands:
            return None
        if kind == "no_call":
            names = [self._target(device)[0] for device in self._devices] or self._words["texts"]
            return {"text": self._wording(self._words[kind]).format(device=self._random.choice(names)), "calls": []}
        if kind == "single":
            text, call = self._said(command := next(self._in_turn))
            return {"text": text if command.get("remark") else self._framed(text), "calls": [call]}
        if not (orders := [command for command in self._commands if not command.get("remark")]):
            return None
        (first_text, first), (second_text, second) = map(self._said, self._random.choices(orders, k=2))
        text = self._wording(self._words[kind]).format(first_text, second_text)
        if first == second:
            return None
        return {"text": text} | (
            {"calls": [first], "then": [second]} if kind == "serial" else {"calls": [first, second]}
        )

    def _is_built_in(self, name: str) -> bool:
        return name in self._catalog and not isinstance(self._catalog[name], DescribedTool)

    def _is_possible(self, command: CommandTable) -> bool:
        function = self._catalog[command["call"]]
        if isinstance(function, DeviceFunction | StateQuestion):
            return bool(self._worked_by(function))
        return "is_own" not in command or bool(self._own.wordings(function, self._split == "held_out"))

    def _worked_by(self, function: Function) -> list[Device]:
        if isinstance(function, DeviceFunction):
            return [device for device in self._devices if function.suits(device)]
        return self._devices if isinstance(function, StateQuestion) else []

    def _said(self, command: CommandTable) -> tuple[str, dict[str, Any]]:
        function = self._catalog[command["call"]]
        text, arguments = (
            self._own.said(function, self._split == "held_out") if "is_own" in command else self._filled(command)
        )
        call = {"name": function.name, "arguments": arguments, "ignore": command.get("ignore", [])}
        if isinstance(function, Tool) and function.read_only:
            call["result"] = self._random.choice(command.get("results") or self._words["results"])
        return text, call

    def _filled(self, command: CommandTable) -> SentenceAndArguments:
        function = self._catalog[command["call"]]
        wording, slots, arguments = self._wording(command), dict[str, object](), dict[str, object]()
        choices: list[Any] = []
        if devices := self._worked_by(function):
            device = self._random.choice(devices)
            slots["device"], target = self._target(device)
            slots["room"] = _spoken(device.room or "")
            arguments |= (
                target if "{device}" in wording else {"room": device.room or "?"} if "{room}" in wording else {}
            )
            choices = [choice for ability in device.abilities.values() for choice in ability.choices]
        if name := command.get("argument"):
            value = self._random.choice(command.get("values") or function.parameters[name].choices or choices or ["?"])
            slots["value"], value = value if isinstance(value, list) else (value, value)
            arguments = {name: value} | arguments
        return wording.format(**slots), arguments

    def _target(self, device: Device) -> tuple[str, dict[str, str]]:
        """As it is said, and as a call has it."""
        said = _spoken(self._random.choice([device.name, *device.aliases]))
        if device.room and self._names[plain(device.name)] > 1:
            in_room = self._words["in_room"].format(room=_spoken(device.room), device=said)
            return in_room, {"device": device.name, "room": device.room}
        return said, {"device": device.name}

    def _framed(self, text: str) -> str:
        return self._wording(self._words["frames"]).format(text)

    def _wording(self, table: dict[str, Any]) -> str:
        return str(self._random.choice(table[self._split]))


def _spoken(name: str) -> str:
    return name.replace("_", " ").lower()
