"""The orders that put devices back as they were."""

from collections.abc import Iterable, Mapping, Sequence

from housecall.calls.call import Call
from housecall.conversation.session import CarryOver, Reversal
from housecall.functions.kinds import KINDS
from housecall_devices.device import Device, State, Trait, Value
from housecall_devices.orders import UNSENT, Order, Outcome, Status

_SKIPS_BACK: dict[object, str] = {"next": "previous", "previous": "next"}
_NEW_MEDIA = (Trait.MEDIA, Trait.STREAM)


def reversal(outcomes: Iterable[Outcome], before: Mapping[str, State]) -> list[Order]:
    """`before` is by device id. What was not known, and scenes, buttons and pages, cannot be put back."""
    changes: dict[Device, dict[Trait, Value]] = {}
    turns = []
    for outcome in outcomes:
        device, change = outcome.order.device, outcome.order.change
        if outcome.status in (*UNSENT, Status.NOT_FOUND):
            continue
        if isinstance(degrees := change.get(Trait.TURN), int | float):
            turns.append(Order(device, {Trait.TURN: -degrees}))
        else:
            changes.setdefault(device, {}).update(change)
    restoring = [order for device, change in changes.items() for order in _restore(device, change, before[device.id])]
    return restoring + turns[::-1]


def ending(order: Order, before: State) -> list[Order] | None:
    """For an order that is to hold for a while. What was started stops, and a level goes back. None if it cannot."""
    device, change = order.device, order.change
    if isinstance(degrees := change.get(Trait.TURN), int | float):
        return [Order(device, {Trait.TURN: -degrees})]
    if not change.keys().isdisjoint(_NEW_MEDIA):
        return [Order(device, {Trait.PLAYBACK: "stop"})]
    back = _restore(device, change, before)
    if change.get(Trait.POWER) is True:
        is_a_new_level = len(change) > 1 and Trait.POWER in before
        if back and is_a_new_level:
            return None if back[-1].change == {Trait.POWER: True} else back
        return [Order(device, {Trait.POWER: False})]
    if back:
        return back
    if stop := _stop(order, before):
        return [Order(device, stop)]
    return [] if all(_earlier(device, trait, before) for trait in change) else None


def _stop(order: Order, before: State) -> State | None:
    """For a device that was running already, or whose state is not known."""
    match next(iter(order.change.items())):
        case Trait.MODE, mode if mode != "off" and len(order.change) == 1:
            return {Trait.MODE: "off"}
        case Trait.MOTION, "open":
            return {Trait.MOTION: "close"}
        case Trait.ACTIVITY, "start":
            choices = order.device.abilities[Trait.ACTIVITY].choices
            return {Trait.ACTIVITY: "dock" if "dock" in choices or not choices else "stop"}
        case Trait.PLAYBACK, "play":
            return {Trait.PLAYBACK: "stop"}
        case Trait.LOCKED, False:
            return {Trait.LOCKED: True}
        case Trait.POWER, False if Trait.POWER not in before:
            return {Trait.POWER: True}
    return None


def mistaken(instead: Sequence[Call], before: CarryOver, reversals: Sequence[Reversal]) -> list[Order]:
    """The part of the latest reversal that a correction takes back: that of the calls which it replaces."""
    names = {call.name for call in instead}
    replaced = [one for one in (*before.executed, *before.held) if one.call.name in names]
    if not replaced and len({one.call.name for one in (*before.executed, *before.held)}) == 1:
        replaced = list(before.executed)
    devices = {device.id for one in replaced if one in before.executed for device in one.devices}
    return [order for order in reversals[-1].orders if order.device.id in devices] if devices else []


def overrides(new: Order, old: Order) -> bool:
    """If so, sending `old` first would only make the device flicker."""
    if new.device == old.device and old.change.keys() == {Trait.PLAYBACK}:
        return not new.change.keys().isdisjoint((Trait.PLAYBACK, *_NEW_MEDIA))
    return new.device == old.device and new.change.keys() >= old.change.keys() and Trait.TURN not in old.change


def _restore(device: Device, change: State, before: State) -> list[Order]:
    if playback := _playback_back(device, change):
        volume = _earlier(device, Trait.VOLUME, before) if Trait.VOLUME in change else {}
        tracks = {Trait.TRACKS: change[Trait.TRACKS]} if Trait.TRACKS in change else {}
        return [Order(device, {Trait.PLAYBACK: playback, **tracks, **volume})]
    back: dict[Trait, Value] = {}
    for trait in change:
        back |= _earlier(device, trait, before)
    if back == change:
        return []
    if Trait.POWER in back and len(back) > 1 and not back[Trait.POWER]:
        # A light takes its old level only while it is on, and would otherwise come on next time at the new one.
        return [Order(device, back | {Trait.POWER: True}), Order(device, {Trait.POWER: False})]
    return [Order(device, back)] if back else []


def _playback_back(device: Device, change: State) -> str | None:
    """After new music or a skip."""
    if change.keys().isdisjoint(_NEW_MEDIA):
        return _SKIPS_BACK.get(change.get(Trait.PLAYBACK))
    if not device.can_set(Trait.PLAYBACK):
        return None
    return "put_back" if "put_back" in device.abilities[Trait.PLAYBACK].choices else "stop"


def _earlier(device: Device, trait: Trait, before: State) -> State:
    def known(*traits: Trait) -> State:
        return next(({one: before[one]} for one in traits if one in before and device.can_set(one)), {})

    match trait:
        case Trait.COLOR | Trait.KELVIN:
            return known(Trait.KELVIN, Trait.COLOR)
        case Trait.MOTION | Trait.POSITION:
            motion = KINDS[device.kind].undo.get(before.get(Trait.MOTION))
            return known(Trait.POSITION) or ({Trait.MOTION: motion} if motion and device.can_set(Trait.MOTION) else {})
        case Trait.ACTIVITY | Trait.PLAYBACK:
            order = KINDS[device.kind].undo.get(before.get(trait))
            return {trait: order} if order else {}
        case Trait.TRIGGER | Trait.URL:
            return {}
        case _:
            return known(trait)
