"""Reads commands for later or for a while: the rules read each without its time, and must be certain of it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from housecall.schedules.asking import acting, asking, asking_the_time, declining
from housecall.schedules.clauses import Clause, Clauses, Parted
from housecall.schedules.clock import Clock
from housecall.schedules.patterns import Patterns, Sentence
from housecall.schedules.said import Clash, Said, Unclear
from housecall.schedules.setting import Setting, Settings
from housecall.schedules.times import Times
from housecall.understanding.meaning import Act, Ask, Context, Decline, Reading

Read = Callable[[str, str | None, Context], Reading]
# Every day at seven, these are meant for the morning. For anything else it asks.
_DONE_IN_THE_MORNING = ("open_cover", "turn_on_switch", "start_vacuum", "open_valve")
_ONLY_ASKS = "get_state"


@dataclass(frozen=True, slots=True)
class Command:
    calls: tuple[Call, ...]
    said: Said
    follows: bool = False  # "then"
    counts_on: bool = False
    is_of_the_same: bool = False  # devices as the one before: "and turn it off"


Part = Command | Setting


@dataclass(frozen=True, slots=True)
class Commands:
    patterns: Patterns
    times: Times
    clauses: Clauses
    settings: Settings
    clock: Clock
    read_plainly: Read

    def read(self, sentence: Sentence, area: str | None, context: Context) -> Reading | None:
        if setting := self.settings.read(sentence):
            return self._planned([setting])
        mentions = self.times.mentions(sentence)
        if not mentions or all(one.said == Said(days=0) for one in mentions):
            return None
        context = Context(tuple(replace(call, start=None, end=None) for call in context.calls))
        clauses = self.clauses.divided(sentence, mentions)
        with suppress(Clash):
            return self._go_on(clauses, [], area, context) or (
                self._go_on([Clause(sentence)], [], area, context) if len(clauses) > 1 else None
            )
        return None

    def following_up(self, text: str, area: str | None, context: Context) -> Reading | None:
        """After "the lamp off in ten minutes", "and the fan" is for then as well."""
        last, sentence = context.calls[-1], self.patterns.sentence(text)
        if last.start and self.patterns.whole("at_once", sentence):
            return _corrected(acting([replace(call, start=None) for call in context.calls if call.start], "at once"))
        if self.patterns.within("now", sentence):
            return None

        def finish(act: Act) -> Reading | None:
            is_alike = all(call.name == last.name for call in act.calls)
            if not (act.corrects or is_alike or last.start) or any(call.name == _ONLY_ASKS for call in act.calls):
                return None
            reading = acting([replace(call, start=last.start, end=last.end) for call in act.calls], "the same time")
            return _corrected(reading) if act.corrects else reading

        reading = self.read_plainly(text, area, context)
        says_what = self.clauses.has(text, "action") and not getattr(reading.meaning, "corrects", False)
        if says_what or reading.meaning == self.read_plainly(text, area, Context()).meaning:
            return None
        return self._once_certain(reading, area, finish)

    def _go_on(self, clauses: list[Clause], parts: list[Part], area: str | None, context: Context) -> Reading | None:
        """Reads the first of the clauses, and then the rest."""
        if not clauses:
            return self._planned(_sharing_times(parts))
        clause, *rest = clauses
        if (parts or rest) and (setting := self.settings.read(clause.sentence)):
            return self._go_on(rest, [*parts, setting], area, context)

        def is_a_command(text: str) -> bool:
            return isinstance(self.read_plainly(text, area, context).meaning, Act | Ask)

        if (parted := self.clauses.parted(clause.sentence, is_a_command)) is None:
            return None

        def finish(act: Act) -> Reading | None:
            if act.remark or (parted.said != Said() and any(call.name == _ONLY_ASKS for call in act.calls)):
                return None
            with suppress(Clash):
                command = self._command(act, clause, parted, area, has_one_before=bool(parts))
                reading = self._go_on(rest, [*parts, command], area, Context(act.calls))
                return _corrected(reading) if reading and act.corrects and not parts else reading
            return None

        reading = self.read_plainly(parted.command, area, context)
        if not self.clauses.has(parted.command, "action", "step") and not isinstance(reading.meaning, Act):
            return None  # "set the lights at ten" may well mean percent
        return self._once_certain(reading, area, finish)

    def _once_certain(
        self, reading: Reading, area: str | None, finish: Callable[[Act], Reading | None]
    ) -> Reading | None:
        match reading.meaning:
            case Act() as act:
                return finish(act)
            case Ask(question) if reading.context.pending:

                def answered(text: str) -> Reading | None:
                    answer = self.read_plainly(text, area, reading.context)
                    if answer.meaning == self.read_plainly(text, area, Context()).meaning:  # a new command
                        return None
                    return self._once_certain(answer, area, finish)

                return asking(question, answered)
            case Decline(reason) if reason.key.startswith("miss."):
                return declining(reason)
            case _:
                return None

    def _command(self, act: Act, clause: Clause, parted: Parted, area: str | None, has_one_before: bool) -> Command:
        said = parted.said
        if said.length is not None and any(call.name.startswith("turn_off") for call in act.calls):
            said = replace(said, length=None, unclear="vague_start")  # the "in" may have gone unheard
        is_now = said == Said() and bool(self.patterns.within("now", clause.sentence))
        is_of_the_same = has_one_before and self.read_plainly(parted.command, area, Context()).meaning != act
        return Command(
            act.calls,
            Said(delay=0) if is_now else said,
            clause.follows or parted.leads,
            parted.counts_on,
            is_of_the_same,
        )

    def _planned(self, parts: Sequence[Part]) -> Reading:
        calls: list[Call] = []
        before: tuple[Call, ...] = ()
        for part in parts:
            try:
                if isinstance(part, Setting):
                    calls.append(part.call(part.said))
                    continue
                start, end = self._times(part, before[-1] if before else None)
            except Refusal as refusal:
                return declining(refusal.reason)
            except Unclear as unclear:
                return self._ask(unclear, parts, part.said)
            if part.is_of_the_same and part.follows and part.said == Said():  # "for ten minutes, then turn it off"
                calls = [replace(call, end=None) if call in before else call for call in calls]
            before = tuple(replace(call, start=start, end=end) for call in part.calls)
            calls += before
        return acting(calls, ", ".join(f"{call.name} {call.start or ''}".strip() for call in calls))

    def _ask(self, unclear: Unclear, parts: Sequence[Part], unclear_in: Said) -> Reading:
        def again(said: Said) -> Reading:
            return self._planned([replace(part, said=said) if part.said is unclear_in else part for part in parts])

        return asking_the_time(self.times, unclear, unclear_in, again)

    def _times(self, command: Command, before: Call | None) -> tuple[When | None, When | None]:
        """Its start and its end. Raises `Unclear` or `Refusal`."""
        said, earlier = command.said, before.start if before else None
        if said == Said(delay=0):
            return None, None
        if before and not said.is_later:
            start = _after(earlier, before.end) if command.follows and before.end and said == Said() else earlier
        elif earlier and said.delay and (command.counts_on or earlier.seconds is None):
            start = earlier.later_by(said.delay)
        elif earlier and earlier.seconds is None and said.has_a_time and not (said.names_a_day or said.interval):
            start = self._next_after(earlier, said)  # "on at seven every weekday, and off at nine"
        elif said.is_later:
            is_matinal = all(call.name in _DONE_IN_THE_MORNING for call in command.calls)
            start = said.start(self.clock, "morning" if is_matinal else "none")
        else:
            start = None
        return start, said.end(self.clock, start)

    def _next_after(self, earlier: When, said: Said) -> When:
        time = Said(until=said).end(self.clock, earlier)
        assert time
        begins = self.clock.next(earlier, self.clock.now())
        day = self.clock.local(self.clock.next(time, begins)).date()
        if not earlier.weekdays:
            return replace(time, day=day)
        carried = (day - self.clock.local(begins).date()).days
        return replace(time, weekdays=tuple(sorted((one + carried) % 7 for one in earlier.weekdays)))


def _after(start: When | None, end: When) -> When:
    if start and end.seconds:
        return start.later_by(end.seconds)
    return replace(end, weekdays=start.weekdays) if start and start.weekdays else end


def _sharing_times(parts: list[Part]) -> list[Part]:
    """In "lights off and lock the door at eleven" both wait: the reply says so, and too soon cannot be taken back."""
    shared: list[Part] = []
    for part in reversed(parts):
        after = shared[0] if shared else None
        if isinstance(part, Command) and isinstance(after, Command) and part.said == Said():
            is_its_own = after.follows or after.is_of_the_same or not after.said.is_later or after.said.delay == 0
            if not is_its_own:
                part = replace(part, said=replace(after.said, lasting=None, length=None, until=None))
                shared[0] = replace(
                    after, said=Said(lasting=after.said.lasting, length=after.said.length, until=after.said.until)
                )
        shared.insert(0, part)
    return shared


def _corrected(reading: Reading) -> Reading:
    act = reading.meaning
    return replace(reading, meaning=replace(act, corrects=True)) if isinstance(act, Act) else reading
