"""An order that runs only if something is so now."""

from dataclasses import replace

from housecall.languages.text import tokens
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.understanding.meaning import Act, Ask, Decline, StateTest, WeatherTest
from housecall.understanding.parser.intents import DEVICE_ORDERS
from housecall.understanding.parser.parse import NO_INTENT, Parse
from housecall.understanding.resolver.clauses import SortedClauses
from housecall.understanding.resolver.commands import CommandResolver
from housecall.understanding.resolver.follow_ups import LastTurn
from housecall.understanding.resolver.questions import resolve_question
from housecall.understanding.resolver.resolution import Condition, Resolution, Unresolved, declined
from housecall.understanding.resolver.weather import weather_test
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in

_WAITS = declined("cannot.condition", "condition")


def resolve_conditional(found: SortedClauses, parse: Parse, resolver: CommandResolver) -> Resolution:
    """The order's resolution, with its condition. Raises `Unresolved`."""
    condition, *more = found.conditions
    commands = [request.command for request in found.requests]
    check = commands.pop(0) if commands[0].intent in ("state", "get_weather") and len(commands) > 1 else None
    is_plain = all(command.intent in DEVICE_ORDERS and command.time == TimeExpression() for command in commands)
    if more or condition.intent == "event" or not is_plain:
        raise Unresolved(_WAITS)
    asked = check if check and condition.intent == NO_INTENT else condition
    test: StateTest | WeatherTest | None = None
    is_denied, last = asked is check and condition.cues.has("negation"), LastTurn()
    if asked.intent == "get_weather":
        test, is_denied = weather_test(condition, check)
    elif asked.intent == "state":
        test, last = _state_test(asked, commands, resolver)
    order = replace(resolver, last=last).resolution(commands)
    if not isinstance(order.meaning, Act | Ask | Decline):
        raise Unresolved(_WAITS)
    checked = check.said if check else " ".join(map(parse.quote, found.others))
    return replace(order, condition=Condition(test, is_denied, condition.said, checked))


def _state_test(asked: Command, commands: list[Command], resolver: CommandResolver) -> tuple[StateTest, LastTurn]:
    """In "if the lamp is on, turn it off" and "turn the lamp off if it is on", one lends the other its device."""
    if not asked.names_a_target:
        asked = replace(asked, mentions=commands[0].mentions)
    reading = resolve_question(asked, resolver.where, 0)
    is_of_none = cues_in(tokens(asked.said)).has("none")  # "if no lamp is on"
    if (
        is_of_none
        or asked.time != TimeExpression()
        or any("state" not in call.arguments or "about" in call.arguments for call in reading.calls)
    ):
        raise Unresolved(_WAITS)
    ids = frozenset(device.id for device in resolver.where.index.listed(reading.devices))
    test = StateTest(tuple(reading.calls), ids, asked.cues.has("action", "lock", "unlock"))
    return test, LastTurn(None, reading.devices, reading.devices)
