"""What a sentence would do. Nothing is published, stored or remembered, and no model is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.conversation.dialogue import Dialogue
from housecall.conversation.replies.answers import answer
from housecall.conversation.replies.reports import deeds
from housecall.conversation.turn import LONGEST_TEXT
from housecall.functions.questions import StateQuestion
from housecall.guard.guard import Cleared, Refused
from housecall.languages.language import Phrase, phrase
from housecall.understanding import meaning
from housecall.understanding.meaning import Context, Reading


@dataclass(slots=True)
class Forecast:
    told: list[Phrase] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)  # those that the guard would let by
    explanation: list[str] = field(default_factory=list)
    can_be_taught: bool = False  # nothing would take it ahead of a learned phrase


def dry_run(dialogue: Dialogue, text: str, area: str | None, context: Context) -> Forecast:
    """The choices are those of `Dialogue`, in its order."""
    if len(text) > LONGEST_TEXT:
        return Forecast([phrase("turn.too_long", limit=LONGEST_TEXT)])
    reading = dialogue.read(text, area, context)
    forecast = Forecast(explanation=[*reading.explanation])
    match reading.meaning:
        case _ if routine := dialogue.routines.find(text):
            forecast.explanation.append(f'the routine "{routine.phrases[0]}"')
            calls, misses = dialogue.routines.calls(routine, area)
            _foresee(forecast, dialogue, calls, area, text)
            forecast.told += misses
        case meaning.Answer() | meaning.Undo() | meaning.Cancel():
            forecast.told.append(phrase("dry_run.follows_up"))
        case _ if not dialogue.rules_act:
            forecast.told.append(phrase("dry_run.to_a_model"))
        case other if _has_a_condition(dialogue, text, area, other):
            forecast.told.append(phrase("dry_run.depends"))
        case meaning.Act(calls=said, remark=remark):
            _foresee(forecast, dialogue, said, area, text)
            forecast.told += filter(None, [remark])
        case meaning.Ask(question):
            forecast.told.append(phrase("dry_run.would_say", reply=question))
        case _ if learned := dialogue.learned.find(text):
            forecast.can_be_taught = True
            forecast.explanation.append("a learned phrase")
            _foresee(forecast, dialogue, learned, area, text)
        case _:
            forecast.can_be_taught = True
            forecast.told.append(_left_over(dialogue, reading))
    return forecast


def _has_a_condition(dialogue: Dialogue, text: str, area: str | None, found: meaning.Meaning) -> bool:
    orders = (proviso.order for proviso in dialogue.provisos(text, found))
    return any(isinstance(dialogue.rules.read(order, area, Context()).meaning, meaning.Act) for order in orders)


def _foresee(forecast: Forecast, dialogue: Dialogue, calls: Sequence[Call], area: str | None, text: str) -> None:
    deferrer = dialogue.performer.deferrer
    for verdict in dialogue.performer.guard.check(calls, area, Evidence(), said=text):
        if deferrer and (verdict.call.start or verdict.call.end):
            verdict = deferrer.checked(verdict)
        if isinstance(verdict, Refused):
            forecast.explanation.append(dialogue.performer.explain(verdict))
            forecast.told.append(phrase("dry_run.would_say", reply=verdict.reason))
        else:
            forecast.calls.append(verdict.call)
            forecast.told += [*_deed(dialogue, verdict), *verdict.excuses]


def _deed(dialogue: Dialogue, cleared: Cleared) -> list[Phrase]:
    if isinstance(cleared.function, StateQuestion):
        known = answer(dialogue.performer.switchboard.home, cleared.devices, cleared.arguments)
        return [phrase("dry_run.would_answer"), *known]
    deferrer = dialogue.performer.deferrer
    what = deferrer.plan([cleared]) if deferrer and (cleared.call.start or cleared.call.end) else deeds([cleared])
    return [phrase("dry_run.would_ask_first" if cleared.sensitive else "dry_run.would", what=what)]


def _left_over(dialogue: Dialogue, reading: Reading) -> Phrase:
    match reading.meaning:
        case meaning.Decline(reason):
            return phrase("dry_run.would_say", reply=reason)
        case meaning.Unsure(miss) if not (dialogue.caller or dialogue.chat):
            return phrase("dry_run.would_say", reply=miss)
        case _:
            return phrase("dry_run.to_a_model" if dialogue.caller or dialogue.chat else "dry_run.is_talk")
