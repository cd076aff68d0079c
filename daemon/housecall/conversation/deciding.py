"""What a sentence comes to, before anything is done. A real turn and a dry run both go by this."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import reduce

from housecall.calls.call import Call
from housecall.conversation.session import CarryOver
from housecall.conversation.shortcuts import LearnedPhrases, Routines, calls_of
from housecall.languages.language import Phrase, phrase
from housecall.settings.functions import RoutineSettings
from housecall.understanding.interpreter import Interpreter
from housecall.understanding.meaning import (
    Act,
    Answer,
    Ask,
    Cancel,
    Conditional,
    Context,
    Hesitation,
    Reading,
    Undo,
)
from housecall.understanding.resolver.resolution import Resolution


class Action(Enum):
    CONFIRM = auto()  # the calls that wait for a yes
    DROP = auto()  # those calls
    ASK_AGAIN = auto()  # about those calls
    REPEAT = auto()  # the last reply
    SILENCE = auto()  # what is ringing, where the words might have been taken for a yes
    UNDO = auto()
    SAY = auto()
    ROUTINE = auto()
    ACT = auto()
    CHECK = auto()  # a condition, and act if it holds
    MODEL = auto()


@dataclass(frozen=True, slots=True)
class Decision:
    action: Action
    reading: Reading
    reply: Phrase | None = None  # for `SAY`


@dataclass(frozen=True, slots=True)
class Decider:
    interpreter: Interpreter
    parser_acts: bool  # if not, it only gathers what a model's calls are held against
    routines: Routines
    learned: LearnedPhrases

    def decide(self, text: str, area: str | None, context: Context, before: CarryOver) -> Decision:
        reading = self.read(text, area, context)
        match reading.meaning:
            case Answer(yes=True) if before.held:
                return Decision(Action.CONFIRM, reading)
            case Answer() | Cancel() | Undo() if before.held:
                return Decision(Action.DROP, reading)
            case Hesitation(asks_again) if before.held or asks_again:
                return Decision(Action.ASK_AGAIN if before.held else Action.REPEAT, reading)
            case Act((Call("stop_ringing"),)) if before.held and reading.why == "ringing":
                return Decision(Action.SILENCE, reading)
            case Act() if reading.why == "routine":
                return Decision(Action.ROUTINE, reading)
            case Undo():
                return Decision(Action.UNDO, reading)
            case Cancel():
                return Decision(Action.SAY, reading, phrase("turn.okay"))
            case Answer() if not before.was_chat:
                return Decision(Action.SAY, reading, phrase("turn.nothing_asked"))
            case Conditional():
                return Decision(Action.CHECK, reading)
            case Act() if self.parser_acts or reading.why == "emergency":
                return Decision(Action.ACT, reading)
            case Ask(question) if self.parser_acts:
                return Decision(Action.SAY, reading, question)
            case _:
                return Decision(Action.MODEL, reading)

    def read(self, text: str, area: str | None, context: Context) -> Reading:
        has_shortcuts = self.routines.all or self.learned.all
        return self.interpreter.read(text, area, context, self._shortcut if has_shortcuts else None)

    def is_complete(self, text: str, area: str | None) -> bool:
        """Whether this is a whole command, with nothing plainly to come."""
        reading = self.read(text, area, Context())
        is_a_command = isinstance(reading.meaning, Act | Answer | Undo | Cancel)
        return is_a_command and reading.is_whole and not reading.evidence.is_doubtful

    def routine_calls(self, routine: RoutineSettings, area: str | None) -> tuple[list[Call], list[Phrase]]:
        return calls_of(routine, lambda step: self.interpreter.read(step, area, Context()))

    def _shortcut(self, text: str, area: str | None) -> Resolution | None:
        if routine := self.routines.find(text):
            calls, misses = self.routine_calls(routine, area)
            remark = reduce(lambda a, b: phrase("turn.both", first=a, second=b), misses) if misses else None
            return Resolution(
                Act(tuple(calls), remark=remark, reply=routine.reply), "routine", detail=routine.phrases[0]
            )
        calls = self.learned.find(text) if self.parser_acts else []
        return Resolution(Act(tuple(calls)), "learned") if calls else None


def amended(act: Act, done: tuple[Call, ...]) -> Act:
    """What is left to do: the calls that were added, or else all of them in place of those done."""
    return replace(act, calls=act.calls[len(done) :]) if act.calls[: len(done)] == done else replace(act, corrects=True)
