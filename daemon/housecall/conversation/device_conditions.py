"""Conditions on a device's state now, as in "if the garage door is open, close it"."""

from dataclasses import dataclass

from housecall.calls.call import Call
from housecall.conversation.replies.answers import condition
from housecall.conversation.replies.surveys import ACTIVE
from housecall.functions.questions import get_state
from housecall.understanding.compound.patterns import filled, pattern
from housecall.understanding.meaning import Act, Context
from housecall.understanding.rules import Rules
from housecall_devices.home import Home

_PAIRS = ({"on", "off"}, {"open", "closed"}, {"locked", "unlocked"})


@dataclass(frozen=True, slots=True)
class DeviceCondition:
    calls: tuple[Call, ...]  # of `get_state`
    device_ids: frozenset[str]
    is_denied: bool
    is_of_locking: bool

    def holds(self, home: Home) -> bool | None:
        """None unless it is about one device, which is known to be in that state or in its opposite."""
        devices = [device for device in home.devices if device.id in self.device_ids]
        if len(devices) != 1 or not home.is_available(devices[0]):
            return None
        asked, now = self.calls[0].arguments["state"], condition(devices[0], home.state(devices[0]))
        if self.is_of_locking != (now in _PAIRS[-1]):  # a lock cannot tell whether its door is open
            return None
        if not any({asked, now} <= pair for pair in _PAIRS):
            return None
        return ((asked in ACTIVE) == (now in ACTIVE)) != self.is_denied


def device_condition(words: str, rules: Rules, area: str | None, code: str) -> DeviceCondition | None:
    if not (found := pattern(code, "is_so").fullmatch(words.strip())):
        return None
    reading = rules.read(filled(code, "is_so", found), area, Context())
    calls = reading.meaning.calls if isinstance(reading.meaning, Act) else ()
    is_plain = (
        call.name == get_state.name and "state" in call.arguments and "about" not in call.arguments for call in calls
    )
    if not (calls and all(is_plain)):
        return None
    return DeviceCondition(calls, reading.evidence.devices, bool(found["not"]), bool(found["lock"]))
