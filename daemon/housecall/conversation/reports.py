"""Replies that tell what happened, made only from what the devices reported."""

from collections.abc import Iterable, Sequence

from housecall.conversation.wording import action, counted, names, names_or_count
from housecall.guard.guard import Cleared
from housecall.languages.language import Phrase, phrase
from housecall_devices.device import Device, Kind, Trait
from housecall_devices.orders import Order, Outcome, Status

_FAILURES = (Status.OFFLINE, Status.NO_ANSWER, Status.DIFFERENT, Status.NOT_SENT)
_WAYS: dict[object, str] = {"open": "opening", "close": "closing"}
_MOST_ACTIONS_TOLD = 4


def report(outcomes: Sequence[Outcome], broker_fault: Phrase | None) -> list[Phrase]:
    """What worked, then who failed."""
    told = []
    for status in (Status.DONE, Status.UNDERWAY, Status.UNCONFIRMED):
        if orders := [outcome.order for outcome in outcomes if outcome.status is status]:
            told.append(_success(status, orders))
    for status in _FAILURES:
        if failed := list(dict.fromkeys(outcome.order.device for outcome in outcomes if outcome.status is status)):
            by_broker = broker_fault if status is Status.NOT_SENT else None
            told.append(by_broker or counted(f"outcome.{status}", failed))
            if status is Status.NO_ANSWER and any(device.kind is Kind.SCREEN for device in failed):
                told.append(phrase("outcome.no_agent"))
    return told


def _success(status: Status, orders: list[Order]) -> Phrase:
    devices = list(dict.fromkeys(order.device for order in orders))
    if status is Status.UNDERWAY:
        ways = {_WAYS.get(order.change.get(Trait.MOTION), "underway") for order in orders}
        return counted(f"outcome.{ways.pop() if len(ways) == 1 else 'underway'}", devices)
    tense = "done" if status is Status.DONE else "do"
    actions = _actions(tense, orders, by_name=False)
    if len(actions) > _MOST_ACTIONS_TOLD:
        actions = [phrase(f"{tense}.change", devices=names_or_count(devices))]
    return phrase(f"outcome.{status}", actions=_in_turn(actions))


def proposal(held: Iterable[Cleared]) -> Phrase:
    """The question that asks for a yes. Whatever would be unlocked or opened is named."""
    actions: list[Phrase] = []
    for cleared in held:
        if cleared.orders:
            actions += _actions("do", cleared.orders, by_name=cleared.sensitive)
        else:
            values = list(cleared.call.arguments.values())
            name = cleared.call.name.replace("_", " ")
            actions.append(phrase("do.own_with" if values else "do.own", name=name, values=values))
    return phrase("turn.shall_i", actions=_in_turn(actions))


def _actions(tense: str, orders: Iterable[Order], by_name: bool) -> list[Phrase]:
    """One for each set of devices that get the same change."""
    alike: dict[str, tuple[Order, list[Device]]] = {}
    for order in orders:
        key = repr(action(tense, order.device, order.change, ""))
        alike.setdefault(key, (order, []))[1].append(order.device)
    return [
        action(tense, order.device, order.change, (names if by_name else names_or_count)(list(dict.fromkeys(devices))))
        for order, devices in alike.values()
    ]


def _in_turn(actions: list[Phrase]) -> Phrase:
    first, *rest = actions
    return phrase("turn.also", first=first, rest=_in_turn(rest)) if rest else first
