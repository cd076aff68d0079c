"""Sentences that make an automation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from housecall.calls.call import Call
from housecall.languages.text import spelled, tokens
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.understanding.home.terms import Devices
from housecall.understanding.meaning import Act, Ask, Decline, Pending
from housecall.understanding.parser.intents import WAITING
from housecall.understanding.resolver.events import CANNOT_WAIT, Watched, watched
from housecall.understanding.resolver.resolution import (
    ParseContext,
    Question,
    Resolution,
    Unresolved,
    Why,
    declined,
    talk,
)
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import Cues, event_cues
from housecall.understanding.slots.events import strange_words, words_outside

ADD_AUTOMATION = "add_automation"
_TELLING = ("notify", "set_reminder")
# Resolves commands as if they were said in that room, and after talk of those devices.
Resolve = Callable[[Sequence[Command], str | None, Devices], Resolution]


class AutomationResolver:
    def __init__(self, where: ParseContext, resolve: Resolve, referent: Devices, knows_the_sun: bool) -> None:
        self._where, self._resolve, self._topical, self._knows_the_sun = where, resolve, referent, knows_the_sun

    def resolution(self, commands: Sequence[Command]) -> Resolution:
        """Those ahead of the one that waits are for now, and those after it for then. Raises `Unresolved`."""
        at = next(at for at, command in enumerate(commands) if command.intent in WAITING)
        event, where = commands[at], self._where
        if event_cues(tokens(event.said)).has("addressee"):
            return talk("remark") if event.intent == "notify" else CANNOT_WAIT
        first = self._part(commands, range(at), where.area, self._topical)
        says_it = event_cues(tokens(event.said)).has("it")
        try:
            trigger = watched(event, where, first.devices or self._topical * says_it, self._knows_the_sun)
        except Question as question:
            asked = (question.wants, question.question, question.choices, question.mention, where.index.revision)
            raise Unresolved(_asking(Pending(tuple(commands), at, *asked))) from None
        actions = [n for n in range(at + 1, len(commands)) if commands[n].intent not in _TELLING]
        then, room = self._then([_delayed(one, trigger) for one in commands], actions, trigger)
        assert isinstance(first.meaning, Act)
        assert isinstance(then.meaning, Act)
        call = Call(ADD_AUTOMATION, _arguments(trigger, commands[at:], then.meaning.calls, room))
        strange = strange_words(event)
        doubt = next((one for one in (first, then) if one.is_doubtful), None)
        is_a_guess = actions and (_tells_first(event) or _may_be_about_now(trigger, then))
        why: Why = doubt.why if doubt else "unexplained" if strange else "guess" if is_a_guess else "whole"
        return Resolution(
            Act((*first.meaning.calls, call)),
            why,
            first.devices | trigger.devices | then.devices,
            veto="condition",
            is_doubtful=why != "whole",
            detail=spelled(strange[:8]),
        )

    def _then(self, commands: Sequence[Command], at: Sequence[int], trigger: Watched) -> tuple[Resolution, str | None]:
        """ "When the bathroom door opens, turn on the light" means the bathroom's, if it has one."""
        index, area = self._where.index, self._where.area
        listed = index.listed(trigger.devices)
        it = index.of(index.home.get(device.part_of or "") or device for device in listed)
        rooms = {device.room for device in listed}
        says_here = any(one.has("here") or one.thing == "everything" for n in at for one in commands[n].mentions)
        if len(rooms) == 1 and (room := rooms.pop()) and room != area and not says_here:
            there = self._resolve([commands[n] for n in at], room, it) if at else None
            if there and isinstance(there.meaning, Act) and there.devices & index.within(room):
                return self._part(commands, at, room, it), room
        return self._part(commands, at, area, it), area

    def _part(self, commands: Sequence[Command], at: Sequence[int], room: str | None, it: Devices) -> Resolution:
        """Half a rule is never made."""
        if not at:
            return Resolution(Act(()), "whole")
        part = self._resolve([commands[n] for n in at], room, it)
        if pending := part.pending:
            whole = replace(pending, commands=tuple(commands), position=at[min(pending.position, len(at) - 1)])
            raise Unresolved(replace(part, pending=whole))
        if not isinstance(part.meaning, Act):
            raise Unresolved(part if isinstance(part.meaning, Decline) else CANNOT_WAIT)
        if part.meaning.remark:
            raise Unresolved(Resolution(Decline(part.meaning.remark), "beyond", veto="beyond"))
        return part


def _tells_first(event: Command) -> bool:
    """In "tell me when it is done and turn off the lamp", the lamp may be for now."""
    opening = event_cues(tokens(event.said)[:1])
    return event.intent == "notify" and opening.has("plain") and not opening.has_any("awaits", "in_case")


def _may_be_about_now(trigger: Watched, then: Resolution) -> bool:
    """如果加湿器关了就打开, as a rule, would fight whoever switches it off."""
    assert isinstance(then.meaning, Act)
    is_at_once = "seconds" not in trigger.arguments and not any(call.start for call in then.meaning.calls)
    is_switched = trigger.arguments["event"] in ("on", "off", "open", "closed", "locked", "unlocked")
    return is_at_once and is_switched and bool(trigger.devices & then.devices) and not trigger.cues.has("awaits")


def _asking(pending: Pending) -> Resolution:
    return Resolution(Ask(pending.question), "unclear_target", veto="unclear_target", pending=pending)


def _delayed(command: Command, trigger: Watched) -> Command:
    """The "five minutes" of "lock it five minutes after it closes"."""
    is_a_delay = command.time.length and trigger.cues.has("counts_from") and not command.time.is_later
    return replace(command, time=command.time.as_a_start()) if is_a_delay else command


def _arguments(trigger: Watched, said: Sequence[Command], calls: Sequence[Call], room: str | None) -> dict[str, Any]:
    telling = [one for one in said if one.intent in _TELLING]
    if any(call.start and (call.start.seconds is None or call.start.again) for call in calls) or any(
        one.intent == "set_reminder" and one.time != TimeExpression() for one in telling
    ):
        raise Unresolved(declined("cannot.event_later", "later"))
    cues = event_cues(*(run for one in said for run in words_outside(one)))
    given = {
        "calls": list(map(_step, calls)),
        "tell": bool(telling and calls),
        "text": " ".join(one.text for one in telling if one.intent == "set_reminder"),
        "everyone": bool(telling) and cues.has("everyone"),
        "once": _is_once(trigger.arguments, cues, only_tells=not calls),
        "room": room if calls else None,
    }
    return trigger.arguments | {name: value for name, value in given.items() if value}


def _is_once(trigger: dict[str, Any], cues: Cues, only_tells: bool) -> bool:
    if cues.has_any("once", "always", "in_case"):
        return cues.has("once") and not cues.has("always")
    is_a_watch = trigger.keys() & {"seconds", "after"} or (
        trigger["event"] in ("above", "below") and not cues.has("awaits")
    )
    return trigger["event"] in ("done", "docked") or (only_tells and not is_a_watch)


def _step(call: Call) -> dict[str, Any]:
    return call.as_json() | ({"delay": call.start.seconds} if call.start else {})
