"""Whether what a trigger waits for is so now."""

import operator
from collections.abc import Sequence

from housecall.functions.kinds import KINDS
from housecall.functions.readings import drawn, is_a_meter, is_low, number, roles_in, unit_of
from housecall.functions.states import ACTIVE, RESTING, active_word
from housecall.monitoring.changes import state_of
from housecall.store.automations import COMPARISONS, Event, Trigger
from housecall_devices.device import Device, Kind, Trait
from housecall_devices.home import Home

AVAILABILITY: tuple[Event, ...] = ("offline", "online")
_COMPARE = {"above": operator.gt, "below": operator.lt, "at_least": operator.ge, "at_most": operator.le}
_ACTIVITIES = {"running": ("cleaning",), "docked": ("docked",), "error": ("error",), "done": ("returning", "docked")}
_DEGREES_OF_PLAY, _SHARE_OF_PLAY = 0.5, 0.02


def can_tell(device: Device, event: Event) -> bool:
    """Whether this device ever reports that."""
    reported = {trait for trait, ability in device.abilities.items() if ability.reported}
    if event in AVAILABILITY:
        return True
    if event in COMPARISONS:
        return KINDS[device.kind].measures in reported
    if event == "low":
        return device.device_class == "battery"
    if Trait.ACTIVITY in reported:
        return event in _ACTIVITIES
    if event in ("running", "done"):
        return is_a_meter(device) or _tells_its_progress(device)
    word = active_word(device)
    return bool(reported) and word is not None and event in (word, RESTING[word])


def _tells_its_progress(device: Device) -> bool:
    if device.kind is Kind.BINARY_SENSOR:
        return device.device_class in (None, "running", "power", "vibration")
    is_a_text = device.kind is Kind.SENSOR and unit_of(device) is None and device.device_class in (None, "enum")
    return is_a_text and "progress" in roles_in(device.name, "sensor")


def groups_of(trigger: Trigger) -> list[tuple[str, ...]]:
    """Each window opens by itself, but a room's sensors tell together whether it is warm or empty."""
    is_joint = trigger.event in (*COMPARISONS, "detected", "clear")
    return [(*trigger.devices,)] if is_joint else [(key,) for key in trigger.devices]


def holds(trigger: Trigger, ids: Sequence[str], home: Home, idle_watts: float, has_held: bool) -> bool | None:
    """None if that is not known. Once it `has_held`, a reading must go back by a margin, or it would flicker."""
    verdicts = [
        _holds(trigger, device, home, idle_watts, has_held) if (device := home.get(key)) else None for key in ids
    ]
    if len(verdicts) == 1 or all(verdict is None for verdict in verdicts):
        return verdicts[0]
    return False not in verdicts if trigger.event == "clear" else any(verdicts)


def _holds(trigger: Trigger, device: Device, home: Home, idle_watts: float, has_held: bool) -> bool | None:
    event = trigger.event
    if event in AVAILABILITY:
        return home.is_available(device) == (event == "online")
    if not home.is_available(device):
        return None
    if event in COMPARISONS:
        if (reading := number(device, home.state(device))) is None:
            return None
        margin = _DEGREES_OF_PLAY if unit_of(device) in ("°C", "°F") else abs(trigger.value) * _SHARE_OF_PLAY
        way = -1 if event in ("above", "at_least") else 1
        return bool(_COMPARE[event](reading, trigger.value + way * margin * has_held))
    if event == "low":
        return is_low(device, home.state(device))
    if event in ("running", "done") and Trait.ACTIVITY not in device.abilities:
        is_at_rest = _is_at_rest(device, home, idle_watts * (2 if has_held == (event == "done") else 1))
        return None if is_at_rest is None else is_at_rest == (event == "done")
    if (word := state_of(device, home)) is None or word == "jammed":
        return None
    if event == "done" and word not in ("cleaning", *_ACTIVITIES[event]):
        return None  # one that is stuck is not done
    return word in _ACTIVITIES.get(event, (event,))


def _is_at_rest(device: Device, home: Home, below_watts: float) -> bool | None:
    state = home.state(device)
    if is_a_meter(device):
        return None if (watts := drawn(device, state)) is None else watts < below_watts
    if isinstance(value := state.get(Trait.VALUE), str):
        said = roles_in(value, "status")
        return None if "held_up" in said else "at_rest" in said
    return None if (word := state_of(device, home)) is None else word not in ACTIVE
