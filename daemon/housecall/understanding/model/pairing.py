"""Evidence holds a sentence's actions, devices and values as sets, which would let a model pair them wrongly."""

from collections.abc import Sequence

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.calls.refusal import Refusal
from housecall.functions.catalog import Catalog
from housecall.functions.device_function import TARGET_FIELDS, DeviceFunction
from housecall.guard.grounding import STEP
from housecall.understanding.model.offer import Offers


class PairingCheck:
    def __init__(self, catalog: Catalog, offers: Offers) -> None:
        self._catalog = catalog
        self._offers = offers

    def is_mixed_up(self, calls: Sequence[Call], here: str | None, evidence: Evidence) -> bool:
        """As when "kitchen on and hall off" comes back as kitchen off and hall on."""
        actions = (action for call in calls if call.name in evidence.stated for action in self._actions(call, here))
        made = {one for one in actions if one[1] in evidence.devices}  # the guard refuses the rest, and says why
        if not made or (
            len(evidence.stated) == 1 and (len(evidence.devices) == 1 or not (evidence.values or evidence.directions))
        ):
            return False
        return not made <= {action for call in evidence.calls for action in self._actions(call, here)}

    def _actions(self, call: Call, here: str | None) -> set[tuple[str, str, frozenset[tuple[str, object]]]]:
        """The function, device id and values, for each device that a call addresses."""
        if not isinstance(function := self._catalog.get(call.name), DeviceFunction):
            return set()
        try:
            arguments = function.validate(call.arguments)
            devices = self._offers.addressed(function, arguments, here)
        except Refusal:
            return set()
        if STEP in arguments:
            arguments[STEP] = arguments[STEP] > 0  # its size may not have been said
        values = frozenset(item for item in arguments.items() if item[0] not in TARGET_FIELDS)
        return {(call.name, device_id, values) for device_id in devices}
