"""The calls of one sentence, taken together."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from housecall.calls.call import Call
from housecall.understanding.resolver.addressing import addressed
from housecall.understanding.resolver.resolution import ParseContext, Unresolved, not_understood

_OPPOSITES = (("turn_on", "turn_off"), ("open_", "close_"), ("lock_", "unlock_"), ("start_", "stop_"))
_TARGET = ("device", "room")
_CONTRADICTS_ITSELF = not_understood("opposites", veto="opposites")


def merged(by_command: Sequence[Sequence[Call]], where: ParseContext) -> tuple[Call, ...]:
    """ "Turn it on and make it red" is one call. Raises `Unresolved` for calls that undo each other."""
    calls = [call for own in by_command for call in own]
    if len(calls) < 2:
        return tuple(calls)
    kept: list[tuple[Call, int]] = []
    for call in calls:
        devices = addressed(call, where) if call.name != "get_state" else 0
        before, theirs = kept[-1] if kept else (call, 0)
        is_absolute = call.arguments.keys().isdisjoint(("by", "angle"))
        if devices and (before.name, theirs, before.start) == (call.name, devices, call.start) and is_absolute:
            values = {name: value for name, value in call.arguments.items() if name not in _TARGET}
            if any(before.arguments.get(name, value) != value for name, value in values.items()):  # "red and blue"
                raise Unresolved(_CONTRADICTS_ITSELF)
            kept[-1] = replace(before, arguments=values | dict(before.arguments), end=before.end or call.end), devices
        elif not (kept and ((call == before and devices) or (by_command[1:] and _adds_nothing(call, before)))):
            kept.append((call, devices))
    if len({call.arguments.get("by", 0) > 0 for call in calls if call.name == "set_volume" and call.arguments}) > 1:
        raise Unresolved(_CONTRADICTS_ITSELF)
    for (one, its), (other, theirs) in combinations([pair for pair in kept if pair[1]][:20], 2):
        if its & theirs and one.start == other.start and _undo_each_other(one, other):
            raise Unresolved(_CONTRADICTS_ITSELF)
    if any(call.arguments.get("color", "white") != "white" and "kelvin" in call.arguments for call, _ in kept):
        raise Unresolved(_CONTRADICTS_ITSELF)
    return tuple(call for call, _ in kept)


def _adds_nothing(call: Call, before: Call) -> bool:
    return call.name == before.name == "get_weather" and call.arguments.items() <= before.arguments.items()


def _undo_each_other(one: Call, other: Call) -> bool:
    for first, second in ((one, other), (other, one)):
        if any(first.name.startswith(this) and second.name.startswith(that) for this, that in _OPPOSITES):
            return True
        # A light shows a colour or a shade of white, so one of the two would be lost.
        if first.arguments.get("color", "white") != "white" and second.name == "adjust_color_temperature":
            return True
    return one.name == other.name and one.arguments.get("by", 0) * other.arguments.get("by", 0) < 0
