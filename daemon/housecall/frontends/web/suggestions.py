"""What to offer for a sentence that was missed: what may have been meant."""

from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.conversation.dialogue import Dialogue
from housecall.conversation.replies.reports import describe_calls
from housecall.functions.device_function import DeviceFunction
from housecall.functions.kinds import KINDS
from housecall.functions.user_functions import UserFunction
from housecall.guard.guard import Cleared
from housecall_devices.device import Device


def likeliest_first(devices: Iterable[Device], words: str, area: str | None) -> list[Device]:
    def likelihood(device: Device) -> float:
        names = (device.name, *device.aliases, f"{device.room or ''} {device.name}")
        likeness = max(fuzz.partial_token_set_ratio(words.casefold(), name.casefold()) for name in names)
        return (likeness if likeness > 70 else 0) + 10 * (device.room == area) + KINDS[device.kind].how_often_named

    return sorted(devices, key=likelihood, reverse=True)


def description_of(dialogue: Dialogue, calls: Sequence[Call], area: str | None) -> object | None:
    """What a phrase for these calls would do. None if it cannot stand for them, as for those that hold a date."""
    verdicts = dialogue.executor.guard.check(calls, area, Evidence())
    cleared = [one for one in verdicts if isinstance(one, Cleared) and not one.call.is_timed]
    is_lasting = all(isinstance(one.function, DeviceFunction | UserFunction) for one in cleared)
    return describe_calls(cleared) if cleared and len(cleared) == len(calls) and is_lasting else None
