"""What calls would bring about, so that two ways to write the same thing compare as equal."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import permutations
from typing import Any, Literal

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.evaluation.cases import Case, WantedCall
from housecall.functions.catalog import Catalog
from housecall.functions.device_function import DeviceFunction, plain
from housecall.guard.grounding import STEP, numbers_said, usual_step
from housecall.guard.guard import Guard, Refused, Verdict
from housecall.languages.language import load_language

Grade = Literal["right", "missed", "wrong"]
_Effect = tuple[object, ...]  # what is acted on, then how


@dataclass(frozen=True, slots=True)
class EffectComparer:
    """Holds calls against one case."""

    guard: Guard
    catalog: Catalog
    rooms: Sequence[str]
    case: Case
    here: str | None
    evidence: Evidence

    def objection(self) -> str | None:
        """Why the case does not fit this home."""
        if self.case.area and plain(self.case.area) not in map(plain, self.rooms):
            return f"there is no room called {self.case.area}. The rooms are: {', '.join(self.rooms)}."
        for verdict in self._verdicts(_calls(self.case.calls + self.case.then)):
            if (function := self.catalog.get(name := verdict.call.name)) is None:
                nearest = get_close_matches(name, self.catalog, n=1, cutoff=0)[0]
                return f"there is no function called {name}. The nearest is {nearest}."
            if unknown := {*verdict.call.arguments, *self._ignored(name)} - function.parameters.keys():
                return f"{name} has no argument `{min(unknown)}`. It takes {', '.join(function.parameters) or 'none'}."
            if isinstance(verdict, Refused):
                return f"{name} would be refused: {load_language('en').say(verdict.reason)}"
        return None

    def is_of_its_kind(self) -> bool:
        """Not if a call adds nothing to another, or if calls that go side by side work the same device."""
        each = [set(self._effects([call])) for call in _calls(self.case.calls + self.case.then)]
        if self.case.then:
            return not any(one <= other for one, other in permutations(each, 2))
        subjects = [subject for effects in each for subject in {effect[0] for effect in effects}]
        return len(subjects) == len(set(subjects))

    def outcome(self, made: Sequence[Call]) -> Grade:
        """Wrong if anything is done that was not wanted, or out of order. Missed if only some of it is, or none."""
        first, wanted = self._effects(_calls(self.case.calls)), self._effects(_calls(self.case.calls + self.case.then))
        done = self._effects(made)
        is_later = [effect not in first for effect in done]
        if not set(done) <= set(wanted) or is_later != sorted(is_later):
            return "wrong"
        return "right" if set(done) == set(wanted) else "missed"

    def _verdicts(self, calls: Sequence[Call]) -> list[Verdict]:
        return self.guard.check([Call(call.name, self._arguments(call)) for call in calls], self.here, Evidence())

    def _effects(self, calls: Sequence[Call]) -> list[_Effect]:
        return list(dict.fromkeys(effect for verdict in self._verdicts(calls) for effect in self._effects_of(verdict)))

    def _effects_of(self, verdict: Verdict) -> Iterator[_Effect]:
        name = verdict.call.name
        if isinstance(verdict, Refused):
            yield "impossible", name
        elif verdict.orders:
            yield from ((order.device.id, *item) for order in verdict.orders for item in order.change.items())
        elif verdict.devices:
            yield from ((device.id, "read") for device in verdict.devices)
        else:
            ignored = self._ignored(name)
            values = [(key, _spelling_aside(value)) for key, value in verdict.arguments.items() if key not in ignored]
            yield (name, *sorted(values)), "run"

    def _ignored(self, name: str) -> Collection[str]:
        wanted = (call for call in self.case.calls + self.case.then if call.name == name)
        return {key for call in wanted for key in call.ignore}

    def _arguments(self, call: Call) -> Mapping[str, Any]:
        """Where no amount was said, as in "brighter", every step that the guard would allow is the same step."""
        step, usual = call.arguments.get(STEP), usual_step(call.name)
        is_vague = isinstance(self.catalog.get(call.name), DeviceFunction) and not numbers_said(self.evidence)
        if is_vague and isinstance(step, int | float) and 0 < abs(step) <= usual:
            return {**call.arguments, STEP: math.copysign(usual, step)}
        return call.arguments


def _calls(wanted: Sequence[WantedCall]) -> list[Call]:
    return [Call(call.name, call.arguments) for call in wanted]


def _spelling_aside(value: object) -> object:
    return plain(value) if isinstance(value, str) else value if isinstance(value, int | float) else repr(value)
