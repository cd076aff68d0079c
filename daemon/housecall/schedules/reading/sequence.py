"""Gives each command of a sentence its start and its end, which may follow from its neighbour's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from housecall.languages.language import phrase
from housecall.schedules.clock import Clock
from housecall.schedules.phrasing.said import Said, Unclear
from housecall.schedules.phrasing.times import Times
from housecall.schedules.reading.asking import acting, asking_the_time, declining
from housecall.schedules.reading.setting import Setting
from housecall.understanding.meaning import Reading

NOW = Said(delay=0)
# Every day at seven, these are meant for the morning. For anything else it asks.
_DONE_IN_THE_MORNING = ("open_cover", "turn_on_switch", "start_vacuum", "open_valve")
_ENDING = ("turn_off", "close", "lock", "stop", "dock", "pause")


@dataclass(frozen=True, slots=True)
class Command:
    calls: tuple[Call, ...]
    devices: frozenset[str]
    said: Said
    follows: bool  # the one before: "and then", "and at seven"
    counts_on: bool  # from the one before: "ten minutes later"

    def undoes(self, other: "Part") -> bool:
        if isinstance(other, Setting) or not self.devices & other.devices:
            return False
        return self.calls[0].name.startswith(_ENDING) != other.calls[0].name.startswith(_ENDING)


Part = Command | Setting


@dataclass(frozen=True, slots=True)
class Sequencer:
    times: Times
    clock: Clock

    def reading(self, parts: Sequence[Part]) -> Reading:
        shared = list(parts)
        for at in reversed(range(1, len(shared))):
            first, second = shared[at - 1 : at + 1]
            if isinstance(first, Command) and isinstance(second, Command):
                shared[at - 1 : at + 1] = _sharing_a_time(first, second)
        return self._planned(shared)

    def _planned(self, parts: Sequence[Part]) -> Reading:
        timed: list[list[Call]] = []
        before: Call | None = None
        for at, part in enumerate(parts):
            try:
                if isinstance(part, Setting):
                    timed.append([part.call(part.said)])
                    before = _as_timed(timed[-1][0])
                    continue
                start, end = self._times(part, before)
            except Refusal as refusal:
                return declining(refusal.reason)
            except Unclear as unclear:
                return self._ask(unclear, parts, at)
            if at and part.follows and part.said == Said() and part.undoes(parts[at - 1]):  # "for an hour, then off"
                timed[-1] = [replace(call, end=None) for call in timed[-1]]
            timed.append([replace(call, start=start, end=end) for call in part.calls])
            before = timed[-1][-1]
        calls = [call for these in timed for call in these]
        starts = [call.start for call in calls if call.start]
        if len({(bool(start.monthday), bool(start.through)) for start in starts}) > 1:  # one would go on alone
            return declining(phrase("schedule.not_followed"))
        return acting(calls, ", ".join(f"{call.name} {call.start or ''}".strip() for call in calls))

    def _ask(self, unclear: Unclear, parts: Sequence[Part], at: int) -> Reading:
        def again(said: Said) -> Reading:
            return self._planned([*parts[:at], replace(parts[at], said=said), *parts[at + 1 :]])

        return asking_the_time(self.times, unclear, parts[at].said, again)

    def _times(self, command: Command, before: Call | None) -> tuple[When | None, When | None]:
        """Raises `Unclear` or `Refusal`."""
        said, earlier = command.said, before.start if before else None
        if said == NOW:
            return None, None
        if not said.is_later:
            start = _after(earlier, before.end) if before and before.end and command.follows else earlier
        elif earlier and said.delay and (command.counts_on or earlier.seconds is None):
            start = earlier.later_by(said.delay)
        elif (
            earlier
            and earlier.seconds is None
            and said.has_a_time
            and not (said.names_a_day or said.interval or said.over)
        ):
            start = self._next_after(earlier, said)  # "on at seven every weekday, and off at nine"
        else:
            is_early = all(call.name in _DONE_IN_THE_MORNING for call in command.calls)
            start = said.start(self.clock, "morning" if is_early else "none")
        return start, said.end(self.clock, start)

    def _next_after(self, earlier: When, said: Said) -> When:
        time = Said(until=said).end(self.clock, earlier)
        assert time
        begins = self.clock.next(earlier, self.clock.now())
        day = self.clock.local(self.clock.next(time, begins)).date()
        if not earlier.repeats:
            return replace(time, day=day)
        return replace(earlier, minute=time.minute, sun=time.sun).days_later(
            (day - self.clock.local(begins).date()).days
        )


def _sharing_a_time(first: Command, second: Command) -> tuple[Command, Command]:
    """In "lights off and lock the door at eleven" both wait: the reply says so, and too soon cannot be taken back."""
    said = second.said
    if second.follows or not said.is_later or said == NOW:
        return first, second
    if first.said == Said() and not second.undoes(first):
        start = replace(said, lasting=None, length=None, until=None)
        rest = Said(lasting=said.lasting, length=said.length, until=said.until)
        return replace(first, said=start), replace(second, said=rest)
    if said.repeats and (first.said.clock is not None or first.said.sun) and not first.said.names_a_day:
        days = Said(weekdays=said.weekdays, date=said.date, monthly=said.monthly, over=said.over, repeats=True)
        return replace(first, said=first.said.amended(days)), second
    return first, second


def _as_timed(bell: Call) -> Call:
    """What goes with an alarm is for its time too. What goes with a timer waits only after "then"."""
    if "seconds" in bell.arguments:
        return replace(bell, end=When(bell.arguments["seconds"]))
    return replace(bell, start=When.parse(bell.arguments["when"]))


def _after(start: When | None, end: When) -> When:
    if start and end.seconds:
        return start.later_by(end.seconds)
    return replace(start, minute=end.minute, sun=end.sun) if start and start.repeats and not start.again else end
