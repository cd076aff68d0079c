"""Holds a model's call against what was said."""

from collections.abc import Sequence

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.calls.refusal import Refusal
from housecall_devices.device import Device


def is_certain(call: Call, devices: Sequence[Device], evidence: Evidence) -> bool:
    """True if the words give this call, False if it is only a plausible guess. Otherwise raises `Refusal`."""
    if evidence.veto or call.name not in evidence.plausible or any(d.id not in evidence.devices for d in devices):
        raise Refusal("not_asked")
    return call.name in evidence.stated
