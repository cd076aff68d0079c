"""Replies that tell what happened, made only from what the devices reported."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from housecall.calls.tool import Tool
from housecall.conversation.replies.playback import player_report
from housecall.conversation.replies.wording import action, counted, level, names, names_or_count
from housecall.guard.guard import Cleared
from housecall.languages.language import Phrase, phrase
from housecall_devices.device import Device, Kind, Trait
from housecall_devices.levels import as_sent, taken, taken_instead
from housecall_devices.orders import WENT_WELL, Order, Outage, Outcome, Status
from housecall_devices.switchboard.late_orders import will_be_seen

_FAILURES = (Status.OFFLINE, Status.NO_ANSWER, Status.DIFFERENT, Status.NOT_SENT, Status.IN_DOUBT)
_WAYS: dict[object, str] = {"open": "opening", "close": "closing"}
_MOST_ACTIONS_TOLD = 4


def outage(what: Outage) -> Phrase:
    return phrase(f"{what.backend}.{what.problem}")


def not_sent(why: Outage, may_have_gone_out: bool = False) -> Phrase:
    return phrase(f"{why.backend}.fell_silent") if may_have_gone_out else phrase("broker.failed", why=outage(why))


def report(outcomes: Sequence[Outcome]) -> list[Phrase]:
    """What worked, then who failed."""
    of_players = [player_report(outcome) for outcome in outcomes]
    outcomes = [outcome for outcome, own in zip(outcomes, of_players, strict=True) if not own]
    told = []
    for status in WENT_WELL:
        if orders := [Order(one.order.device, taken(one)) for one in outcomes if one.status is status]:
            told.append(_success(status, orders))
    told += filter(None, of_players)
    for status in _FAILURES:
        if failed := [outcome for outcome in outcomes if outcome.status is status]:
            told += _failure(status, failed)
    return told


def went_through(outcomes: Sequence[Outcome]) -> list[Phrase]:
    return [*(phrase(f"{each.backend}.went_through") for each in _outages(outcomes)), *report(outcomes)]


def _outages(outcomes: Sequence[Outcome]) -> list[Outage]:
    return list(dict.fromkeys(outcome.outage for outcome in outcomes if outcome.outage))


def _failure(status: Status, outcomes: Sequence[Outcome]) -> list[Phrase]:
    devices = list(dict.fromkeys(outcome.order.device for outcome in outcomes))
    match status:
        case Status.DIFFERENT:
            return _differences(outcomes)
        case Status.IN_DOUBT:
            silences = (not_sent(each, may_have_gone_out=True) for each in _outages(outcomes))
            return [*silences, *[phrase("broker.will_tell")] * any(map(will_be_seen, outcomes))]
        case Status.NOT_SENT if outages := _outages(outcomes):
            others = [outcome for outcome in outcomes if not outcome.outage]
            return [*map(not_sent, outages), *(_failure(status, others) if others else ())]
        case Status.NO_ANSWER if any(device.kind is Kind.SCREEN for device in devices):
            return [counted("outcome.no_answer", devices), phrase("outcome.no_agent")]
        case _:
            return [counted(f"outcome.{status}", devices)]


def _differences(outcomes: Sequence[Outcome]) -> list[Phrase]:
    """What the devices did instead, with those that did the same in one sentence."""
    alike: dict[str, tuple[str, list[object], list[Device]]] = {}
    for device, outcome in {outcome.order.device: outcome for outcome in outcomes}.items():
        levels = [level(device, trait, value) for trait, value in taken_instead(outcome).items()]
        key = "outcome.jammed" if outcome.after.get(Trait.JAMMED) else "outcome.different"
        alike.setdefault(repr((key, levels)), (key, levels, []))[2].append(device)
    return [
        phrase("outcome.instead", devices=names(devices), levels=levels) if levels else counted(key, devices)
        for key, levels, devices in alike.values()
    ]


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


def proposal(held: Iterable[Cleared], plan: Callable[[Sequence[Cleared]], object] | None = None) -> Phrase:
    """The question that asks for a yes. `plan` also tells when they are to be done."""
    alike = [list(these) for _, these in groupby(held, key=lambda one: (one.call.start, one.call.end))]
    return phrase("turn.shall_i", actions=_in_turn(list(map(plan or describe_calls, alike))))


def describe_calls(cleared: Iterable[Cleared]) -> object:
    """What calls are to do. Whatever would be unlocked or opened is named."""
    actions: list[object] = []
    for one in cleared:
        if one.call.start and one.orders and "by" in one.arguments:  # from a level that is not known yet
            way = "up" if one.arguments["by"] > 0 else "down"
            actions.append(phrase(f"entry.{way}", devices=names_or_count(one.devices)))
        elif orders := [Order(order.device, as_sent(order)) for order in one.orders if order.change]:
            actions += _actions("do", orders, by_name=one.sensitive)
        elif isinstance(one.function, Tool) and (described := one.function.describe_call(one.arguments)):
            actions.append(described)
        else:
            values = list(one.call.arguments.values())
            name = one.call.name.replace("_", " ")
            actions.append(phrase("do.own_with" if values else "do.own", name=name, values=values))
    return _in_turn(actions)


def _actions(tense: str, orders: Iterable[Order], by_name: bool) -> list[Phrase]:
    """One for each set of devices that get the same change."""
    alike: dict[str, tuple[Order, list[Device]]] = {}
    for order in orders:
        alike.setdefault(repr(_action(tense, order, "")), (order, []))[1].append(order.device)
    return [
        _action(tense, order, (names if by_name else names_or_count)(list(dict.fromkeys(devices))))
        for order, devices in alike.values()
    ]


def _action(tense: str, order: Order, who: object) -> Phrase:
    is_its_fan = order.device.kind is Kind.CLIMATE and order.change.keys() <= {Trait.SPEED, Trait.PRESET}
    return action(tense, order.device, order.change, phrase("name.fan_of", devices=who) if is_its_fan else who)


def _in_turn(actions: Sequence[object]) -> object:
    first, *rest = actions
    return phrase("turn.also", first=first, rest=_in_turn(rest)) if rest else first
