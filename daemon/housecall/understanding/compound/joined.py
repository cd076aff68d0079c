"""Reads two requests of different kinds in one sentence, such as "what's the weather and lock the door"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.languages.language import Phrase, phrase
from housecall.understanding.compound.parting import may_be_parted
from housecall.understanding.compound.patterns import pattern
from housecall.understanding.meaning import Act, Ask, Cancel, Context, Decline, Reader, Reading
from housecall.understanding.rules import Rules

_MOST_JOINTS = 5
_GLANCES = frozenset({"get_weather", "get_time", "get_date", "weather.off"})  # these take no free text
LOOK_UPS = _GLANCES | {"list_schedules", "search_web", "search_documents", "search.off", "documents.off"}
# The reader of schedules joins timers and alarms to commands itself, since those may share their time.
_ASIDES = LOOK_UPS | {"cancel_schedule", "change_schedule", "pause_timer", "stop_ringing", "snooze", "set_volume"}

_UNFINISHED = frozenset({"schedule_ask.how_long"})  # "set a timer", whose question can wait until the end


@dataclass(frozen=True, slots=True)
class _Half:
    text: str
    reading: Reading

    @property
    def calls(self) -> tuple[Call, ...]:
        return self.reading.meaning.calls if isinstance(self.reading.meaning, Act) else ()

    @property
    def said(self) -> Phrase | None:
        match self.reading.meaning:
            case Act(remark=said) | Ask(said) | Decline(said):
                return said
            case _:
                return None

    @property
    def names(self) -> set[str]:
        """Of its functions, or else of the reply that stands in their place."""
        return {call.name for call in self.calls} or {self.said.key if self.said else ""}


@dataclass(frozen=True, slots=True)
class Joined:
    code: str
    readers: Sequence[Reader]  # the others
    rules: Rules

    def read(self, text: str, area: str | None, context: Context) -> Reading | None:
        if len(pattern(self.code, "joint").findall(text)) > 2 * _MOST_JOINTS:  # each try reads all of it again
            return None
        return self._taken_back(text, area) or self._divided(text, area, context)

    def _taken_back(self, text: str, area: str | None) -> Reading | None:
        """A closing "never mind" is for both requests, and is no part of a query or of a timer's name."""
        if not (self._has("joint", text) and (said := self.rules.taken_back(text))):
            return None
        before = self._divided(said, area, Context()) or self._claimed(said, area, Context())
        is_an_order = before and _Half(said, before).calls and not _Half(said, before).names <= _ASIDES
        return Reading(Cancel(), Evidence(veto="taken_back"), Context(), ("taken back",)) if is_an_order else None

    def _divided(self, text: str, area: str | None, context: Context) -> Reading | None:
        for name in ("joint", "run_on") if self._has("glance", text) else ("joint",):
            for joint in islice(pattern(self.code, name).finditer(text), _MOST_JOINTS):
                halves = self._halves(joint, area, context)
                if halves and self._are_apart(*halves, joint, area) and (name == "joint" or self._run_on(*halves)):
                    return _together(*halves[:: -1 if halves[0].names <= _UNFINISHED else 1])
        return None

    def _claimed(self, text: str, area: str | None, context: Context) -> Reading | None:
        return next(filter(None, (reader.read(text, area, context) for reader in self.readers)), None)

    def _halves(self, joint: re.Match[str], area: str | None, context: Context) -> tuple[_Half, _Half] | None:
        head, tail = joint.string[: joint.start()], joint.string[joint.end() :]
        if not (head.strip() and tail.strip()):
            return None
        claimed, its_own = self._claimed(head, area, context), self._claimed(tail, area, Context())
        if not (claimed or its_own):
            return None
        first = _Half(head, claimed or self.rules.read(head, area, replace(context, note=None)))
        if not (first.names <= LOOK_UPS | _UNFINISHED or first.calls) or (first.calls and first.said):
            return None
        # The second half has no context: after "look up the kettle", "it" is not the device of the turn before.
        is_short = len(pattern(self.code, "joint").findall(tail)) < 3
        divided = self._divided(tail, area, Context()) if is_short else None
        second = _Half(tail, divided or its_own or self.rules.read(tail, area, Context()))
        for half, other in [(first, second), (second, first)][: 1 if divided else 2]:
            if half.names & LOOK_UPS and not may_be_parted(half.text, other.text, self.rules, self.code):
                return None
        return first, second

    def _are_apart(self, first: _Half, second: _Half, joint: re.Match[str], area: str | None) -> bool:
        if not (second.calls or isinstance(second.reading.meaning, Ask) or _is_worth_telling(second)):
            return False
        if first.names & second.names & _ASIDES:  # one reader takes "Paris and Oslo"
            return False
        for half in (first, second):
            if half.names <= LOOK_UPS and self._has("waits", half.text):
                return False
        # Neither "it's cold" before a question is an order, nor the "Oslo" of "in Paris and Oslo, and lock up".
        for half, words in ((first, first.text), (second, pattern(self.code, "joint").split(second.text)[0])):
            is_asked = half.names == {"get_state"} and self._has("checks", words)
            if half.names.isdisjoint(_ASIDES) and not (is_asked or self._has("order", words)):
                return False
        if first.names <= _UNFINISHED:
            return bool(second.calls) and not (second.said or self._has("then", joint[0]))
        if first.names <= _ASIDES or first.calls[-1].name in _ASIDES:
            return self._ends_an_aside(first, second, joint)
        if first.calls[-1].name == "set_reminder":
            return self._ends_a_reminder(first, joint)
        is_a_question = isinstance(second.reading.meaning, Ask)  # "and set a timer"
        return bool(second.names & _ASIDES) or (is_a_question and not self._claimed(joint.string, area, Context()))

    def _ends_an_aside(self, first: _Half, second: _Half, joint: re.Match[str]) -> bool:
        if self._has("if", first.text) or self._has("more_of_it", second.text):
            return False
        if first.names <= LOOK_UPS - _GLANCES and self._has("order", first.text):  # "plugs that turn on and turn off"
            return False
        is_paused = any(not mark.isalnum() for mark in joint[0].strip()[:1])
        return is_paused or not self._has("governs", first.text)

    def _ends_a_reminder(self, first: _Half, joint: re.Match[str]) -> bool:
        """ "Remind me at five to lock up and turn off the lights" is all one reminder."""
        what = first.calls[-1].arguments.get("text", "")
        if self._has("then", joint[0]):
            return False
        marked = pattern(self.code, "apart").search(joint.string, joint.start())
        is_closed_by_its_time = not first.text.endswith(what) and not self._has("order", what)
        return not what or is_closed_by_its_time or bool(marked and marked.start() <= joint.end())

    def _run_on(self, first: _Half, second: _Half) -> bool:
        question, order = (first, second) if first.names <= _GLANCES else (second, first)
        is_plain = question.names <= _GLANCES and self._has("plain_question", question.text)
        return is_plain and order.names.isdisjoint(LOOK_UPS)

    def _has(self, name: str, text: str) -> bool:
        return bool(pattern(self.code, name).search(text))


def _is_worth_telling(half: _Half) -> bool:
    return isinstance(half.reading.meaning, Decline) and all(
        name in LOOK_UPS or name.startswith("miss.") for name in half.names
    )


def _together(first: _Half, second: _Half) -> Reading:
    one, two = first.reading, second.reading
    said = phrase("turn.both", first=first.said, second=second.said) if first.said and second.said else None
    said = said or first.said or second.said
    context = two.context
    if not isinstance(two.meaning, Ask):  # "it" is the device, and "and tomorrow?" the weather
        orders = tuple(call for call in first.calls + second.calls if call.name not in _ASIDES)
        context = Context(orders, two.context.pending, two.context.note or one.context.note)
    explanation = ("two requests", *one.explanation, *two.explanation)
    if not (first.calls or second.calls):
        assert said
        return Reading(Ask(said) if isinstance(two.meaning, Ask) else Decline(said), two.evidence, context, explanation)
    corrects = isinstance(one.meaning, Act) and one.meaning.corrects
    evidence = _both(*(half.reading.evidence if half.calls else Evidence() for half in (first, second)))
    return Reading(Act(first.calls + second.calls, corrects, said), evidence, context, explanation)


def _both(one: Evidence, two: Evidence) -> Evidence:
    sets = {name: getattr(one, name) | getattr(two, name) for name in ("stated", "plausible", "devices", "values")}
    return replace(
        one, veto=one.veto or two.veto, calls=one.calls + two.calls, directions=one.directions | two.directions, **sets
    )
