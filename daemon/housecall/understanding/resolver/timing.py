"""Gives each command of a sentence its start and its end, which may follow from its neighbour's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.calls.when import When
from housecall.functions.kinds import KINDS
from housecall.languages.text import Sentence
from housecall.schedules.clock import Clock
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.schedules.phrasing.start_and_end import ScheduleQuestion, end_of, start_of
from housecall.schedules.phrasing.times import times_for
from housecall.understanding.meaning import Pending
from housecall.understanding.parser.intents import DEVICE_ORDERS, MUSIC, READING
from housecall.understanding.resolver.resolution import Question, Resolved, Unresolved, declined
from housecall.understanding.slots.command import Command

PHRASE = "phrase"  # the intent of a routine or of a function's own phrase
_NOW = TimeExpression(delay=0)
_DONE_IN_THE_MORNING = {call for kind in KINDS.values() for call in kind.morning_calls}
_ENDING = ("turn_off", "close", "lock", "stop", "dock", "pause")


def can_wait(command: Command) -> bool:
    return (
        command.intent in DEVICE_ORDERS
        or command.intent in MUSIC - READING
        or command.intent == PHRASE
        or (command.intent == "again" and command.time.is_later)
    )


def with_shared_times(commands: Sequence[Command], results: Sequence[Resolved]) -> list[Command]:
    """In "lights off and lock the door at eleven" both wait: the reply says so, and too soon cannot be taken back."""
    shared = [replace(one, time=_as_meant(one, result)) for one, result in zip(commands, results, strict=True)]
    for at in reversed(range(1, len(shared))):
        first, second = shared[at - 1 : at + 1]
        said = second.time
        if not (can_wait(first) and can_wait(second)) or _follows(second) or not said.is_later or said == _NOW:
            continue
        if first.time == TimeExpression() and not _undoes(results[at], results[at - 1]):
            shared[at - 1] = replace(first, time=replace(said, lasting=None, length=None, until=None))
            shared[at] = replace(
                second, time=TimeExpression(lasting=said.lasting, length=said.length, until=said.until)
            )
        elif said.repeats and (first.time.clock is not None or first.time.sun) and not first.time.names_a_day:
            days = TimeExpression(
                weekdays=said.weekdays, date=said.date, monthly=said.monthly, over=said.over, repeats=True
            )
            shared[at - 1] = replace(first, time=first.time.amended(days))
    return shared


def _as_meant(command: Command, result: Resolved) -> TimeExpression:
    said = command.time
    if not can_wait(command):
        return said
    if command.intent in ("pause", "stop") and said.unclear == "vague_end":
        return TimeExpression()
    if said == TimeExpression(days=0) or (said == TimeExpression() and command.cues.has("now")):
        return _NOW
    is_a_delay = command.cues.has("timer") and (
        command.intent != "on" or command.time_leads
    )  # "a timer for an hour to"
    if is_a_delay or (command.time_leads and said.length and command.intent != "on"):
        return said.as_a_start()
    if said.length is not None and any(call.name.startswith("turn_off") for call in result.calls):
        return replace(said, length=None, unclear="vague_start")  # the "in" may have gone unheard
    return said


def _follows(command: Command) -> bool:
    return command.time_leads or command.cues.has("then")


def _undoes(one: Resolved, other: Resolved) -> bool:
    return bool(one.devices & other.devices) and one.calls[0].name.startswith(_ENDING) != other.calls[
        0
    ].name.startswith(_ENDING)


@dataclass(slots=True)
class Timeline:
    """Takes the commands of one sentence in order."""

    clock: Clock
    calls: list[list[Call]]
    _before: Call | None = None

    def add(self, command: Command, result: Resolved, previous: Resolved | None) -> None:
        """Raises `Question` or `Refusal`."""
        if not can_wait(command):
            self.calls.append(result.calls)
            self._before = _as_timed(result.calls[0]) if command.intent in ("set_alarm", "set_timer") else self._before
            return
        # "For an hour, then off"
        is_its_end = bool(previous and self._before and command.time == TimeExpression() and _undoes(result, previous))
        try:
            start, end = self._times(command, result, _follows(command) or is_its_end)
        except ScheduleQuestion as unclear:
            raise Question(unclear.reason, "time") from None
        if is_its_end:
            self.calls[-1] = [replace(call, end=None) for call in self.calls[-1]]
        self.calls.append(
            [replace(call, start=_with_its_own(start, call, command), end=end or call.end) for call in result.calls]
        )
        self._before = self.calls[-1][-1]
        starts = [call.start for calls in self.calls for call in calls if call.start]
        if len({(bool(start.monthday), bool(start.through)) for start in starts}) > 1:  # one would go on alone
            raise Unresolved(declined("cannot.later", "later"))

    def _times(self, command: Command, result: Resolved, follows: bool) -> tuple[When | None, When | None]:
        said, before = command.time, self._before
        earlier = before.start if before else None
        if said == _NOW:
            return None, None
        said.check_is_readable()
        if not said.is_later:
            start = _after(earlier, before.end) if before and before.end and follows else earlier
        elif earlier and said.delay and (command.cues.has("then") or command.counts_on or earlier.seconds is None):
            start = earlier.later_by(said.delay)
        elif (
            earlier
            and earlier.seconds is None
            and said.has_a_time
            and not (said.names_a_day or said.interval or said.over)
        ):
            start = self._next_after(earlier, said)  # "on at seven every weekday, and off at nine"
        else:
            is_early = not said.until and all(call.name in _DONE_IN_THE_MORNING for call in result.calls)
            start = start_of(said, self.clock, "morning" if is_early else "none")
        return start, end_of(said, self.clock, start)

    def _next_after(self, earlier: When, said: TimeExpression) -> When:
        time = end_of(TimeExpression(until=said), self.clock, earlier)
        assert time
        begins = self.clock.next(earlier, self.clock.now())
        day = self.clock.local(self.clock.next(time, begins)).date()
        if not earlier.repeats:
            return replace(time, day=day)
        return replace(earlier, minute=time.minute, sun=time.sun).days_later(
            (day - self.clock.local(begins).date()).days
        )


def _with_its_own(start: When | None, call: Call, command: Command) -> When | None:
    """A routine's step may have a delay of its own."""
    if start and call.start and call.start.seconds and command.intent == PHRASE:
        return start.later_by(call.start.seconds)
    return start or call.start


def _as_timed(call: Call) -> Call:
    """What goes with an alarm is for its time too. What goes with a timer waits only after "then"."""
    if "seconds" in call.arguments:
        return replace(call, end=When(call.arguments["seconds"]))
    return replace(call, start=When.parse(call.arguments["when"]))


def _after(start: When | None, end: When) -> When:
    if start and end.seconds:
        return start.later_by(end.seconds)
    return replace(start, minute=end.minute, sun=end.sun) if start and start.repeats and not start.again else end


def time_answered(pending: Pending, sentence: Sentence, language: str) -> Command | None:
    """The command that was asked about, if these words are nothing but the time that it lacked."""
    asked, times = pending.commands[pending.position], times_for(language)
    key, said = pending.question.key.rpartition(".")[2], replace(asked.time, unclear=None)
    if key == "daily_or_once" and times.is_once(sentence.text):
        return replace(asked, time=replace(said, lasting=None, length=None), text=asked.text_if_once or asked.text)
    more = (
        times.day_of_a_month(sentence.text)
        if key == "which_date"
        else times.only(sentence.text, 60 if key == "how_long" else None)
    )
    if more is None:
        return None
    if key == "until_when":
        more = TimeExpression(until=(said.until or TimeExpression()).amended(more.until or more))
    elif key != "how_long":
        more = more.as_a_start()
    return replace(asked, time=said.amended(more))
