"""Holds a model's call against what was said: its action, target, direction and values."""

import math
from collections.abc import Mapping, Sequence

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence, ToolPermission
from housecall.calls.refusal import Refusal
from housecall.functions.device_function import TARGET_FIELDS, plain
from housecall.functions.questions import get_state
from housecall.languages.text import has_run, tokens
from housecall_devices.device import Device

STEP = "by"


def is_certain(call: Call, devices: Sequence[Device], evidence: Evidence) -> bool:
    """True if the words give this call, False if it is only a plausible guess. Otherwise raises `Refusal`."""
    if call.name == get_state.name:
        return True
    if permission := evidence.tools.get(call.name):
        return permission is ToolPermission.FREE or (
            permission is ToolPermission.AS_SAID and is_in_words(call.arguments, evidence)
        )
    # A user's function may be reached by its description alone, where the words ask for nothing else.
    could_be_meant = call.name in evidence.plausible or not (devices or evidence.stated)
    if evidence.veto or not could_be_meant or any(device.id not in evidence.devices for device in devices):
        raise Refusal("not_asked")
    values = {
        name: v for name, v in call.arguments.items() if v is not None and not (devices and name in TARGET_FIELDS)
    }
    if evidence.stated <= {call.name} and len(devices) == len(evidence.devices):  # no other call can use the rest
        _check_nothing_dropped(list(values.values()), evidence)
    supported = [_is_supported(call.name, name, value, evidence) for name, value in values.items()]
    return call.name in evidence.stated and all(supported)


def was_said(value: object, evidence: Evidence) -> bool:
    if isinstance(value, bool):
        return value in evidence.values
    if isinstance(value, int | float):
        return any(math.isclose(value, number) for number in numbers_said(evidence))
    return any(plain(str(value)) == plain(word) for word in evidence.values if isinstance(word, str))


def is_in_words(value: object, evidence: Evidence) -> bool:
    """Whether a tool's argument, however nested, holds nothing but what the user said."""
    if isinstance(value, Mapping):
        return all(is_in_words(item, evidence) for item in value.values())
    if isinstance(value, list):
        return all(is_in_words(item, evidence) for item in value)
    if value is None or was_said(value, evidence):
        return True
    return has_run(tokens(evidence.words), tokens(f"{value:.15g}" if isinstance(value, float) else str(value)))


def numbers_said(evidence: Evidence) -> list[float]:
    return [value for value in evidence.values if not isinstance(value, str | bool)]


def usual_step(function: str) -> int:
    """Words such as "brighter" name no amount. A model may then take this much, or less."""
    return {"adjust_temperature": 1, "adjust_color_temperature": 700, "adjust_fan_speed": 25}.get(function, 20)


def _is_supported(function: str, name: str, value: object, evidence: Evidence) -> bool:
    """False for a value that fills a gap. Raises `Refusal` for one that goes against the words."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return was_said(value, evidence)
    if name == STEP:
        return _is_step_supported(function, value, evidence)
    if numbers_said(evidence) and not was_said(value, evidence):
        raise Refusal("not_asked")
    return was_said(value, evidence)


def _is_step_supported(function: str, step: float, evidence: Evidence) -> bool:
    signs = {sign for name, sign in evidence.directions if name == function}
    is_said = was_said(step, evidence) or was_said(-step, evidence)
    replaces_a_number = not is_said and numbers_said(evidence) and len(evidence.stated) <= 1
    if step == 0 or (signs and math.copysign(1, step) not in signs) or replaces_a_number:
        raise Refusal("not_asked")
    return bool(signs) and (is_said or abs(step) <= usual_step(function))


def _check_nothing_dropped(values: Sequence[object], evidence: Evidence) -> None:
    words = [value for value in evidence.values if isinstance(value, str)]
    has_number = any(isinstance(value, int | float) for value in values)
    has_word = any(isinstance(value, str) and was_said(value, evidence) for value in values)
    if (numbers_said(evidence) and not has_number) or (words and not has_word):
        raise Refusal("not_asked")
