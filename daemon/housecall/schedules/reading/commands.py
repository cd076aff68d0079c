"""Reads commands for later or for a while: the rules read each without its time, and must be certain of it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from housecall.functions.questions import get_state
from housecall.languages.language import phrase
from housecall.schedules.phrasing.patterns import Patterns, Sentence
from housecall.schedules.phrasing.said import Clash, Said
from housecall.schedules.reading.asking import acting, asking, declining
from housecall.schedules.reading.clauses import Clause, Clauses, Parted
from housecall.schedules.reading.gate import Read
from housecall.schedules.reading.sequence import NOW, Command, Part, Sequencer
from housecall.schedules.reading.setting import Settings
from housecall.understanding.meaning import Act, Ask, Context, Decline, Reading

Finish = Callable[[Reading, Act], Reading | None]
_MOST_WORDS = 60
_MOST_TIMES = 8


@dataclass(frozen=True, slots=True)
class Commands:
    patterns: Patterns
    clauses: Clauses
    settings: Settings
    sequencer: Sequencer
    read_plainly: Read

    def read(self, sentence: Sentence, area: str | None, context: Context) -> Reading | None:
        if setting := self.settings.read(sentence):
            return self.sequencer.reading([setting])
        mentions = self.clauses.mentions(sentence) if len(sentence.words) <= _MOST_WORDS else []
        if not 0 < len(mentions) <= _MOST_TIMES or all(one.said == Said(days=0) for one in mentions):
            return None
        context = Context(tuple(replace(call, start=None, end=None) for call in context.calls))
        clauses = self.clauses.divided(sentence, mentions)
        readings: list[Reading | None] = []
        for way in [clauses, [Clause(sentence)]][: len(clauses)]:
            with suppress(Clash):
                readings.append(self._go_on(way, [], area, context))
            if readings and readings[-1] and isinstance(readings[-1].meaning, Act):
                return readings[-1]
        return next(filter(None, readings), None)

    def following_up(self, text: str, area: str | None, context: Context) -> Reading | None:
        """After "the lamp off in ten minutes", "and the fan" is for then as well."""
        last, sentence = context.calls[-1], self.patterns.sentence(text)
        if last.start and self.patterns.whole("at_once", sentence):
            return _corrected(acting([replace(call, start=None) for call in context.calls if call.start], "at once"))
        if self.patterns.within("now", sentence):
            return None

        def finish(_: Reading, act: Act) -> Reading | None:
            is_alike = all(call.name == last.name for call in act.calls)
            if not (act.corrects or is_alike or last.start) or _only_asks(act):
                return None
            reading = acting([replace(call, start=last.start, end=last.end) for call in act.calls], "the same time")
            is_a_new_value = is_alike and self.clauses.has(text, "pronoun") and not self.clauses.has(text, "also")
            return _corrected(reading) if act.corrects or (is_a_new_value and last.start) else reading

        reading = self.read_plainly(text, area, context)
        corrects = isinstance(reading.meaning, Act) and reading.meaning.corrects
        if self.clauses.has(text, "action") and not corrects:
            return None
        stands_alone = reading.meaning == self.read_plainly(text, area, Context()).meaning
        if stands_alone and not (corrects or self.clauses.has(text, "joiner", "also")):
            return None
        return self._once_certain(reading, area, finish)

    def _go_on(self, clauses: list[Clause], parts: list[Part], area: str | None, context: Context) -> Reading | None:
        """Reads the first of the clauses, and then the rest."""
        if not clauses:
            return self.sequencer.reading(parts)
        clause, *rest = clauses
        if (parts or rest) and (setting := self.settings.read(clause.sentence)):
            return self._go_on(rest, [*parts, setting], area, context)

        def means(text: str) -> object:
            meaning = self.read_plainly(text, area, context).meaning
            return meaning if isinstance(meaning, Act | Ask) else None

        if (parted := self.clauses.parted(clause.sentence, means)) is None:
            return None

        def finish(certain: Reading, act: Act) -> Reading | None:
            if act.remark or (parted.said != Said() and _only_asks(act)):
                return None
            with suppress(Clash):
                command = self._command(certain, act, clause, parted)
                reading = self._go_on(rest, [*parts, command], area, Context(act.calls))
                return _corrected(reading) if reading and act.corrects and not parts else reading
            return None

        reading = self.read_plainly(parted.command, area, context)
        if not self.clauses.has(parted.command, "action", "step") and not isinstance(reading.meaning, Act):
            return None  # "set the lights at ten" may well mean percent
        return self._once_certain(reading, area, finish)

    def _once_certain(self, reading: Reading, area: str | None, finish: Finish) -> Reading | None:
        match reading.meaning:
            case Act() as act:
                return finish(reading, act)
            case Ask(question) if reading.context.pending:
                choices = set(reading.context.pending.choices)

                def answered(text: str) -> Reading | None:
                    answer = self.read_plainly(text, area, reading.context)
                    is_new = self.clauses.has(text, "action") and not answer.evidence.devices <= choices
                    if is_new and answer.meaning == self.read_plainly(text, area, Context()).meaning:
                        return None
                    if isinstance(answer.meaning, Act) and not _only_asks(answer.meaning):
                        return finish(answer, answer.meaning) or declining(phrase("schedule.not_followed"))
                    return self._once_certain(answer, area, finish)

                return asking(question, answered)
            case Decline(reason) if reason.key.startswith("miss."):
                return declining(reason)
            case _:
                return None

    def _command(self, reading: Reading, act: Act, clause: Clause, parted: Parted) -> Command:
        said = parted.said
        if said.length is not None and any(call.name.startswith("turn_off") for call in act.calls):
            said = replace(said, length=None, unclear="vague_start")  # the "in" may have gone unheard
        if said == Said() and self.patterns.within("now", clause.sentence):
            said = NOW
        return Command(act.calls, reading.evidence.devices, said, clause.follows or parted.leads, parted.counts_on)


def _only_asks(act: Act) -> bool:
    return any(call.name == get_state.name for call in act.calls)


def _corrected(reading: Reading) -> Reading:
    act = reading.meaning
    return replace(reading, meaning=replace(act, corrects=True)) if isinstance(act, Act) else reading
