"""An order that runs only if something is so now, or that waits until it comes about."""

from dataclasses import replace

from housecall.languages.text import tokens
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.understanding.meaning import Act, Ask, Decline, StateTest, WeatherTest
from housecall.understanding.parser.intents import DEVICE_ORDERS
from housecall.understanding.parser.parse import NO_INTENT, Parse, SpeechAct
from housecall.understanding.resolver.clauses import SortedClauses
from housecall.understanding.resolver.commands import CommandResolver
from housecall.understanding.resolver.events import CANNOT_WAIT
from housecall.understanding.resolver.follow_ups import LastTurn
from housecall.understanding.resolver.questions import resolve_question
from housecall.understanding.resolver.resolution import Condition, Resolution, Unresolved
from housecall.understanding.resolver.weather import weather_test
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in, event_cues
from housecall.understanding.slots.events import words_outside


def resolve_conditional(found: SortedClauses, parse: Parse, resolver: CommandResolver) -> Resolution:
    """The order's resolution, with its condition. Raises `Unresolved`."""
    condition, *more = found.conditions
    commands = [request.command for request in found.requests]
    if not more and _waits(condition, commands):
        return resolver.resolution(_in_their_order(found, parse))
    check = commands.pop(0) if commands[0].intent in ("state", "get_weather") and len(commands) > 1 else None
    is_plain = all(command.intent in DEVICE_ORDERS and command.time == TimeExpression() for command in commands)
    if more or not is_plain:
        raise Unresolved(CANNOT_WAIT)
    asked = check if check and condition.intent == NO_INTENT else condition
    test: StateTest | WeatherTest | None = None
    is_denied, last = asked is check and condition.cues.has("negation"), LastTurn()
    if asked.intent == "get_weather":
        test, is_denied = weather_test(condition, check)
    elif asked.intent == "state":
        test, last = _state_test(asked, commands, resolver)
    order = replace(resolver, last=last).resolution(commands)
    if not isinstance(order.meaning, Act | Ask | Decline):
        raise Unresolved(CANNOT_WAIT)
    checked = check.said if check else " ".join(map(parse.quote, found.others))
    return replace(order, condition=Condition(test, is_denied, condition.said, checked))


def _waits(condition: Command, orders: list[Command]) -> bool:
    """ "If it is open for ten minutes" and "whenever it is open" are no questions about now."""
    if condition.intent in ("event", "get_weather", NO_INTENT):
        return condition.intent == "event"
    is_told = any(order.intent == "notify" for order in orders)
    return is_told or condition.time.lasts or event_cues(*words_outside(condition)).has("awaits")


def _in_their_order(found: SortedClauses, parse: Parse) -> list[Command]:
    """What is for now, the event, and what is for then. Either of the last two may lend the other its device."""
    start = next(clause.start for clause in parse.clauses if clause.act is SpeechAct.CONDITION)
    before = [one.command for one in found.requests if one.clauses[0].start < start]
    after = [one.command for one in found.requests if one.clauses[0].start > start]
    event = replace(found.conditions[0], intent="event")
    if before and after and _says_it_again(after[0], before[-1]):
        after[0] = before.pop()
    if not (after or event.names_a_target) and event_cues(tokens(event.said)).has("it"):
        event = replace(event, mentions=before[-1].mentions)
    return [*before, event, *after] if after else [event, *before]


def _says_it_again(command: Command, earlier: Command) -> bool:
    """ "Lights off. Once I have left, turn them off" is one order, for then."""
    return command.intent == earlier.intent and not (command.names_a_target or command.values or command.time.is_later)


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
        raise Unresolved(CANNOT_WAIT)
    ids = frozenset(device.id for device in resolver.where.index.listed(reading.devices))
    test = StateTest(tuple(reading.calls), ids, asked.cues.has("action", "lock", "unlock"))
    return test, LastTurn(None, reading.devices, reading.devices)
