"""The one check between any call and a device."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from housecall.calls.call import WHOLE_HOME, Call, Origin
from housecall.calls.evidence import Evidence
from housecall.calls.function import Function
from housecall.calls.refusal import Refusal, Unable
from housecall.functions.catalog import Catalog
from housecall.functions.device_function import DeviceFunction, Subject, plain
from housecall.functions.power import in_everything
from housecall.functions.questions import StateQuestion
from housecall.guard.grounding import is_certain
from housecall.guard.targets import Targets
from housecall.languages.language import Phrase, phrase
from housecall.settings.functions import CONFIRMED_BY_DEFAULT
from housecall_devices.device import Device, Kind, State, Trait
from housecall_devices.home import Home
from housecall_devices.orders import Order

_WAYS_IN = ("garage", "gate", "door")


@dataclass(frozen=True, slots=True)
class Cleared:
    """A call that passed, with what it comes to."""

    call: Call
    function: Function | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    devices: tuple[Device, ...] = ()
    orders: tuple[Order, ...] = ()
    sensitive: bool = False  # it unlocks or opens something, and so needs a yes
    guessed: bool = False  # a model's plausible guess, which needs one too


@dataclass(frozen=True, slots=True)
class Refused:
    call: Call
    reason: Phrase


class Guard:
    def __init__(self, home: Home, catalog: Catalog, confirm: Collection[str] = CONFIRMED_BY_DEFAULT) -> None:
        self._home = home
        self._catalog = catalog
        self._confirm = confirm
        self._targets = Targets(home)

    def check(
        self, calls: Sequence[Call], here: str | None, evidence: Evidence, after: Sequence[Order] = ()
    ) -> list[Cleared | Refused]:
        """A verdict for each call, which sees the state that `after` and the earlier calls will leave."""
        planned: dict[str, State] = {}
        _plan(planned, after)
        verdicts: list[Cleared | Refused] = []
        for call in calls:
            try:
                cleared = self._clear(call, here, planned)
                if call.origin is Origin.MODEL:
                    checked = replace(call, arguments={name: cleared.arguments.get(name) for name in call.arguments})
                    cleared = replace(cleared, guessed=not is_certain(checked, cleared.devices, evidence))
            except Refusal as refusal:
                verdicts.append(Refused(call, refusal.reason))
                continue
            verdicts.append(cleared)
            _plan(planned, cleared.orders)
        return verdicts

    def check_orders(self, call: Call, orders: Sequence[Order]) -> Cleared | Refused:
        """The same for a call whose orders are known already: an undo, or one that has just had its yes."""
        try:
            for order in orders:
                if self._home.get(order.device.id) != order.device:
                    raise Refusal("unknown_device", device=order.device.name)
                _check_abilities(order)
        except Refusal as refusal:
            return Refused(call, refusal.reason)
        devices = tuple(order.device for order in orders)
        return Cleared(call, devices=devices, orders=tuple(orders), sensitive=any(map(self._is_sensitive, orders)))

    def _clear(self, call: Call, here: str | None, planned: Mapping[str, State]) -> Cleared:
        if (function := self._catalog.get(call.name)) is None:
            raise Refusal("unknown_function")
        arguments = function.validate(call.arguments)
        if isinstance(function, StateQuestion):
            return Cleared(call, function, arguments, devices=tuple(self._asked_about(arguments, here)))
        if not isinstance(function, DeviceFunction):
            return Cleared(call, function, arguments)
        subjects = [
            Subject(device, {**self._home.believed(device), **planned.get(device.id, {})})
            for device in self._addressed(function, arguments, here)
        ]
        orders = _orders(function, arguments, subjects)
        devices = tuple(order.device for order in orders)
        return Cleared(call, function, arguments, devices, orders, sensitive=any(map(self._is_sensitive, orders)))

    def _addressed(self, function: DeviceFunction, arguments: Mapping[str, Any], here: str | None) -> list[Device]:
        name, room = arguments["device"], arguments["room"]
        if len(function.kinds) > 1:

            def included(device: Device) -> bool:
                return device.kind in function.kinds and in_everything(Subject(device, self._home.state(device)))

            return self._targets.find(included, phrase("kind.anything"), name, room or here or WHOLE_HOME, here)
        kind = function.kinds[0]
        found = self._targets.find(lambda device: device.kind is kind, phrase(f"kind.{kind}"), name, room, here)
        # "The covers in here" are the curtains, not the garage door as well.
        return [device for device in found if kind is not Kind.COVER or device.device_class not in _WAYS_IN] or found

    def _asked_about(self, arguments: Mapping[str, Any], here: str | None) -> list[Device]:
        name, room, kind = arguments["device"], arguments["room"], arguments["kind"]
        fits = _of_kind(None if name else kind or ("temperature" if arguments["about"] == "temperature" else None))
        if not (name or room):
            with suppress(Refusal):
                return self._targets.find(fits, phrase("kind.such"), None, here or WHOLE_HOME, here)
            room = WHOLE_HOME  # reading more than was meant does no harm
        return self._targets.find(fits, phrase("kind.such"), name, room, here)

    def _is_sensitive(self, order: Order) -> bool:
        device, change = order.device, order.change
        listed = device.kind in self._confirm or device.device_class in self._confirm
        if not (listed if device.confirm is None else device.confirm):
            return False
        position, now = change.get(Trait.POSITION), self._home.state(device).get(Trait.POSITION, 0)
        if isinstance(position, int | float) and isinstance(now, int | float):
            return position > now
        safe = {Trait.LOCKED: (True,), Trait.POWER: (False,), Trait.MOTION: ("close", "stop"), Trait.MODE: ("off",)}
        return any(value not in safe.get(trait, ()) for trait, value in change.items())


def _plan(planned: dict[str, State], orders: Sequence[Order]) -> None:
    for order in orders:
        planned[order.device.id] = {**planned.get(order.device.id, {}), **order.change}


def _of_kind(kind: str | None) -> Callable[[Device], bool]:
    def fits(device: Device) -> bool:
        if kind is None:
            return device.kind not in (Kind.SCENE, Kind.BUTTON)
        measures_it = kind == "temperature" and Trait.TEMPERATURE in device.abilities
        return measures_it or plain(kind) in (plain(device.kind), plain(device.device_class or device.kind))

    return fits


def _orders(function: DeviceFunction, arguments: Mapping[str, Any], subjects: list[Subject]) -> tuple[Order, ...]:
    orders, excuses = [], []
    for subject in subjects:
        try:
            order = Order(subject.device, function.change(subject, arguments))
            _check_abilities(order)
        except Unable as excuse:
            excuses.append(excuse)
        else:
            orders.append(order)
    if not orders:
        raise excuses[0]
    return tuple(orders)


def _check_abilities(order: Order) -> None:
    device = order.device
    for trait, value in order.change.items():
        Subject(device, {}).need(trait)
        ability = device.abilities[trait]
        if ability.choices and value not in ability.choices:
            raise Unable("wrong_kind", device=device.name)
        if isinstance(value, int | float) and not isinstance(value, bool):
            low, high = ability.minimum, ability.maximum
            if (low is not None and value < low) or (high is not None and value > high):
                if low is None or high is None:
                    raise Refusal("bad_value")
                raise Refusal("beyond_limits", device=device.name, minimum=low, maximum=high)
