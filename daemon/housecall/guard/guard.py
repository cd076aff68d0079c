"""The one check between any call and a device."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from housecall.calls.call import RESTORE, WHOLE_HOME, Call, Origin, Pinned
from housecall.calls.evidence import Evidence
from housecall.calls.function import Function
from housecall.calls.refusal import Refusal, Unable
from housecall.calls.tool import Tool
from housecall.functions.catalog import Catalog
from housecall.functions.device_function import DeviceFunction, Subject
from housecall.functions.power import in_everything
from housecall.functions.questions import StateQuestion
from housecall.guard.grounding import is_certain
from housecall.guard.plugs import is_reached_unnamed
from housecall.guard.question_targets import asked_about
from housecall.guard.targets import Targets
from housecall.languages.language import Phrase, phrase
from housecall.settings.functions import CONFIRMED_BY_DEFAULT
from housecall_devices.device import Device, Kind, State, Trait
from housecall_devices.home import Home
from housecall_devices.orders import Order

_ENTRANCES = ("garage", "gate", "door")
# Any position but shut counts as opening, since the position last reported may be stale.
_HARMLESS: dict[Trait, tuple[object, ...]] = {
    Trait.LOCKED: (True,),
    Trait.POWER: (False,),
    Trait.MOTION: ("close", "stop"),
    Trait.POSITION: (0,),
    Trait.MODE: ("off",),
}


@dataclass(frozen=True, slots=True)
class Cleared:
    """A call that passed, with what it comes to."""

    call: Call
    function: Function | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    devices: tuple[Device, ...] = ()
    orders: tuple[Order, ...] = ()
    skip_reasons: tuple[Phrase, ...] = ()  # for the devices addressed that cannot comply
    sensitive: bool = False  # it unlocks or opens something, or reaches several unnamed plugs, and so needs a yes
    guessed: bool = False  # a plausible guess, which needs one too

    @property
    def needs_yes(self) -> bool:
        return self.sensitive or self.guessed


@dataclass(frozen=True, slots=True)
class Refused:
    call: Call
    reason: Phrase


Verdict = Cleared | Refused


class Guard:
    def __init__(self, home: Home, catalog: Catalog, confirm: Collection[str] = CONFIRMED_BY_DEFAULT) -> None:
        self._home = home
        self._catalog = catalog
        self._confirm = confirm
        self._targets = Targets(home)

    def check(
        self, calls: Sequence[Call], here: str | None, evidence: Evidence, after: Sequence[Order] = (), said: str = ""
    ) -> list[Verdict]:
        """A verdict for each call, which sees the state that `after` and the earlier calls will leave."""
        planned: dict[str, State] = {}
        _plan(planned, after)
        verdicts: list[Verdict] = []
        for call in calls:
            try:
                cleared = self._clear(call, here, planned)
                if call.origin is Origin.MODEL:
                    checked = replace(call, arguments={name: cleared.arguments.get(name) for name in call.arguments})
                    cleared = replace(cleared, guessed=not is_certain(checked, cleared.devices, evidence))
                elif evidence.is_doubtful and not only_reads(cleared.function):
                    cleared = replace(cleared, guessed=True)
            except Refusal as refusal:
                verdicts.append(Refused(call, refusal.reason))
                continue
            verdicts.append(cleared)
            _plan(planned, () if call.start else cleared.orders)
        return _holding_unnamed_plugs(verdicts, said)

    def check_again(self, cleared: Cleared) -> Verdict:
        """For orders that were made earlier: those of an undo, or of a call that has just had its yes."""
        if not cleared.orders:
            return cleared
        try:
            return self._with_orders(cleared, [partial(self._as_it_is_now, order) for order in cleared.orders])
        except Refusal as refusal:
            return Refused(cleared.call, refusal.reason)

    def _clear(self, call: Call, here: str | None, planned: Mapping[str, State]) -> Cleared:
        if call.origin is Origin.PAGE and call.pinned:
            return self._clear_control(call, call.pinned, planned)
        pinned = call.pinned if call.origin in (Origin.SCHEDULE, Origin.AUTOMATION) else None
        if pinned is None:
            return self._clear_afresh(call, here, planned)
        cleared = (
            self._clear_pinned(call, pinned, planned) if pinned.devices else self._clear_afresh(call, here, planned)
        )
        if cleared.sensitive and not pinned.confirmed:  # nobody is there to ask
            raise Refusal("never_confirmed" if call.origin is Origin.SCHEDULE else "nobody_to_ask")
        return replace(cleared, sensitive=False)

    def _clear_control(self, call: Call, pinned: Pinned, planned: Mapping[str, State]) -> Cleared:
        """A control works its own device, whatever others are called."""
        if not isinstance(function := self._catalog.get(call.name), DeviceFunction):
            raise Refusal("unknown_function")
        for device in filter(None, map(self._home.get, pinned.devices)):
            if function.kinds != (device.kind,) and not function.also(device):
                raise Refusal("wrong_kind", device=device.spoken_name)
        return self._clear_pinned(call, pinned, planned)

    def _clear_pinned(self, call: Call, pinned: Pinned, planned: Mapping[str, State]) -> Cleared:
        function = self._catalog.get(call.name)
        if call.name != RESTORE and not isinstance(function, DeviceFunction):
            raise Refusal("unknown_function")
        arguments = function.validate(call.arguments) if isinstance(function, DeviceFunction) else call.arguments

        def order(device_id: str, name: str) -> Order:
            if (device := self._home.get(device_id)) is None:
                raise Unable("gone", device=name)
            if isinstance(function, DeviceFunction):
                return _order(function, arguments, self._subject(device, planned))
            return Order(device, {Trait(key): tuple(v) if isinstance(v, list) else v for key, v in arguments.items()})

        plans = [partial(order, *device) for device in pinned.devices.items()]
        return self._with_orders(Cleared(call, function, arguments), plans)

    def _subject(self, device: Device, planned: Mapping[str, State]) -> Subject:
        return Subject(
            device, {**self._home.believed(device), **planned.get(device.id, {})}, self._home.last_mode(device)
        )

    def _clear_afresh(self, call: Call, here: str | None, planned: Mapping[str, State]) -> Cleared:
        if (function := self._catalog.get(call.name)) is None:
            raise Refusal("unknown_function")
        arguments = function.validate(call.arguments)
        if isinstance(function, StateQuestion):
            return Cleared(call, function, arguments, devices=tuple(asked_about(arguments, self._targets, here)))
        if isinstance(function, Tool):
            settled = function.settled(arguments, here)
            return Cleared(call, function, settled, sensitive=function.asks_first(settled))
        if not isinstance(function, DeviceFunction):
            return Cleared(call, function, arguments, sensitive=function.needs_yes)
        subjects = [self._subject(device, planned) for device in self._addressed(function, arguments, here)]
        plans = [partial(_order_for_later if call.start else _order, function, arguments, one) for one in subjects]
        return self._with_orders(Cleared(call, function, arguments), plans)

    def _with_orders(self, cleared: Cleared, plans: Sequence[Callable[[], Order]]) -> Cleared:
        """Devices that are unable are skipped, as long as one is able."""
        orders, skipped = [], []
        for plan in plans:
            try:
                _check_abilities(order := plan())
            except Unable as unable:
                skipped.append(unable)
            else:
                orders.append(order)
        if not orders:
            raise skipped[0]
        return replace(
            cleared,
            devices=tuple(order.device for order in orders),
            orders=tuple(orders),
            # Nobody who dims a room needs to hear that one of its lamps is off.
            skip_reasons=tuple(one.reason for one in skipped if one.reason.key != "refusal.is_off"),
            sensitive=any(map(self.is_sensitive, orders)),
        )

    def _as_it_is_now(self, order: Order) -> Order:
        if (device := self._home.get(order.device.id)) is None:
            raise Unable("gone", device=order.device.spoken_name)
        return Order(device, order.change)

    def _addressed(self, function: DeviceFunction, arguments: Mapping[str, Any], here: str | None) -> list[Device]:
        name, room = arguments["device"], arguments["room"]
        if len(function.kinds) > 1:

            def included(device: Device) -> bool:
                return device.kind in function.kinds and in_everything(Subject(device, self._home.state(device)))

            place = room if name else room or here or WHOLE_HOME
            return self._targets.find(included, phrase("kind.anything"), name, place, here)
        kind = function.kinds[0]

        def fits(device: Device) -> bool:
            return function.suits(device) or (bool(name) and (device.kind is kind or function.also(device)))

        found = self._targets.find(fits, phrase(f"kind.{kind}"), name, room, here)
        # "The covers in here" are the curtains, not the garage door as well.
        return [device for device in found if kind is not Kind.COVER or device.device_class not in _ENTRANCES] or found

    def is_sensitive(self, order: Order) -> bool:
        reached = (order.device, *filter(None, map(self._home.get, order.device.members)))
        return any(map(self._is_guarded, reached)) and any(
            value not in _HARMLESS.get(trait, ()) for trait, value in order.change.items()
        )

    def _is_guarded(self, device: Device) -> bool:
        listed = device.kind in self._confirm or device.device_class in self._confirm
        return listed if device.confirm is None else device.confirm


def only_reads(function: Function | None) -> bool:
    return isinstance(function, StateQuestion) or (isinstance(function, Tool) and function.read_only)


def _plan(planned: dict[str, State], orders: Sequence[Order]) -> None:
    for order in orders:
        planned[order.device.id] = {**planned.get(order.device.id, {}), **order.change}


def _holding_unnamed_plugs(verdicts: list[Verdict], said: str) -> list[Verdict]:
    """The plugs are counted over all the calls of a sentence."""
    unnamed = [
        {order.device.id for order in one.orders if is_reached_unnamed(order.device, one.call, said)}
        if isinstance(one, Cleared)
        else set()
        for one in verdicts
    ]
    if len(set().union(*unnamed)) < 2:
        return verdicts
    return [
        replace(one, sensitive=True) if plugs and isinstance(one, Cleared) else one
        for one, plugs in zip(verdicts, unnamed, strict=True)
    ]


def _order(function: DeviceFunction, arguments: Mapping[str, Any], subject: Subject) -> Order:
    return Order(subject.device, function.change(subject, arguments))


def _order_for_later(function: DeviceFunction, arguments: Mapping[str, Any], subject: Subject) -> Order:
    """That a lamp is off now is no reason not to dim it tonight: the order is then left blank."""
    try:
        return _order(function, arguments, subject)
    except Unable as unable:
        if unable.reason.key in ("refusal.is_off", "refusal.unknown_level"):
            return Order(subject.device, {})
        raise


def _check_abilities(order: Order) -> None:
    device = order.device
    for trait, value in order.change.items():
        Subject(device, {}).need(trait)
        ability = device.abilities[trait]
        if ability.choices and not set(value if isinstance(value, tuple) else [value]) <= set(ability.choices):
            raise Unable("wrong_kind", device=device.spoken_name)
        if isinstance(value, int | float) and not isinstance(value, bool):
            low, high = ability.minimum, ability.maximum
            if (low is not None and value < low) or (high is not None and value > high):
                if low is None or high is None:
                    raise Refusal("bad_value")
                raise Refusal("beyond_limits", device=device.spoken_name, minimum=low, maximum=high)
